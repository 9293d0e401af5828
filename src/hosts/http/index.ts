/** `annals/http`: fetch-style handlers for Node and Deno. Their clients are in `annals/remote`. */
export type { Access, Reach } from "./access.ts";
export type { Handler } from "./exchange.ts";
export type { ServerOptions } from "./gate.ts";
export { engineHandler, type EngineHandlerOptions } from "./handler.ts";
export type { ServerLimits } from "./limits.ts";
export { listen, type Listening, type ListenOptions } from "./listen.ts";
export { statelessHandler, type StatelessHandlerOptions } from "./stateless/handler.ts";
