import { AnnalsError } from "../domain/errors.ts";
import { quoted } from "../domain/text.ts";
import { asDelay } from "../domain/time.ts";

type Method = (...parameters: unknown[]) => Promise<unknown>;

/** Takes a plain object of async methods. It cannot be killed as a process can, so it is only left behind. */
export function withTimeLimit<T extends object>(provider: T, id: string, ms: number): T {
  const limited =
    (name: string, method: Method): Method =>
    (...parameters) =>
      new Promise((resolve, reject) => {
        const message = `The provider ${quoted(id)} did not answer ${name} within ${ms} ms. Check it, or raise its request_timeout_ms.`;
        const late = () => reject(new AnnalsError("provider_failed", message));
        const timer = setTimeout(late, asDelay(ms));
        void method(...parameters)
          .then(resolve, reject)
          .finally(() => clearTimeout(timer));
      });
  const methods = Object.entries(provider) as [string, Method][];
  return Object.fromEntries(methods.map(([name, method]) => [name, limited(name, method)])) as T;
}
