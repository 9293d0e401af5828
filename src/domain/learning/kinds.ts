/** The kinds of memory that a model may choose from. A host may use any others. */
export const KINDS = [
  "instruction",
  "constraint",
  "identity",
  "preference",
  "project",
  "relationship",
  "event",
  "fact",
] as const;
