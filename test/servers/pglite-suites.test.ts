import { describe, expect, it } from "vitest";
import { ownMemory } from "../../src/hosts/provider/own-memory.ts";
import { storeContract } from "../../src/testing/index.ts";
import { itConforms, toyEmbeddings } from "./support/conformance.ts";
import { itAgreesWithTheModel } from "./support/histories.ts";
import { sharedFolder, sharedPglite } from "./support/pglite.ts";

const stores = sharedPglite();

describe("the store on PGlite", () => {
  for (const { name, run } of storeContract(stores))
    it(name, () => expect(run()).resolves.toBeUndefined());
});

describe("the built-in runtime on PGlite", () => {
  const folder = sharedFolder();
  const { embeddings } = toyEmbeddings(folder);
  const openStore = stores();
  itConforms(async () => ownMemory({ store: await openStore(), embeddings, warn() {} }), folder);
});

describe("the engine on PGlite", () => itAgreesWithTheModel(stores, 4));
