import { describe, expect, it } from "vitest";
import { kindOf } from "./support.ts";

/** Each line is an earlier text and a later one. The labels are model-labelled. */
const expectAll = (kind, lines) =>
  it.each(
    lines
      .trim()
      .split("\n")
      .map((line) => line.trim().split(" | ")),
  )("%s → %s", async (earlier, later) => {
    expect(await kindOf(earlier, later)).toBe(kind);
  });

describe("a restatement is a duplicate", () => {
  expectAll(
    "duplicate",
    `
    Green is my favourite colour. | My favorite color is green.
    My favourite colour is green. | The colour I like best is green.
    The colour I like best is green. | I like green more than any other colour.
    I like green more than any other colour. | Green is the colour I love most.
    Green is the colour I love most. | My favourite colour's green!
    My favourite colour is green. | I love green, it's my favourite colour.
    My favourite colour is green. | Green has always been my favourite colour.
    I live in Bergen. | Lives in Bergen
    I live in Bergen. | I'm based in Bergen.
    I live in Bergen. | I live in Bergen with my wife.
    User likes green tea | I really love green tea.
    I have two kids. | I've got 2 children.
    I'm 34. | I am 34 years old.
    I work at Norrvik. | I work for Norrvik.
    I'm allergic to peanuts. | Allergic to peanuts
    I enjoy hiking. | I love to hike.
    I am a big fan of jazz. | I love jazz.
    I hate olives. | I can't stand olives.
    I have a dog. | I have a dog called Rex.
    I don't have a car. | I have no car.
    I deploy on Fridays. | On Fridays I deploy.
    I'm a nurse. | I work as a nurse.
    My name is Ana. | I'm called Ana.
    I like green best. | My favourite colour is green.
    My favourite colour is green. | Of all colours, I like green the most.
    My favourite colour is green. | Green's my favourite colour.
    My favourite colour is green. | My favourite colour is definitely green.
    My favourite colour is green. | I love the colour green most of all.
    My favourite colour is green. | Green is my all-time favourite colour.
    Green is my all-time favourite colour. | My favourite colour is green.
    I love green, it's my favourite colour. | My favourite colour is green.
    My favourite colour is green. | My preferred colour is green.
    My favourite colour is green. | The color I love most is green.
    I'm vegetarian. | I am a vegetarian.
    I am left-handed. | User is left handed
    Ich wohne in Berlin. | ich wohne in Berlin
    猫の名前はこむぎです | 猫の名前はこむぎです。`,
  );
});

describe("a new value is an update", () => {
  expectAll(
    "update",
    `
    I live in Bergen. | I live in Oslo.
    I live in Bergen. | I moved to Oslo in May.
    I live in Berlin. | We've just moved to Portugal.
    i live in boston | i moved to denver last month
    Lives in Oslo | Lives in Hobart
    User lives in Oslo | I now live in Tromsø.
    My sister lives in Rome. | My sister moved to Milan.
    Ana lives in Rome. | Ana lives in Milan now.
    I work at Norrvik. | I work at Fjordline now.
    I work at Norrvik. | I started a new job at Fjordline.
    I work at Norrvik. | I joined Fjordline as a designer.
    I am head of finance at Norrvik. | I now work at Fjordline.
    I work as a nurse. | I work as a teacher.
    I'm a nurse. | I'm a teacher now.
    I'm 34 years old. | I just turned 35.
    My daughter is 4. | My daughter is five years old.
    My favourite colour is green. | Blue is my favourite colour.
    My favourite film is Alien. | My favorite movie is Heat.
    My dentist is Dr Rao. | My dentist is Dr Lind.
    My manager is Priya. | My new manager is Tom.
    My email is ana@example.com. | My email is ana@example.org.
    My phone number is 555-0134. | My phone number is 555-0199.
    Call me Sam. | Call me Samuel.
    I'm single. | I got married.
    I'm vegetarian. | I'm vegan now.
    I have two cats. | I have three cats.
    My rent is $1,200 a month. | My rent is $1,350 a month.
    I run three times a week. | I run twice a week.
    I weigh 82 kg. | I weigh 78 kg now.
    I've read 12 books this year. | I've read 15 books this year.
    My 10K personal best is 52:10. | My 10K personal best is 49:45.
    My team has 6 people. | My team has eight people now.
    I go to the gym on Mondays. | I go to the gym on Thursdays.
    I wake up at 7am. | I wake up at 6am.
    Our standup is at 9:30. | Our standup moved to 10:00.
    The launch is on 3 March. | The launch is on 17 March.
    I use Vim. | I use Emacs now.
    I use Vim. | I switched to Emacs.
    I drive a Volvo. | I drive a Tesla now.
    I'm a software engineer at Acme. | I'm now a product manager at Globex.
    I live in San Francisco, California. | I recently relocated to Austin, Texas.
    I work for Acme Corp. | I've been working at Globex since March.
    I'm based in London. | I'm now based in Lisbon.
    I live in London. | I now live in Lisbon with my partner.
    I live in London. | My home is in Lisbon now.
    I drive a Honda Civic. | I drive a Toyota Prius now.
    I'm using Python 3.10. | I'm using Python 3.12 now.
    We use MySQL. | We migrated to Postgres.
    Our database is MySQL. | Our database is Postgres now.
    The project deadline is March 3. | The project deadline is now March 17.
    My deadline is Friday. | My deadline is Monday.
    My salary is 80k. | My salary is 95k now.
    My address is 12 Elm Street. | My address is 4 Oak Road.
    I'm dating Sam. | I broke up with Sam.
    I'm married. | I got divorced last year.
    I'm a student. | I'm not a student anymore.
    I'm learning Spanish. | I gave up learning Spanish.
    I'm learning Spanish. | I gave up Spanish.
    I have a Netflix subscription. | I cancelled my Netflix subscription.
    I take 10 mg of lisinopril. | I take 20 mg of lisinopril now.
    I don't have a car. | I bought a car.
    I have no pets. | I adopted a cat.
    User's favorite language is Python | User's favorite language is Rust
    User is 30 years old | User is 31 years old
    Works at Acme | Works at Globex
    Has two kids | Has three kids
    I prefer tea. | I prefer coffee now.
    I prefer dark mode. | I switched to light mode.
    My timezone is CET. | My timezone is PST.
    I have 3 years of experience. | I have 4 years of experience.
    I prefer tabs over spaces. | I prefer spaces over tabs.
    I prefer short answers. | I prefer detailed answers now.
    Always answer in French. | From now on, answer in German.`,
  );
});

describe("a reversal with words for a change is an update", () => {
  expectAll(
    "update",
    `
    I love olives. | I can't stand olives any more.
    I don't like coffee. | I love coffee now.
    I am vegetarian. | I'm no longer vegetarian.
    I work at Norrvik. | I no longer work at Norrvik.
    I work at Norrvik. | I left Norrvik.
    I work at Norrvik. | I quit my job.
    I have a car. | I sold my car.
    I drive a Volvo. | I sold my car last week.
    I smoke. | I quit smoking.
    I drink coffee every morning. | I gave up coffee.
    I play tennis on Sundays. | I stopped playing tennis.
    I use Postgres. | I switched from Postgres to SQLite.
    I live in Oslo. | I used to live in Oslo.
    I have a cat. | My cat died.
    I don't eat fish. | I started eating fish.`,
  );
});

describe("claims that cannot both hold, with no sign of a change, contradict", () => {
  expectAll(
    "contradiction",
    `
    I love olives. | I hate olives.
    I have a dog. | I don't have any pets.
    My brother teaches maths. | I'm an only child.
    I have never been to Japan. | I went to Japan in 2019.
    I was born in Leeds. | I was born in Cardiff.
    My birthday is 3 May. | My birthday is 9 June.
    I am left-handed. | I am right-handed.
    I'm a nurse. | I'm a lawyer.
    I'm vegetarian. | I eat steak every week.
    I'm not married. | My wife is a pilot.
    I can't swim. | I swim every morning.
    My favourite food is sushi. | I don't like sushi.
    I love olives and figs. | I can't stand olives any more.
    I'm allergic to peanuts and eggs. | I'm no longer allergic to eggs.
    I'm good at chess. | I'm bad at chess.
    I live in Bergen and I have two cats. | I moved to Oslo.
    I live in Bergen and keep bees. | I moved to Oslo.`,
  );
});

describe("facts that can both hold are left alone", () => {
  expectAll(
    "unrelated",
    `
    I am head of finance at Norrvik. | I also look after Norrvik's code hosting.
    I work at Norrvik. | I also work at Fjordline.
    I work at Norrvik. | I work at Lume on Saturdays.
    I work at Norrvik. | I joined a choir.
    I work at Norrvik. | I left Norrvik at five today.
    I live in Bergen. | I live in Norway.
    I live in Norway. | I live in Voss.
    I live in New York. | I live in Brooklyn.
    I live in Bergen. | I live in a flat.
    I live in Bergen. | I lived in Oslo.
    I live in Bergen. | I moved to Oslo when I was six.
    I live in Bergen. | I might move to Oslo.
    I live in Bergen. | I'm moving to Oslo next year.
    I live in Bergen. | I wish I lived in Oslo.
    I live in Bergen. | If I get the job, I live in Oslo.
    I live in Bergen. | Do I live in Oslo?
    I live in Bergen. | I don't live in Oslo.
    I live in Bergen. | I moved to Linux.
    I live in Bergen. | I moved to Postgres.
    I live in Bergen. | I moved the meeting to Oslo.
    I live in Bergen. | My sister lives in Oslo.
    I live in Bergen. | Tom lives in Oslo.
    I live in Bergen with my wife. | I live in Bergen.
    My sister lives in Rome. | My brother lives in Milan.
    My sister Ana lives in Rome. | My sister Eva lives in Milan.
    My friend lives in Rome. | My friend lives in Milan.
    I like tea. | I like coffee.
    I like tea. | I like green tea.
    I like green tea. | I like tea.
    I like tea. | I like coffee now.
    I speak French. | I speak German.
    I have a cat. | I have a dog.
    I have two cats. | I have three dogs.
    I have two cats. | My sister has three cats.
    I have 200 books. | I have 12 cookery books.
    I have 200 books. | I have 12 books about chess.
    I have two cars. | I sold my car.
    I have a car. | I left my car at the airport.
    I have a car insurance policy with Aviva. | I sold my car.
    I ran 5 km on Monday. | I ran 10 km on Friday.
    I run 5 km a day. | I cycle 20 km a day.
    I spend two hours a day on piano. | I spend one hour a day on Spanish.
    I have lived in Bergen for 5 years. | I have worked in Bergen for 3 years.
    I wake up at 7 on weekdays. | I wake up at 9 on weekends.
    I go to the gym on Mondays. | I also go to the gym on Thursdays.
    I have a meeting on Monday. | I have a meeting on Thursday.
    My favourite colour is green. | My favourite food is sushi.
    My favourite colour is green. | My son's favourite colour is blue.
    My favourite colour is green. | Blue is my son's favourite colour.
    My favourite film is Alien. | Heat is one of my favourite films.
    My manager is Priya. | My manager is kind.
    My work email is a@example.com. | My personal email is b@example.com.
    I love coffee. | I don't drink coffee after 3pm.
    I drink coffee. | I don't drink coffee at night.
    I love dogs. | I don't have a dog.
    I love films. | I don't like horror films.
    I love horror films. | I don't like romantic films.
    I've never been to Japan. | I want to visit Japan.
    I used to smoke. | I don't smoke.
    I flew to Oslo. | I flew from Oslo.
    I work at Google. | I work at night.
    I work at Google. | I'm working at Starbucks today.
    I work at Google. | I work at the London office.
    I work at Google. | I'm a volunteer teacher at Oxfam.
    I work at Google. | I'm working on a report for Acme.
    I work at Google. | I have worked at Acme for a summer.
    I live in Bergen. | I live in fear of spiders.
    I live in Bergen. | I live in Excel all day.
    I live in Bergen. | My project is based in Oslo.
    I live in Bergen. | I moved in with Tom.
    I live in Bergen. | I work for a company based in Oslo.
    I live in Bergen. | I live with a friend who works in Oslo.
    I live in Bergen. | I have a friend who lives in Oslo.
    I live in Bergen. | Tom thinks I live in Oslo.
    I live in Bergen. | I almost moved to Oslo.
    I live in Bergen. | I also live in Oslo.
    I live in Bergen. | I've lived in Oslo and Rome.
    I live in Bergen. | I live in a house built in March.
    I live in Bergen. | I moved from Oslo to Bergen.
    My sister lives in Rome. | My other sister lives in Milan.
    My son is 4. | My eldest son is 9.
    I'm 34. | I'm 6 feet tall.
    I'm 34. | I'm 20 minutes late.
    I'm 34. | I was 20.
    I'm 34. | I'm turning 35 in May.
    I have two brothers. | I have one older brother.
    I have 3 meetings today. | I have 5 meetings tomorrow.
    I have one cat. | I adopted two cats.
    I take 10 mg of lisinopril. | I take 500 mg of metformin.
    I take 10 mg of lisinopril every morning with water. | I take 500 mg of metformin every evening with food now.
    I can bench 80 kg. | I can squat 120 kg.
    My bench press record is 80 kg. | My squat record is 120 kg.
    My 5K personal best is 25:10. | My 10K personal best is 52:00.
    I pay $15 a month for Netflix. | I pay $11 a month for Spotify.
    I spend $400 a month on groceries. | I spend $100 a month on petrol now.
    I've been married for 10 years. | I've been vegan for 3 years.
    I've been running for 10 years. | I've been running marathons for 3 years.
    I've lived in Norway for 10 years. | I've lived in this flat for 3 years now.
    I've known Tom for 10 years. | I've known Ana for 3 years.
    I have 5 years of Python experience. | I have 2 years of Rust experience.
    My flat has 2 bedrooms. | My flat has 1 bathroom.
    I use Python 3.11. | I use Node 20.
    I have a dentist appointment on 3 March. | I have a dentist appointment on 9 September.
    I teach on Mondays. | I swim on Tuesdays.
    I take my pills at 8am. | I also take my pills at 8pm.
    I went to Rome on Monday. | I went to Rome on Friday.
    I drink tea. | I drink coffee at work now.
    I use Python. | I use Rust for embedded work now.
    I drink coffee. | I almost quit coffee.
    I smoke. | I tried to quit smoking.
    I smoke. | I haven't quit smoking.
    I smoke. | My wife quit smoking.
    I run every day. | I no longer run marathons.
    I work at Acme. | I no longer work on Fridays.
    I work at Acme. | I don't work remotely anymore.
    I drink water. | I don't drink any more.
    I drink coffee. | I stopped drinking.
    I eat fish. | I stopped eating at 8pm.
    I play tennis. | I stopped playing.
    I have a Honda. | I sold my old car.
    I have a bike. | I sold my brother's bike.
    I love my wife. | I don't love my job any more.
    I'm allergic to peanuts. | I'm allergic to shellfish.
    I'm allergic to peanuts. | I'm no longer allergic to eggs.
    I'm married. | I'm engaged in research.
    I'm married. | I'm a single issue voter.
    My name is Ana. | My name is hard to spell.
    My dog is called Rex. | My cat is called Tom.
    My car is a Volvo. | My car is 10 years old.
    My phone is an iPhone 12. | My phone is at 20 percent.
    My wife is Anna. | My wife is a nurse at Haukeland.
    My wife is Anna. | My wife is French.
    My favourite book is Dune. | My favourite book is on the shelf.
    My favourite book is Dune. | My favourite book is very long.
    My favourite food is pizza. | My favourite Thai food is laab.
    My favourite colour is green. | My least favourite colour is pink.
    My favourite colour is green. | Pink is my least favourite colour.
    My favourite colour is green. | My second favourite colour is pink.
    My favourite restaurant in Oslo is Maaemo. | My favourite restaurant in Bergen is Lysverket.
    My favourite drink is tea. | My favourite drink in summer is lemonade.
    I like it. | I like this.
    I met Tom. | I will meet Tom.
    I am learning Spanish. | I learned Spanish.
    I sometimes eat meat. | I eat meat.
    I like Java. | I like JavaScript.
    I have a puppy. | I have a dog.
    I like running. | I like runners.
    Ana manages Tom. | Tom manages Ana.
    I can swim. | I must swim.
    I write C++. | I write C#.
    Ich wohne in Berlin. | Ich wohne in Hamburg.
    Jeg bor i Oslo. | Jeg bor i Bergen.`,
  );
});
