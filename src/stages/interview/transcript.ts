import type { Repo } from "../../core/repo.ts";
import type { Decision, Statement, Transcript } from "../../spec/brief.ts";
import { expectationsInAnswer } from "../../spec/expectations.ts";
import type { Question } from "../../spec/questions.ts";
import { type Round, roundsIn } from "../../spec/rounds.ts";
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
      title: redact(oneLine(normalize(issue.title))),
      issue: { text: await authorsWords(issue.body, repo), url: issue.url },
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

/** When only "what must tests show" has no options, statements without a number answer it. */
function withLoneAnswer(reply: Reply, undecided: readonly Question[]): Reply {
  const [question, ...others] = undecided.filter(
    (open) => open.options.length === 0 && !reply.answers.some((answer) => answer.question === open),
  );
  if (
    question?.dimension !== "success" ||
    others.length > 0 ||
    expectationsInAnswer({ text: reply.rest, url: "" }).length === 0
  )
    return reply;
  return { ...reply, rest: "", answers: [...reply.answers, { question, text: reply.rest, isOwnWords: true }] };
}
