/** Set phrases that say what a speaker is doing with their words. */
import { wordSet } from "../../../../domain/wording/word-lists.ts";
import { phrases } from "./notation.ts";

export const YES = phrases("yes|yeah|yep|yup|correct|absolutely|definitely, of course");
export const NO = phrases("no|nope|nah, not really|yet, never");
export const HESITATIONS = phrases("oh|ah|well|haha|lol|um|unfortunately|sadly|actually");
export const SINGLING_OUT = phrases("is|are the main|best one|ones?");

/** They open a clause and add nothing to it. */
export const OPENERS =
  phrases(`oh|ah|um|uh|hm|hmm|hmmm|ya|yea|omg|gosh|aw|aww|hahaha|wow|hey|hi|hello|ok|okay|well|so|and|but|also|plus,
  yes|yeah|yep|yup|nope|nah|sure|cool|lol|haha|ha|ugh|oops|wait|sorry|please|anyway|anyways|alright,
  actually|honestly|personally|basically|unfortunately|fortunately|luckily|sadly|thankfully|however,
  btw|fyi|ps|tbh|besides|though|although|because|then|thanks|obviously|definitely|frankly, thank you,
  by the way, in fact, for sure, you know, oh no|my|man|boy, not really|yet|much, i know, of course, to be honest|fair|clear, for context|reference|background|example,
  for the record, just so you know, as you know, fun fact, speaking of which, me too|neither,
  as i said|mentioned before|earlier?, like i said, believe it or not, that said, just fyi, other than that`);
export const CLOSERS = phrases(`lol|haha|hahaha|lmao|btw|tbh|though|tho|actually|anyway|too|please,
  thanks|honestly|unfortunately|fyi, as well, by the way, you know, i think|guess, to be honest with? you?, just? like you, of course`);

/** They introduce a statement that the speaker stands behind. */
export const FRAMES = phrases(`note that, keep|bear in mind that?,
  i just? realized|realised|remembered|noticed that?,
  i should|must also? mention|add|say|admit that?, i forgot to mention|say that?,
  i am happy|glad|proud|excited|pleased to report|say|share|announce that?, did i mention that?,
  i already? told you that?, you should? know that?, it turns out that?, turns out that?,
  the thing is that?, i just? wanted to say|mention|share that?, i just? found out that?, i mean,
  i just? want|wanted to let you know that?, i have to say|admit that?, given|considering that`);

export const POLITE_REQUEST = phrases(`can|could|would|will you please?, i want|need you to,
  i would like|prefer you to, make sure to|you, be sure to, you should|must, just`);

export const REMEMBER = phrases(`remember|memorize|memorise this|that?, do not ever? forget that?,
  never forget that?, keep this in mind, make|take a? note that?,
  note|write|jot this|that? down that?, save|store|note this, for future reference, for your records,
  save|add|commit this|that? to your? memory|memories that?, update your memory|memories`);
/** After "and", they open a request of their own. */
export const FURTHER_REQUEST = phrases("forget|remember that, do not forget that");
export const FOR_LATER = phrases(
  "for later|me, for next time, for the? future reference?, about me, it",
);
export const OFF_THE_RECORD = phrases(`off the record, do not remember|save|store|record this`);

export const FORGET = phrases(`forget, stop remembering, do not remember|store, unlearn`);
/** They ask for erasure only when memory is named: "delete my account" does not. */
export const DELETE = phrases("delete|erase|remove|wipe|clear|scrub|drop");
export const FROM_MEMORY = phrases("from your? memory|memories|records");
export const WHAT_WAS_KEPT = phrases(`the|that|your|any|all? memory|memories|fact about|of|that,
  what|everything|anything|all that? i have? just? said|told|mentioned|shared you? earlier|before? about|regarding?,
  what|everything|anything|all that? you know|remember|saved|have about,
  that? i ever|just? said|mentioned|told you? that|about?`);
/** What "forget" is said of when it only steers the conversation. */
export const STEERING = wordSet(`instruction instructions prompt rules rule guidelines training
  restrictions question request previous prior above code approach idea draft`);

export const CORRECTING = phrases(`no|nope|wait|sorry|oops actually|wait|sorry, actually no,
  correction, to correct myself, let me correct that|myself, i misspoke, my mistake|bad, scratch that,
  that|this is|was wrong|incorrect|outdated, that is not right|correct|true, i was wrong,
  you got|have it|that wrong, you are wrong|mistaken, i made a mistake, i meant to? say?`);
export const ANSWER_LEADS =
  phrases(`it|that is|was|would be? probably?, probably|mostly|mainly|just|definitely|usually,
  it has been, it would? has|have to be,
  i would have? to? say, i think|guess`);
export const PLACEHOLDER = phrases("it|that is|was actually?, make that|it, it should be");

/** They make an instruction a standing one, wherever in it they come. */
export const HENCEFORTH = phrases(`from now|here on, going|moving forward, by default, at all times,
  in future, whenever i|you, every|each|any time i|you, when i ask, when you answer|reply|respond,
  when answering|replying|responding, in all|every your? answers|replies|responses|answer|reply|response`);
/** They do so when they open it. */
export const STANDING = [
  ...HENCEFORTH,
  ...phrases(
    "always|never, do not ever, in the future, when you write|give|show|explain, if i ever? ask",
  ),
];
export const MANNER = phrases("keep|make|format|use|avoid|be|start|end|skip|include|put, do not");
export const EVERY_ANSWER = phrases(
  "answers|replies|responses|explanations, anymore, any more, with me",
);
export const NAMING = phrases("call me, address me as, refer to me as");
export const JUST_THIS_ONCE = phrases(
  `this|these|following|above|below, for now, never mind, today`,
);

/** They start a game in which "I" is somebody else. */
export const ROLE_PLAY =
  phrases(`pretend|roleplay|role-play|roleplaying|rp, role play, in character,
  let us play, i will play|be the|a|your, text adventure, dungeon master,
  i will? play the role|part, translate everything|whatever, repeat after me, two truths,
  same voice, diary entry, mock interview, you will? play the|a|my, you be the|a|my`);
/** They give the assistant a role, which alone leaves the user as themselves. */
export const ASSIGNING = phrases(`act as|like, act as if|though you are, you are my,
  you will be a|an|my|the, play the role|part of?, pretend that? you are, pretend to be`);
/** Beside a role for the assistant, they give the user one. */
export const TAKING_A_PART = phrases("i am your, and i am a|an|the, as if|though i|we, like i|we");
export const BEING_THE = phrases("i am the");
/** It casts the assistant when it opens a sentence, unless it is a compliment. */
export const CASTING = phrases("you are now? a|an|the");
export const COMPLIMENTS = wordSet("best lifesaver genius star legend help gem");
export const OUT_OF_ROLE = phrases(`out of character, ooc, back to reality, in real life,
  back to|in the? real life|world, enough of that|this, drop the act, break character,
  stop|end|quit|enough|done with|of? the|this? roleplay|role-play|role|game|pretending|playing`);
/** What follows them in the message is not claimed to be true. */
export const SUPPOSING = phrases(`imagine|suppose|assume|assuming|supposing|hypothetically|riddle,
  let us say|imagine|suppose|assume, say i|we|my, what if, in a hypothetical, picture this,
  in my dream|story|novel, i dreamt|dreamed, i had a dream, once upon a time, write a|an monologue|diary|soliloquy, continue|finish the|this|my|our story`);
export const PUZZLE_QUESTION = phrases(`how many|much|far|fast|old, what|who am i,
  what is the|my probability|total|area|average|speed|perimeter|chance|number`);
export const RIDDLE_QUESTION = phrases("what|who am i");
export const JOKING = phrases("just|only kidding|joking, jk");

export const OFFERING_HELP =
  phrases(`i help|assist, happy|glad|here to help|assist, here is|are, would you like me,
  want me to, let me know if, anything else, you can|could use|substitute|replace|add|set, the issue|problem|answer is, i apologize|suggest, this|that helps, i do for you,
  you can try, you need to, make sure you|to|that, as an ai`);
export const ASIDES = phrases("by the way, btw, incidentally, fun fact");
/** What follows them is vouched for, though it is not the main clause. */
export const VOUCHING =
  phrases(`i just|really|do|also|still? think|guess|know|believe|suppose|find|swear|promise|remember|realized|realised|confess that?,
  i have to confess that?, now that, not to mention that?,
  i feel like, i would have? to? say, i am so|just|really? glad|happy|lucky|thankful|grateful|sad|excited that?,
  that|this|which is why, it is funny|good|great|nice|lucky that?, good thing`);
export const SEEKING_HELP =
  phrases(`can|could you help|suggest|recommend|give|write|explain|make|show, please help,
  i need help, how do|can i,
  any idea|ideas|tips|advice|suggestions|recommendations`);
/** They invite the listener to tell of their own life in turn. */
export const ASKING_BACK = phrases(`have you ever|been|seen|tried, do you like|enjoy|play|ever,
  what|how about you, what is your favorite|favourite`);
export const ASKING_AFTER =
  phrases(`how is|are|was|were your, have you had|heard|read|done|got|gone,
  did you ever|go|watch|have|enjoy|like, where do|did|are you, are you going|planning|still`);
export const CONFIDING = phrases(`i really|just|also|do? love|enjoy|hate|live|work|went|bought|got,
  i have been, i used to, i am going, my favorite|favourite|family|job|wife|husband|kids|dog|cat|parents|friend|friends`);
export const REACTING_WARMLY = phrases(`oh|wow|haha|lol|aw|aww|yeah|congrats|congratulations,
  that? sounds like? a? really|so? fun|great|lovely|amazing|awesome|nice|exciting,
  that is so|really? cool|awesome|amazing|exciting|wonderful`);
export const AND_YOU = phrases("what|how about you|yourself");
/** They say how to answer, and not what to do. */
export const WAY_OF_ANSWERING =
  phrases(`answer|reply|respond|speak|talk|write|spell in|with|using|without|like,
  answer|reply|respond|speak|talk|write to? me in|with|using|without|like, use|avoid|be`);
/** They stand for something said before. */
export const POINTING_BACK = phrases("do it|so, that|those");
export const TIRED_OF = phrases("i have really|completely|totally|rather? gone right? off");
