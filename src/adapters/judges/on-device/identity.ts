import { SPEAKERS_OWN } from "./lexicon/grammar.ts";
import { termOf } from "./lexicon/terms.ts";
import { COMPANIONS, ONE_OF_MANY } from "./lexicon/things.ts";
import { assertionOf, type Statement } from "./reading/statement.ts";
import { THE_SPEAKER, type Subject } from "./reading/subject.ts";
import { hasAny } from "./reading/words.ts";

/** Another assistant's notes may call the user by name. */
export interface UserName {
  readonly name: string;
  /** Whether a memory says so. Otherwise it is only the one name that the notes are about. */
  readonly isStated: boolean;
}

export function userNameIn(statements: readonly Statement[]): UserName | undefined {
  const stated = statements
    .flatMap(({ assertions }) => assertions.flatMap(({ attributes }) => attributes))
    .find(({ name, owner }) => name === "name" && owner.kind === "speaker")?.value[0];
  const names = new Set(
    statements
      .filter(({ claim }) => claim.isImported)
      .flatMap(({ assertions }) => assertions.map(({ subject }) => subject))
      .flatMap(({ kind, name }) => (kind === "named" && name ? name : [])),
  );
  const likely = [...names].filter((name) =>
    stated
      ? termOf(name.split(" ")[0]!) === stated
      : !statements.some((each) => introduces(each, name)),
  );
  return likely.length === 1 ? { name: likely[0]!, isStated: stated !== undefined } : undefined;
}

/** "My brother Tom" or "Tom is the user's brother" shows that Tom is someone else. */
const introduces = ({ words }: Statement, name: string): boolean =>
  words.some(({ normal }) => normal === name) &&
  words.some(({ term }) => COMPANIONS.has(term) || ONE_OF_MANY.has(term)) &&
  (hasAny(words, SPEAKERS_OWN) ||
    words[0]?.normal !== name ||
    words.some(({ normal }) => normal === "user"));

/** The statement with the user's name read as "I". */
export function inFirstPerson(statement: Statement, name: string): Statement {
  if (!statement.claim.isImported) return statement;
  const asSpeaker = (subject: Subject): Subject => {
    if (subject.kind !== "named" || subject.name !== name) return subject;
    return subject.terms.length === 0 ? THE_SPEAKER : { kind: "theirs", terms: subject.terms };
  };
  const assertions = statement.assertions.map((each) =>
    assertionOf({ ...each, subject: asSpeaker(each.subject) }),
  );
  return { ...statement, assertions };
}
