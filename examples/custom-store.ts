// Checks a store adapter with the kit. Run it with: npx tsx examples/custom-store.ts
// In your own project, import from "annals" and "annals/testing".
import { memoryStore } from "../src/index.ts";
import { checkHistories, storeContract } from "../src/testing/index.ts";
import type { EventLog, Store, StoredEvent, StoreFactory } from "../src/testing/index.ts";

/** The adapter: it keeps bodies in another store as base64. Encryption would go in the same places. */
function encodedStore(inner: Store): Store {
  const recode =
    (from: BufferEncoding, to: BufferEncoding) =>
    <Event extends StoredEvent>(event: Event): Event => ({
      ...event,
      body: event.body && Buffer.from(event.body, from).toString(to),
    });
  const [encode, decode] = [recode("utf8", "base64"), recode("base64", "utf8")];

  const log: EventLog = {
    ...inner.log,
    append: (appends) =>
      inner.log.append(appends.map((each) => ({ ...each, events: each.events.map(encode) }))),
    lookUp: async (stream, wanted) => (await inner.log.lookUp(stream, wanted)).map(decode),
    async read(stream, range) {
      // Base64 is a third longer. Leave this out, and the contract says so.
      const maxLength = range.maxLength && (range.maxLength * 4) / 3;
      return (await inner.log.read(stream, { ...range, maxLength })).map(decode);
    },
  };
  return { ...inner, log };
}

/** Prepares an empty place, and returns a function that connects to it. */
const stores: StoreFactory = () => {
  const place = memoryStore();
  return () => encodedStore(place);
};

for (const { name, run } of storeContract(stores)) {
  await run();
  console.log(`ok: ${name}`);
}

const { steps } = await checkHistories({ stores, runs: 5, seed: 1 });
console.log(`ok: agrees with the model over ${steps} steps`);
