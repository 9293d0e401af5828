// A fixed locale, so that every device splits a text alike and a second import adds nothing.
const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/**
 * `Intl.Segmenter` ends a sentence at any full stop before a capital. These seldom end one, and two
 * sentences kept together do less harm than one cut in half.
 */
const abbreviations = [
  ..."Mr Mrs Ms Mx Dr Prof Rev Fr Hon Gen Col Capt Lt Sgt Sen Rep Gov Pres".split(" "),
  ..."St Mt Ft Dept Univ Assoc Asst Sr Jr vs cf approx incl esp ca".split(" "),
];
const initials = String.raw`\p{Lu}|(?:\p{L}{1,2}\.)+\p{L}`;
const unfinished = new RegExp(
  String.raw`(?:^|[\s(\["“])(?:${abbreviations.join("|")}|${initials})\.\s*$`,
  "u",
);

export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let runsOn = false;
  for (const { segment } of segmenter.segment(text)) {
    sentences.push(runsOn ? `${sentences.pop()}${segment}` : segment);
    runsOn = unfinished.test(segment);
  }
  return sentences.map((sentence) => sentence.trim()).filter((s) => /[\p{L}\p{N}]/u.test(s));
}
