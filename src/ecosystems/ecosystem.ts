import type { Node } from "@vscode/tree-sitter-wasm";
import type { File, Repo } from "../core/repo.ts";
import type { Report } from "../evidence/test-case.ts";
import type { MadeUp } from "./made-up.ts";
import type { Exit, Runner, Variables } from "./runner.ts";
import type { Command, Word } from "./script.ts";

/** All that is particular to one family of languages and tools. */
export type Ecosystem = {
  readonly language: Language;
  /** The names of the files that make a folder one of its packages. */
  readonly manifests: RegExp;
  /** The folders that have checks of their own, among those with a manifest, and the commands that their people run. */
  detect(folders: readonly string[], project: Project): Promise<Detected[]>;
  /** What a command comes to, if it starts one of its runners or its scripts. */
  follow(command: Command, following: Following): Promise<Step[] | undefined>;
  hiddenRunner?(folder: string, project: Project): Promise<HiddenRunner | undefined>;
  /** Reports of its own, which `validate` and a configured command may give. */
  readonly reportFormats?: readonly ReportFormat[];
  /** Whether a command only reads the code. The before run leaves such a command out. */
  isLinter(words: readonly string[]): boolean;
  /** Whether a command in CI runs the tests through a tool that `follow` does not see into. */
  isTestTool?(words: readonly string[]): boolean;
  /** Whether such a command installs for itself what the tests need, so that the job around it does not. */
  installsAsItRuns?(words: readonly string[]): boolean;

  /** Untracked folders that a copy goes without, since a run makes them anew. */
  readonly outputs?: RegExp;
  /** Its folders of installed packages: how to tell one by its full path, and how to let a copy use it. */
  readonly installed?: { isOne(folder: string): boolean; lend(folder: string, copy: Copy): Promise<void> };
  /** Finds what the commands of a package need in order to run on the checkout's own code. */
  activate?(folder: string, site: Site): Promise<Activation>;
  /** Manifests from which a build fetches by itself. The before run keeps one that only gains lines. */
  readonly resolvedOnBuild?: RegExp;
  /** Installs the base's versions of the dependencies, if the change moves any, and keeps those that it adds. */
  installBaseVersions?(folder: string, site: RewoundSite): Promise<Activation | undefined>;

  /** Globs of the files that decide how tests run. */
  readonly runnerSettings: readonly string[];
  /** Manifests change all the time, so for each by its name, the part that decides how tests run. */
  readonly settingsIn: { readonly [name: string]: (text: string) => unknown };
  setUp(folder: string, project: Project): Promise<SetUp>;
};

export type Language = {
  readonly sources: RegExp;
  /** Globs of its tests and their helpers, where these have names of their own. */
  readonly testFiles: readonly string[];
  /** A tag, as it may stand in the name of a test. */
  spell(tag: string): string;
  /** Tree-sitter's grammars, each with the files that it reads. */
  readonly grammars: { readonly [name: string]: RegExp };
  testsIn(root: Node): DeclaredTest[];
  /** Its functions, and the values at the top of a file or a class. Not those of inline tests. */
  definitionsIn(root: Node, path: string): Definition[];
  /** A condition that is never true, and that still uses what this one does. */
  never(condition: string): string;
  /** A statement that does nothing. */
  readonly nothing: string;
  /** One that throws, and after which a compiler still takes the next. */
  readonly failing: string;
  /** What starts a comment that lasts to the end of its line. */
  readonly comment: string;
  /** A test in the style of the test `like`, that a call gives a value. If it does not, it fails with `gave` of the result. */
  exampleTest(example: { call: string; value: string; number: number; like: string }): string;
  /** A source file, for a run in which it has been altered and need not satisfy a checker of types. */
  unchecked?(file: File): string;
  /** A running test can get at a function's text only by opening its file. */
  readonly hidesSource?: boolean;
  /** Where in a test file another test can go, if not at its end. */
  endOfTests?(text: string): number;
  /** Whether a source file goes to the users by its place alone, although the repository may never import it. */
  ships?(path: string, paths: readonly string[]): boolean;
  /** For runners that name no file: whether a reported test comes from this one. */
  holds?(file: TestFile, titles: readonly string[]): boolean;
  /** Where tests stand in the product's files: a sign that one may hold some, and how to move them to its other version. */
  readonly inline?: { readonly sign: RegExp; graft(code: Node, tests: Node): Edit[] };
};

export type Edit = { readonly start: number; readonly end: number; readonly text: string };

/** What a function that is made to throw says. */
export const THROWN = "Throughline made this throw";

/** What the test of an example says as it fails. Runners put their own text on both sides of it. */
export function gave(result: string): string {
  return `The example gave ${result} instead`;
}

export type Parameters = {
  /** What a caller must match: each parameter without its default value, and the type of the result. */
  readonly each: readonly { readonly text: string; readonly isOptional: boolean }[];
  readonly result: string;
  readonly names: readonly string[];
  /** The list as it stands in the source. */
  readonly list?: Edit;
};

export type Definition = {
  readonly name: string;
  /** The classes, types or functions around it, outermost first. */
  readonly within: readonly string[];
  /** Absent for a value. */
  readonly parameters?: Parameters;
  /** What `withBody`, `idle` and `throwing` stand in for. */
  readonly start: number;
  readonly end: number;
  /** Its statements, or its value, as the `withBody` of another version of it takes them. */
  readonly body: string;
  withBody(body: string): string;
  /** It does nothing, and gives nothing. Absent where its type has no such value. */
  readonly idle?: string;
  readonly throwing?: string;
  /** It only gives this result. Nothing, where its type is another. */
  makingUp?(result: MadeUp): string | undefined;
  /** `body` without the statements that are compiled only for tests, if it has any. */
  readonly shipped?: string;
};

export type DeclaredTest = {
  /** The fixed parts of its name. Between them stands what a table's row fills in. */
  readonly name: readonly string[];
  /** The modules, classes or suites around it, outermost first. */
  readonly within: readonly string[];
  readonly text: string;
  /** It holds tests that cannot be listed without running it. */
  readonly isGroup?: boolean;
  readonly isInline?: boolean;
  /** It stands in the docs, and shares no set-up with the other tests of its file. */
  readonly isExample?: boolean;
  /** Its runner reports it as passed when its body fails. */
  readonly isInverted?: boolean;
  /** Absent for examples in docs, which check what they show. */
  readonly checks?: Checks;
};

/** What a test's syntax shows of its strength. */
export type Checks = {
  readonly assertions: number;
  readonly skips: number;
  readonly values: readonly string[];
  /** Where its node lies in its file. */
  readonly span: readonly [start: number, end: number];
};

export type TestFile = File & { readonly tests: readonly DeclaredTest[] };

export type Project = {
  /** A checkout of `repo`. */
  readonly root: string;
  readonly repo: Repo;
  /** The same without the change. What says which tests to run, and is not protected, is read from here. */
  readonly base: Repo;
  readonly paths: readonly string[];
  /** The tests that the change adds or edits, in their files. */
  readonly edited: readonly TestFile[];
};

export type Commands = { readonly lint?: string; readonly build?: string; readonly test?: string };
export type Detected = Commands & { readonly path: string };

/** One command of a check. A chain of commands is a step for each. */
export type Step = {
  readonly command: Command;
  readonly variables?: Variables;
  /** Commands such as `c8` that run the script in which this stands, outermost first. */
  readonly wrappers?: readonly string[];
  /** Present when it runs tests. A step with none is a gate, which passes by its exit code. */
  readonly suite?: Suite;
};

export type Suite = {
  readonly runner: Runner;
  /** The shell text up to the runner's own arguments. */
  readonly program: string;
  readonly args: readonly Word[];
  /** `guess`: it is a gate if it gives no report. `fallback`: it runs only if no guess in its folder gave one. */
  readonly standing?: "guess" | "fallback";
};

/** The runner that a tool of the project's own is likely to start, and the command that starts it without the tool. */
export type HiddenRunner = { readonly runner: Runner; readonly direct?: string };

export type Following = {
  readonly project: Project;
  /** The steps of a script that the command starts. */
  stepsOf(script: string, folder: string): Promise<Step[]>;
};

export type ReportFormat = {
  recognizes(text: string): boolean;
  read(text: string): Report;
};

export type Copy = {
  readonly root: string;
  /** The checkout into which the packages were installed. In CI it is `root`. */
  readonly origin: string;
};

/** Where the checks run. */
export type Site = Copy & {
  readonly scratch: string;
  /** Runs a command in a folder that is given in full. */
  run(line: string, cwd: string, variables?: Variables): Promise<Exit>;
};

/** A site whose files are the base's. */
export type RewoundSite = Site & {
  readonly before: Repo;
  readonly after: Repo;
  readonly changed: readonly string[];
  /** Runs an installer. If it fails, the runs on the base are given up, with its output as the reason. */
  install(line: string, cwd: string, variables?: Variables): Promise<void>;
  /** Takes files and folders away until the checkout is the change's again, and keeps what is made in their place. */
  setAside(paths: readonly string[]): Promise<void>;
};

export type Activation = {
  /** Folders to put first in variables such as `PATH`, for a command that runs in `cwd`. */
  searchPaths?(cwd: string): { readonly [variable: string]: readonly string[] };
  readonly variables?: Variables;
  readonly wrapper?: string;
};

export type WorkflowStep = { readonly [key: string]: unknown };

/** The steps of a workflow that install the toolchain, and then the package's dependencies. */
export type SetUp = { readonly toolchain: readonly WorkflowStep[]; readonly install: readonly WorkflowStep[] };
