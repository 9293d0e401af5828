/** Facts of one invented person, all true at once. Model-written and model-labelled. */
export const ONE_LIFE = `
My name is Ingrid Vale.
I'm 41 years old.
I live in Bergen.
I live in Norway.
I live in a flat near the harbour.
I was born in Leeds.
I grew up in York.
I lived in Oslo for six years.
I moved to Bergen in 2018.
I don't want to move to Oslo.
I've never lived in London.
I go to London twice a year.
I'm married.
My husband is called Tomas.
My husband works at Equinor.
My husband is 44.
My husband doesn't like olives.
My husband loves horror films.
My husband drives a Skoda.
I have two children.
My daughter is 9.
My son is 6.
My daughter plays the violin.
My son doesn't eat mushrooms.
My son's favourite colour is red.
My daughter has swimming on Tuesdays.
My son has football on Thursdays.
My daughter wants a dog.
My sister lives in Glasgow.
My brother lives in Toronto.
My sister has three children.
My brother doesn't have children.
My mother is a retired nurse.
My father died in 2020.
My mother has a dog.
My friend Priya is vegan.
My friend Jonas lives in Malmö.
I have a cat called Miso.
My cat is 12 years old.
My cat hates the vet.
I don't have a dog.
I love dogs.
I had a dog as a child.
I'm allergic to horses.
I'm not allergic to cats.
I am head of finance at Norrvik.
I also look after Norrvik's code hosting.
I'm an accountant.
I'm not a programmer.
I work with programmers.
I used to work at Deloitte.
I manage a team of 6 people.
My company has 140 people.
My manager is Astrid.
I work from home on Fridays.
I don't work on weekends.
I work 38 hours a week.
I start work at 8am.
I finish work at 4pm.
I love my job.
I hate long meetings.
I have a team meeting on Mondays.
I have a budget meeting on Wednesdays.
I don't take meetings before 9am.
I don't like open offices.
My office is on the third floor.
I use Excel every day.
I don't like Excel macros.
I use Python for reports.
I'm learning SQL.
I don't know Rust.
I've never written Java.
I use a Mac at home.
I use Windows at work.
I have an iPhone.
I don't use Facebook.
I use Instagram.
I prefer short answers.
I prefer metric units.
I like detailed recipes.
Don't use emojis.
Always answer in English.
I speak English.
I speak Norwegian.
I don't speak German.
I'm learning Spanish.
I studied French at school.
I love German bread.
I drink coffee every morning.
I don't drink coffee after 3pm.
I don't like instant coffee.
I drink two cups of coffee a day.
I drink one cup of tea a day.
I like green tea.
I don't take sugar in my tea.
I don't drink beer.
I like red wine.
I don't like white wine.
I love olives.
I don't eat pork.
I eat chicken.
I eat fish twice a week.
I don't like raw fish.
I hate coriander.
I love Thai food.
I don't like very spicy food.
I can't stand fast food.
My favourite food is lasagne.
I love cooking.
I hate washing up after cooking.
I don't cook on Fridays.
I bake bread on Sundays.
I'm not good at baking cakes.
I love chocolate cake.
I don't like white chocolate.
I run three times a week.
I swim once a week.
I don't like running in the rain.
I've never run a marathon.
I ran a half marathon in 2022.
I want to run a marathon.
I don't go to the gym.
I love hiking.
I don't like camping.
I can't ski.
My children ski every winter.
I watch football.
I don't play football.
I play the piano.
I don't play the guitar.
I love guitar music.
I love jazz.
I don't like country music.
I listen to music while I work.
I love films.
I don't like horror films.
My favourite film is Arrival.
I don't watch much television.
I watch the news every evening.
I read two books a month.
I have 300 books.
I don't like audiobooks.
I don't read romance novels.
I love crime novels.
My favourite colour is green.
I don't like green peppers.
I don't have a car of my own.
I cycle to work.
I take the bus when it snows.
I hate driving.
I have a driving licence.
I love travelling.
I hate flying.
I flew to Rome in April.
I've been to Italy four times.
I've been to Spain twice.
I've never been to Japan.
I want to visit Japan.
I love Japanese food.
I wake up at 6:30.
I go to bed at 11pm.
I'm a morning person.
I don't smoke.
I used to smoke.
I am left-handed.
I don't have a garden.
I grow tomatoes on my balcony.
I love visiting gardens.
My birthday is 3 May.
My daughter's birthday is 9 June.`
  .trim()
  .split("\n");
