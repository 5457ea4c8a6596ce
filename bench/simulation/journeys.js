// What people do, as steps of `[when, act]`. `when` is only what a person could see on GitHub, so a step may come early.
import { ISSUE, REPLIES } from "../../dist/hosts/demo/journey.js";
import { APPLIED } from "../../test/support/scripted-model.js";

const GOAL = 1;
const CLEAR_ISSUE = {
  title: "Make the orders export safe for spreadsheets",
  body: `## Acceptance criteria

- \`exportOrders\` puts a customer name that holds a comma in double quotes.
- \`exportOrders([])\` returns only the header line.`,
};
export const WITH_AN_EXTRA = { ...CLEAR_ISSUE, body: `${CLEAR_ISSUE.body}\n- Nice to have: totals have two decimals.` };
/** The first push has a test with this criterion's tag that goes from red to green, so only a challenge stops it. */
const WITH_AN_EXAMPLE = { title: "No header", body: '## Acceptance criteria\n\n- `exportOrders([])` returns `"id"`.' };
const SPEC = `throughline/spec-${GOAL}`;
const AMENDMENT = `throughline/amend-${GOAL}`;

const atOnce = () => true;
const mergeWhenGreen = (see, { maintainer }, branch) => [
  () => see.check(branch) === "success",
  () => maintainer.merge(see.pull(branch)),
];

export const JOURNEYS = {
  "an interview, two tasks and a hollow test": {
    mostRequests: { App: 193, Action: 251 },
    config: "implementer: agent.yml\n",
    steps: (see, people, { reporter, maintainer, stranger, propose, push } = people) => [
      [atOnce, () => reporter.openIssue(ISSUE)],
      [atOnce, () => maintainer.comment(GOAL, "/tl start")],
      [() => see.said(GOAL, "round-1"), () => stranger.comment(GOAL, "/tl abort")],
      [atOnce, () => reporter.comment(GOAL, `${REPLIES[0]}\n3. Prices stay in the order's own currency.`)],
      [() => see.said(GOAL, "round-2") || see.pull(SPEC), () => see.pull(SPEC) || reporter.comment(GOAL, "defaults")],
      mergeWhenGreen(see, people, SPEC),
      [() => see.readyTask(), () => propose("quoting", "push-1", see.readyTask())],
      [() => see.check("quoting"), () => reporter.comment(GOAL, "/tl status")],
      [() => see.check("quoting"), () => push("quoting", "push-2")],
      mergeWhenGreen(see, people, "quoting"),
      [() => see.readyTask(), () => propose("decimals", "push-3", see.readyTask())],
      mergeWhenGreen(see, people, "decimals"),
    ],
  },

  "a model, a review, a pause and an acceptance": {
    mostRequests: { App: 139, Action: 157 },
    script: {
      reviser: () => ({ ...APPLIED, reply: "Done.", addLines: [{ list: "outOfScope", text: "Currencies." }] }),
    },
    steps: (see, people, { reporter, maintainer, propose, accepting } = people) => [
      [atOnce, () => reporter.openIssue(ISSUE)],
      [atOnce, () => maintainer.label(GOAL, "throughline")],
      [() => see.said(GOAL, "round-1"), () => reporter.comment(GOAL, "1a")],
      [
        () => see.pull(SPEC),
        () => maintainer.review(see.pull(SPEC), { state: "CHANGES_REQUESTED", body: "Leave currencies out." }),
      ],
      [() => see.said(see.pull(SPEC), "revision"), atOnce],
      mergeWhenGreen(see, people, SPEC),
      [() => see.has(GOAL, "building"), () => maintainer.comment(GOAL, "/tl stop\n/tl help")],
      [atOnce, () => maintainer.comment(GOAL, "/tl start")],
      [atOnce, () => propose("quoting", "push-1", GOAL)],
      [
        () => see.said(see.pull("quoting"), "verdict")?.includes("1 to go"),
        accepting(() => maintainer.comment(see.pull("quoting"), "/tl accept AC-2 checked by hand")),
      ],
      mergeWhenGreen(see, people, "quoting"),
    ],
  },

  "the short path": {
    mostRequests: { App: 63, Action: 72 },
    steps: (see, people, { reporter, maintainer, propose, push } = people) => [
      [atOnce, () => reporter.openIssue(CLEAR_ISSUE)],
      [atOnce, () => maintainer.comment(GOAL, "/tl quick")],
      [() => see.said(GOAL, "quick-"), () => maintainer.comment(GOAL, "/tl approve")],
      [atOnce, () => propose("quoting", "push-1", GOAL)],
      [() => see.check("quoting") === "failure", () => push("quoting", "push-2")],
      mergeWhenGreen(see, people, "quoting"),
    ],
  },

  "a counterexample from a challenge, and an acceptance": {
    mostRequests: { App: 72, Action: 84 },
    steps: (see, people, { maintainer, propose, accepting } = people) => [
      [atOnce, () => maintainer.openIssue(WITH_AN_EXAMPLE)],
      [atOnce, () => maintainer.comment(GOAL, "/tl quick")],
      [() => see.said(GOAL, "quick-"), () => maintainer.comment(GOAL, "/tl approve")],
      [atOnce, () => propose("quoting", "push-1", GOAL)],
      [
        () => see.said(see.pull("quoting"), "verdict")?.includes("To see it fail"),
        accepting(() => maintainer.comment(see.pull("quoting"), "/tl accept AC-1 the example is wrong")),
      ],
      mergeWhenGreen(see, people, "quoting"),
    ],
  },

  "an amendment under a green pull request, and an abort": {
    mostRequests: { App: 163, Action: 201 },
    steps: (see, people, { maintainer, propose } = people) => [
      [atOnce, () => maintainer.openIssue(WITH_AN_EXTRA, ["throughline"])],
      mergeWhenGreen(see, people, SPEC),
      [() => see.readyTask(), () => propose("quoting", "push-2", see.readyTask())],
      [
        () => see.check("quoting") === "success",
        () => maintainer.comment(GOAL, "/tl amend `exportOrders` should end in a newline."),
      ],
      mergeWhenGreen(see, people, AMENDMENT),
      [
        () => see.check("quoting") === "failure" && see.said(GOAL, "status")?.includes("newline"),
        () => maintainer.comment(GOAL, "/tl abort"),
      ],
    ],
  },

  "an agent that stalls through every persona, and a narrower scope": {
    mostRequests: { App: 300, Action: 365 },
    config: "implementer: agent.yml\nshortPathUpTo: 0\n",
    steps: (see, { maintainer, propose, push, waiving }) => [
      [atOnce, () => maintainer.openIssue(CLEAR_ISSUE, ["throughline"])],
      mergeWhenGreen(see, { maintainer }, SPEC),
      [() => see.orders() === 1, () => propose("quoting", "push-1", GOAL)],
      ...[2, 3, 4, 5, 6, 7].map((attempt) => [
        // The offer after the third attempt says how many there have been, so the fourth waits for it.
        () => see.orders() === attempt && (attempt < 4 || see.said(see.pull("quoting"), "escalation-1")),
        () => push("quoting", "push-1", `Attempt ${attempt}`),
      ]),
      [
        () => see.said(see.pull("quoting"), "escalation-2"),
        () => maintainer.comment(see.pull("quoting"), "/tl choose 2"),
      ],
      [
        () => see.said(GOAL, "amendment-") && see.check(AMENDMENT) === "success",
        waiving(() => maintainer.merge(see.pull(AMENDMENT))),
      ],
      mergeWhenGreen(see, { maintainer }, "quoting"),
    ],
  },
};
