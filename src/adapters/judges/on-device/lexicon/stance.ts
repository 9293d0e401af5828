import { forms, terms } from "./terms.ts";

/** These deny what follows them, wherever they stand in a clause. */
export const DENIERS = forms(
  "not never neither nor hardly barely rarely seldom nobody none nothing",
);
/** Verbs and adjectives that deny their object without a "not". */
export const SHUNNING = terms("hate dislike detest despise loathe avoid refuse doubt lack  afraid");
/** A denial with one of these leaves no exceptions. */
export const ABSOLUTES = forms("any anything anyone ever no none nothing nobody either even");
/** What takes back, or sets itself against, something said before. */
export const RETRACTIONS = forms("actually but though however no nope nah honestly unfortunately");
/** Shared by too many statements to show that two are on one topic. */
export const COMMONPLACE =
  terms(`like think know want need try say tell feel find look see come give
  good great nice cool fun bad big small time day year week today people guess mean sound hope wish
  use used idea sorry glad mind care fan favourite best better happen`);
