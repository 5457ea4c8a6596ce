import { parse } from "yaml";

const rated = (clarity, quote) =>
  ["goal", "constraints", "success", "priority", "context"].map((dimension) => ({
    dimension,
    quote,
    doesNotApplyBecause: "",
    clarity,
  }));

/** The reviser's answer when it changes nothing. */
export const NO_REVISION = {
  parts: [{ number: 0, notAppliedBecause: "It cannot be done." }],
  reply: "No.",
  goal: "",
  direction: "",
  criteria: [],
  tasks: [],
  stories: [],
  removeIds: [],
  addLines: [],
  removeLines: [],
};

export const APPLIED = { ...NO_REVISION, parts: [{ number: 0, notAppliedBecause: "" }] };

/** A sensible answer to each step, for the sample shop. */
export const SENSIBLE = {
  interviewer: ({ title, answers }) => ({
    ratings: rated(answers.length > 0 ? 0.9 : 0.4, title),
    contradictions: [],
    workType: "user-value",
    questions: [
      {
        dimension: "success",
        text: "What does an empty export hold?",
        options: ["Only the header", "Nothing"],
        assumption: "Only the header.",
      },
    ],
  }),
  "product-manager": () => ({
    goal: "Accounting can open the export in a spreadsheet.",
    listed: [],
    criteria: [
      { text: "`exportOrders` quotes a name that holds a comma.", kind: "new", weight: "essential", source: 0 },
      { text: "`exportOrders([])` returns only the header.", kind: "new", weight: "essential", source: 1 },
    ],
    inScope: [],
    outOfScope: ["Other file formats."],
    constraints: [],
    assumptions: [],
    openPoints: [],
    ontology: ["Order: has a customer and a total"],
  }),
  explorer: () => ({ read: ["exportOrders"], usesOf: [], search: [], wantsAnotherRound: false }),
  "tech-lead": () => ({
    direction: "Quote fields in `exportOrders`.",
    files: ["src/orders.js"],
    patterns: [],
    alternatives: [],
    risks: [],
    must: ["keep the order of the columns"],
    mustNot: ["add a dependency"],
    feasibility: "feasible",
    questions: [],
  }),
  planner: ({ lastReview = [] } = {}) => ({
    addressed: lastReview.map((point) => `Mended: ${point}`),
    specDefects: [],
    figureGround: ["AC-1", "AC-2"],
    proximity: [{ name: "Export", tasks: ["T-1"] }],
    stories: [
      {
        title: "Open the export",
        criteria: ["AC-1", "AC-2"],
        normal: "Given a comma, when exported, then it is quoted.",
        error: "Given no orders, when exported, then only the header.",
      },
    ],
    closure: [
      {
        id: "T-1",
        title: "Quote fields",
        description: "Quote names, and keep the header.",
        files: [{ path: "src/orders.js", isNew: false }],
        proves: ["AC-1", "AC-2"],
        blockedBy: [],
        verification: "Run the tests.",
        hours: 1,
        domains: [],
      },
    ],
  }),
  "plan-reviewer": () => ({ specDefects: [], obstacles: [], canStartAtOnce: true }),
  /** It ties by tags. Its input is plain text. */
  reviewer: (prompt) => ({
    ties: Array.from(prompt.matchAll(/^[+ ] *test\("((AC-[\d.]+) [^"]*)"/gm), ([, test, criterion]) => ({
      criterion,
      test,
    })).filter(({ criterion }) => prompt.includes(`\n${criterion} (`)),
    notes: [],
    closest: /^[+-](.*\S.*)/m.exec(prompt)?.[1] ?? "",
    conclusion: "There is no fault.",
  }),
  challenger: () => ({ tests: [] }),
};

export function inputOf(prompt) {
  const [question] = prompt.split("\n\nYour last answer was refused.");
  return question.startsWith("Input, as YAML:") ? parse(question.replace(/.*/, "")) : question;
}

/** A review's note on a line. */
export const note = (kind, { path, quote }, more) => ({
  kind,
  path,
  quote,
  about: "",
  text: "See here.",
  isMajor: false,
  ...more,
});

/** A provider that answers each skill from `script`, which a test may change as it goes. Each call costs 1,000 tokens. */
export function scriptedModel(overrides = {}) {
  const provider = async ({ skill, instructions, prompt, model, tier }) => {
    const input = inputOf(prompt);
    const answer = await provider.script[skill](input, prompt);
    provider.calls.push({ skill, input, prompt, instructions, model, tier });
    return { outcome: "answered", text: typeof answer === "string" ? answer : JSON.stringify(answer), tokens: 1_000 };
  };
  provider.script = { ...SENSIBLE, ...overrides };
  provider.calls = [];
  provider.skills = () => provider.calls.map(({ skill }) => skill);
  return provider;
}
