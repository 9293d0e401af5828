import type { Head } from "../../domain/head.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { typeTag } from "../../domain/tags.ts";
import { inTurn } from "../in-turn.ts";
import { sumTallies } from "../segments/segment.ts";
import { Catalog } from "./catalog.ts";
import type { LexicalSnapshot } from "./index.ts";
import { Tail } from "./tail.ts";

/**
 * The words of a scope's memories alone, indexed in memory on first use. A verdict is given once,
 * so the judge needs every memory, and should neither wait for an import's messages nor load them.
 */
export class MemoryWords {
  readonly #tail: Tail;
  readonly #inTurn = inTurn();
  #catalog = new Catalog();
  #erasure = 0;

  constructor(log: EventLog, stream: string) {
    this.#tail = new Tail(log, stream, typeTag("memory.saved"));
    this.#tail.include(0);
  }

  snapshot(head: Head): Promise<LexicalSnapshot> {
    return this.#inTurn(async () => {
      const held = await this.#tail.beyond([], head);
      if (head.erasure !== this.#erasure)
        [this.#catalog, this.#erasure] = [new Catalog(), head.erasure];
      const segments = held.map(({ segment }) => segment);
      for (const segment of segments) this.#catalog.extend(segment);
      return { segments, catalog: this.#catalog, indexed: sumTallies(held) };
    });
  }
}
