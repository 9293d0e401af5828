import { RESTRICTORS } from "../../lexicon/grammar.ts";
import type { Proposition } from "../propositions.ts";
import type { Subject } from "../subject.ts";
import { has, hasAny } from "../words.ts";

/** Something of which its owner has one at a time. */
export interface Attribute {
  readonly owner: Subject;
  readonly name: string;
  /** Tells apart attributes of one name: "colour" for a favourite colour. */
  readonly of: string;
  readonly value: readonly string[];
  /**
   * `changing`: a new value replaces the old. `loose`: it does so only if a change is mentioned.
   * `fixed`: two values cannot both have been true.
   */
  readonly nature: "changing" | "loose" | "fixed";
  readonly isPlace: boolean;
  /** The words may mean something else, so the value neither replaces nor is replaced. */
  readonly isDoubtful?: boolean;
  readonly isChange: boolean;
}

/** Finds one attribute in an affirmative proposition. An empty value is the same as none. */
export type Reader = (
  proposition: Proposition,
) => (Pick<Attribute, "name" | "value"> & Partial<Attribute>) | undefined;

export const holdsNow = ({ tense, complement }: Proposition): boolean =>
  tense === "present" || (tense === "perfect" && has(complement, "since", "for"));

/** "I moved to Leeds when I was six" says nothing about now. */
export const hasJustHappened = ({ tense, complement }: Proposition): boolean =>
  tense !== "present" &&
  !hasAny(complement, RESTRICTORS) &&
  !has(complement, "child", "kid", "once");
