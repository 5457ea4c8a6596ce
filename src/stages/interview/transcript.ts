import type { Repo } from "../../core/repo.ts";
import type { Decision, Statement, Transcript } from "../../spec/brief.ts";
import { listingInAnswer } from "../../spec/listed.ts";
import { specsNamedIn } from "../../spec/named-specs.ts";
import { type Question, WHAT_TESTS_SHOW } from "../../spec/questions.ts";
import { type Round, roundsIn } from "../../spec/rounds.ts";
import { isAboutItem, isChoice } from "../../spec/vague-items.ts";
import { withoutCommands } from "../../thread/command-parser.ts";
import { normalize, oneLine } from "../../thread/markdown.ts";
import { visibleText, withoutQuotes } from "../../thread/own-words.ts";
import { redact } from "../../thread/secrets.ts";
import type { Remark, Thread } from "../../thread/thread.ts";
import { authorsWords } from "./issue-text.ts";
import { type Reply, readReply } from "./replies.ts";

export type GoalIssue = { readonly title: string; readonly body: string; readonly url: string };

export type Said = Statement & { readonly id: number };

export type Hearing = {
  readonly transcript: Transcript;
  /** Whether anyone has tried to answer the latest round, as opposed to talking beside it. */
  readonly isAnswered: boolean;
  readonly strayPicks: readonly string[];
};

/** A pass asks for the same comments' words several times, and parsing is most of what a long thread costs. */
const words = new WeakMap<Remark, string>();

export function wordsIn(thread: Thread): Said[] {
  return thread.remarks.flatMap((remark) => {
    const text = words.get(remark) ?? withoutCommands(visibleText(withoutQuotes(remark.body))).trim();
    words.set(remark, text);
    return text === "" ? [] : [{ id: remark.id, url: remark.url, text }];
  });
}

/** What has been said before any comment. */
export async function transcriptOf({ title, body, url }: GoalIssue, repo: Repo): Promise<Transcript> {
  const text = await authorsWords(body, repo);
  return {
    title: redact(oneLine(normalize(title))),
    issue: { text, url },
    namedSpecs: await specsNamedIn(`${title}\n${text}`, repo),
    decisions: [],
    comments: [],
  };
}

/** Reads each comment as a reply to the round before it. */
export async function hear(issue: GoalIssue, thread: Thread, repo: Repo): Promise<Hearing> {
  const rounds = roundsIn(thread);
  const said = wordsIn(thread);
  const replyTo = (round: Round | undefined) =>
    hearRound(
      round?.questions ?? [],
      said.filter(({ id }) => rounds.findLast(({ post }) => post.id < id) === round),
    );
  const heard = [undefined, ...rounds].map(replyTo);
  const latest = heard.at(-1);
  return {
    transcript: {
      ...(await transcriptOf(issue, repo)),
      decisions: heard.flatMap(({ decisions }) => decisions),
      comments: heard.flatMap(({ comments }) => comments),
    },
    isAnswered: rounds.length > 0 && (latest?.isAnswered ?? false),
    strayPicks: latest?.strayPicks ?? [],
  };
}

function hearRound(questions: readonly Question[], said: readonly Said[]) {
  const decided = new Map<Question, Decision[]>();
  const comments: Statement[] = [];
  const strayPicks: string[] = [];
  let isAnswered = false;

  for (const { text, url, id: order } of said) {
    if (questions.length === 0) {
      comments.push({ text, url, order });
      continue;
    }
    const reply = withLoneAnswer(
      readReply(text, questions),
      questions.filter((question) => !decided.has(question)),
    );
    for (const question of questions) {
      const about = { dimension: question.dimension, question: question.text, url, order };
      const answers = reply.answers.filter((answer) => answer.question === question);
      const [recommended] = question.options;
      if (answers.length > 0) {
        decided.set(
          question,
          answers.map(({ text, isOwnWords }) => ({ ...about, text, isOwnWords })),
        );
      } else if (reply.wantsDefaults && recommended !== undefined && !decided.has(question)) {
        decided.set(question, [{ ...about, text: recommended, isOwnWords: false }]);
      }
    }
    if (reply.rest !== "") comments.push({ text: reply.rest, url, order });
    strayPicks.push(...reply.strayPicks);
    isAnswered ||= reply.wantsDefaults || reply.answers.length > 0 || reply.strayPicks.length > 0;
  }
  return { decisions: [...decided.values()].flat(), comments, strayPicks, isAnswered };
}

/** Statements without a number answer what tests must show, if that alone is asked or alone has no options. */
function withLoneAnswer(reply: Reply, undecided: readonly Question[]): Reply {
  const open = undecided.filter((one) => !reply.answers.some((answer) => answer.question === one));
  const isAlone = ({ text }: Question) =>
    undecided.length === 1 && !reply.wantsDefaults && (isAboutItem(text) || text.startsWith(WHAT_TESTS_SHOW));
  const [question, ...others] = open.filter((one) => one.options.length === 0 || isAlone(one));
  if (
    question?.dimension !== "success" ||
    others.length > 0 ||
    (listingInAnswer(reply.rest).listed.length === 0 && !(isAboutItem(question.text) && isChoice(reply.rest)))
  )
    return reply;
  return { ...reply, rest: "", answers: [...reply.answers, { question, text: reply.rest, isOwnWords: true }] };
}
