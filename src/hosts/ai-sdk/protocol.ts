/** The little that is read of the AI SDK's model interface, which its versions 2 to 4 share. */

interface Annotated {
  readonly providerOptions?: Readonly<Record<string, unknown>> | undefined;
}

export interface Part extends Annotated {
  readonly type: string;
  readonly text?: unknown;
}

export interface Message extends Annotated {
  readonly role: string;
  readonly content: string | readonly Part[];
}

export interface Call extends Annotated {
  readonly prompt: readonly Message[];
  readonly abortSignal?: AbortSignal | undefined;
}

export interface Named {
  readonly provider: string;
  readonly modelId: string;
}

export type FinishReason = string | { readonly unified: string };

export interface Generated {
  readonly content: readonly Part[];
  readonly finishReason: FinishReason;
}

export interface StreamPart {
  readonly type: string;
  readonly id?: unknown;
  readonly delta?: unknown;
  readonly finishReason?: FinishReason;
}

export interface Streamed {
  readonly stream: ReadableStream<StreamPart>;
}

export const isFailure = (reason: FinishReason | undefined): boolean =>
  (typeof reason === "object" ? reason.unified : reason) === "error";
