import { Agent, request } from "node:http";
import { proseFrom } from "../prose.ts";
import { USERS } from "./users.ts";

export const CLIENTS = 50;
export const MEMORIES = 200;

/** Clients that each keep a connection, and send a request as soon as the last is answered. */
export class Clients {
  errors = 0;
  readonly #port: number;
  readonly #agent = new Agent({ keepAlive: true });
  readonly #prose = proseFrom(2);

  constructor(port: number) {
    this.#port = port;
  }

  /** Resolves to the requests answered in a second. */
  async run(seconds: number): Promise<number> {
    const start = performance.now();
    let answered = 0;
    const client = async (_: unknown, index: number) => {
      while (performance.now() - start < seconds * 1000) {
        const isOk = await this.#send(USERS[index % USERS.length]!, ...this.#next());
        if (isOk) answered++;
        else this.errors++;
      }
    };
    await Promise.all(Array.from({ length: CLIENTS }, client));
    return answered / ((performance.now() - start) / 1000);
  }

  close(): void {
    this.#agent.destroy();
  }

  /** Half are the cheapest call there is, where a server's own cost shows most. */
  #next(): [call: string, fields: object] {
    const prose = this.#prose;
    const draw = prose.below(20);
    if (draw < 10) return ["get", { id: `m${prose.below(MEMORIES)}` }];
    if (draw < 13) return ["list", { options: { limit: 10 } }];
    if (draw < 19) return ["recall", { query: prose.text(5), options: { limit: 5 } }];
    return ["remember", { text: prose.text(12) }];
  }

  #send({ token, scope }: (typeof USERS)[number], call: string, fields: object): Promise<boolean> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const to = { host: "127.0.0.1", port: this.#port, path: `/v1/scope/${call}` };
    return new Promise((resolve) => {
      request({ ...to, method: "POST", headers, agent: this.#agent }, (response) =>
        response
          .resume()
          .on("close", () => resolve(response.complete && response.statusCode === 200)),
      )
        .on("error", () => resolve(false))
        .end(JSON.stringify({ scope, ...fields }));
    });
  }
}
