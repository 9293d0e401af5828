/** `annals/ai-sdk`: memory for the Vercel AI SDK, versions 5 to 7. It imports nothing from `ai`. */
export { memoryMiddleware, type MemoryMiddleware } from "./middleware.ts";
export type { MemoryCallOptions, MemoryMiddlewareOptions } from "./settings.ts";
