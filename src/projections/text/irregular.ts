import { termsOf } from "./words.ts";

/** English forms of one word that no stemmer brings together. */
const FORMS = `
  become became; begin began begun; break broke broken; bring brought; build built; buy bought;
  catch caught; choose chose chosen; come came; draw drew drawn; drink drank; drive drove driven;
  eat ate eaten; fall fell fallen; feed fed; feel felt; fight fought; find found; fly flew flown;
  forget forgot forgotten; get got gotten; give gave given; go goes went gone; grow grew grown;
  hear heard; hide hid hidden; hold held; keep kept; know knew known; learn learnt; leave left;
  lend lent; lose lost; make made; mean meant; meet met; pay paid; ride rode ridden; run ran;
  say said; see saw seen; sell sold; send sent; sing sang sung; sit sat; sleep slept;
  speak spoke spoken; spend spent; stand stood; steal stole stolen; swim swam; take took taken;
  teach taught; tell told; think thought; throw threw thrown; understand understood; wake woke;
  wear wore worn; write wrote written; child children; foot feet; man men; mouse mice;
  tooth teeth; wife wives; woman women`;

const OTHERS = new Map(
  FORMS.split(";").flatMap((group) => {
    const terms = termsOf(group);
    return terms.map((term) => [term, terms.filter((other) => other !== term)] as const);
  }),
);

/** They widen a query, and are not folded in the index, where they might be names. */
export const otherFormsOf = (term: string): readonly string[] => OTHERS.get(term) ?? [];
