/** Notes of one invented team, all true at once. Model-written and model-labelled. */
export const NOTES = `
The API runs on port 8080. It is behind nginx.
The API doesn't support pagination yet. That is planned for the spring.
The admin API needs a token. Tokens last an hour.
We deploy on Tuesdays. The deploy takes about ten minutes.
Never deploy without running the tests. They take five minutes.
The tests don't need a network. They use a local database.
The staging database is reset every night, so don't keep anything there.
The production database is backed up every hour. Backups are kept for a month.
Backups are not encrypted yet, but the disk is.
The build is slow on Windows. It is fast on Linux.
The build failed last week because the cache was full.
We don't use Docker in development. Production runs in Docker.
I review pull requests in the morning. Small ones go first.
I don't review drafts. Mark it as ready when it is.
Maya owns the billing service. Ask her before changing it.
The billing service doesn't retry failed payments. Support does that by hand.
Payments go through Stripe. Refunds take five days.
Customers in Germany pay by invoice. They never use cards.
Customers love the new dashboard! Sign-ups doubled.
The old dashboard was ugly, and nobody misses it.
The dashboard has no dark mode. It is the most requested feature.
Our logs go to Grafana. Errors also go to Sentry.
Don't log email addresses. Use the customer id.
The mobile app is written in Swift. There is no Android version.
The mobile app works offline. It syncs when it can.
Our standup is short. We only talk about blockers.
I can't make the retro this month. Jonas will run it.
The retro is on the last Friday. Everyone brings one topic.
I love the new office! The coffee is great.
The office has no parking. Most of us cycle.
The office printer is terrible. Use the one upstairs.
We hired two designers. They start in May.
We are not hiring engineers this year. The budget went to design.
The design system lives in Figma. Maya keeps it tidy.
I booked the hotel in Lisbon. Breakfast is included.
I haven't booked the flight to Lisbon yet. Prices should drop.
The Lisbon conference is in June. I am giving a talk on caching.
My talk isn't finished. The slides need diagrams.
The cache holds sessions. It is cleared on every deploy.
Search is not cached, because results change too often.
Search uses Postgres. It is good enough for now.
The docs are in the repository. Always update them with the code.
The docs don't cover webhooks. Maya is writing that page.
Webhooks are signed. The secret rotates every quarter.`
  .trim()
  .split("\n");
