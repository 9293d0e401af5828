export const EXPECTED_RECALL = "Peanuts make me ill.\n";

/** A host program that prints `EXPECTED_RECALL`, which shares no word with the query. */
export const recallByMeaning = (annalsModule: string, store: string) => `
  import { openAnnals } from ${JSON.stringify(annalsModule)};

  const annals = await openAnnals({ store: ${JSON.stringify(store)} });
  const scope = annals.scope({ user: "a" });
  for (const fact of ["I moved to Bergen.", "Peanuts make me ill.", "Rex is our dog."]) {
    await scope.remember(fact);
  }
  await annals.idle();
  const { hits } = await scope.recall("food allergies");
  console.log(hits[0]?.text);
  await annals.close();
`;
