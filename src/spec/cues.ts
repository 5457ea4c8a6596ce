import type { Transcript } from "./brief.ts";
import { CONSTRAINT, DOUBT, type Expectation, expectationsIn } from "./expectations.ts";
import { meaningOf } from "./reader/labels.ts";
import { proseOf, type Sentence, wordCount } from "./sentences.ts";
import { bareTitle } from "./title.ts";

/** What can be told about a goal from turns of phrase alone. The cues are English; lists work in any language. */
export type Cues = {
  /** Whether the title asks for something, reports a fault, or only names a topic. */
  readonly intent: "request" | "bug" | "topic";
  /** Whether the title says what is wanted. "Update fails on Windows" only looks as if it did. */
  readonly isTitleAWish: boolean;
  readonly isEngineering: boolean;
  readonly hasExample: boolean;
  /** The error that the report shows, such as `TypeError`. */
  readonly error: string | undefined;
  readonly expectations: readonly Expectation[];
  readonly constraints: readonly string[];
  readonly exclusions: readonly string[];
  readonly doubts: readonly string[];
  /** Names from the code: paths, functions, options. */
  readonly names: readonly string[];
  readonly words: number;
  readonly codeLines: number;
  /** Whether it says anywhere, however loosely, what ought to happen. */
  readonly saysWhatIsWanted: boolean;
  readonly proposesAFix: boolean;
};

export const EXCLUSION = /\b(?:out of scope|not in scope|non-goals?)\b/i;
const ASIDE_HEADING = /version|environment|system|checklist|alternative|workaround|your project|show_versions|reproduc/;
const SYMPTOM =
  /\b(?:bug|crash\w*|fail\w*|errors?|exception|broken?|breaks|regression|incorrect\w*|incomplete|inaccurate|wrong\w*|strange|inconsisten\w+|unexpected\w*|invalid|ignore[sd]|raise[sd]|throws|drops|omits|mis(?:handle|read|report|count)\w*|cannot|(?:can|won)['’]t|unable|no longer|not working|missing|lacks|los(?:es|s|t)|(?:does|do|is|are)(?: not|n['’]t))\b/i;
const REQUEST =
  /^\W*(?:add|allow|avoid|build|change|create|deprecate|document|enable|expose|extend|implement|introduce|make|prevent|provide|raise|remove|rename|replace|return|show|support|update|use)\b|\bshould\b/i;
/** In "Add button does nothing" and "Update wipes my settings", the first word is a noun. */
const HAS_ITS_OWN_VERB =
  /^\S+ (?:\S+ ){0,2}(?:does|is|are|was|has|never|\w+s (?:my|the|all|an?|on|when|after|nothing|twice))\b/i;
const ENGINEERING = /\b(?:refactor\w*|clean ?up|bump|tech(?:nical)? debt|CI|flaky)\b|^(?:upgrade|migrate)\b/i;
const NAME =
  /`([^`\s]{3,80})`|(\b[\w-]{1,80}(?:\/[\w.-]{1,80}){1,12}\.\w{1,4}\b|\b\w{1,80}(?:\.\w{1,80}){0,8}\(\)|\b[a-z]+(?:_[a-z]+)+\b|\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b|\b[a-z]{2,}(?:\.[A-Za-z_]{2,})+\b)/g;

export function cuesIn({ title, issue, comments, decisions }: Transcript): Cues {
  const answers = decisions.filter(({ isOwnWords }) => isOwnWords);
  const parts = [issue, ...comments].map(({ text, url }) => ({ url, ...proseOf(text) }));
  const sentences = parts.flatMap((part) => part.sentences).filter(({ heading }) => !ASIDE_HEADING.test(heading));
  const code = parts.flatMap((part) => part.code);
  const textsWhere = (test: (sentence: Sentence) => boolean) => sentences.filter(test).map(({ text }) => text);

  const error = Array.from(issue.text.matchAll(/^\W{0,8}(?:[\w.]+\.)?(\w+(?:Error|Exception))(?::|$)/gm)).at(-1)?.[1];
  const hasBugHeading = [...sentences, ...code].some(({ heading }) => /\bbug\b|actual|what happened/.test(heading));
  const isBug = error !== undefined || hasBugHeading || SYMPTOM.test(title) || /^\W*fix/i.test(title);
  const [beforeShould = ""] = bareTitle(title).split(/\bshould\b/i);
  const everything = [title, ...[issue, ...comments, ...answers].map(({ text }) => text)].join("\n");
  return {
    intent: REQUEST.test(bareTitle(title)) ? "request" : isBug ? "bug" : "topic",
    isTitleAWish: /\bshould\b/i.test(title)
      ? !SYMPTOM.test(beforeShould) && !/[:"]/.test(beforeShould)
      : REQUEST.test(bareTitle(title)) && !isBug && !HAS_ITS_OWN_VERB.test(bareTitle(title)),
    isEngineering: ENGINEERING.test(title),
    hasExample: code.some(({ heading }) => !/version|environment/.test(heading)) || /\breproduc/i.test(issue.text),
    error,
    expectations: parts.flatMap((part, index) => expectationsIn(part, part.url, index > 0)),
    constraints: textsWhere(
      ({ text, heading }) =>
        /constraint/.test(heading) ||
        (CONSTRAINT.test(text) &&
          /\b(?:must|should|please|keep|don['’]t|do not|no new)\b/i.test(text) &&
          !DOUBT.test(text)),
    ),
    exclusions: textsWhere(({ text, heading }) => meaningOf(heading) === "excluded" || EXCLUSION.test(text)),
    doubts: textsWhere(({ text }) => DOUBT.test(text)),
    names: [...new Set(Array.from(everything.replace(/https?:\S+/g, "").matchAll(NAME), ([, a, b]) => a ?? b ?? ""))],
    codeLines: code
      .filter(({ heading }) => !/version|environment/.test(heading))
      .reduce((sum, { text }) => sum + text.split("\n").length, 0),
    saysWhatIsWanted: /\b(?:expect\w*|should|instead of|rather than|correct (?:\w+ )?(?:is|would be))\b/i.test(
      everything.replace(/^#.*/gm, ""),
    ),
    proposesAFix:
      /^diff --git|\b(?:the fix|a fix|to fix|fixes (?:it|this|the)|be fixed by|solution (?:is|would)|patch)\b/im.test(
        everything,
      ),
    words: sentences.reduce((sum, { text }) => sum + wordCount(text), 0),
  };
}
