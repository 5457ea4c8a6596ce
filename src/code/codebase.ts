import { posix } from "node:path";
import { type File, type Repo, readMany } from "../core/repo.ts";
import { testFileMatcher } from "../ecosystems/test-files.ts";
import { isGuide } from "./guides.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { byScore, type Query, queryOf, relevanceOf, termsOf, wordsOf } from "./relevance.ts";

const MAX_FILES = 5_000;
/** Only so many files are parsed for one question. */
const MAX_OPENED = 20;
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|swift|c|cc|cpp|h|hpp|scala|ex|vue|svelte)$/;
const BESIDE = /(?:^|\/)(?:docs?|examples?|bench\w*|vendor|node_modules|dist|\.[^/]+)\/|\.min\.js$/;

/** What people have said of a goal. */
export type Topic = { readonly title: string; readonly text: string };

/** A repository's code as seen from one topic. Each answer has the best passage first. */
export type Codebase = Awaited<ReturnType<typeof openCodebase>>;

function isCode(path: string): boolean {
  return SOURCE.test(path) && !BESIDE.test(path);
}

export function sourceFiles(paths: readonly string[], testFiles: readonly string[]): string[] {
  const isTest = testFileMatcher(testFiles);
  return paths.filter((path) => isCode(path) && !isTest(path));
}

export async function openCodebase(repo: Repo, topic: Topic, testFiles: readonly string[]) {
  const isTest = testFileMatcher(testFiles);
  const paths = await repo.paths();
  const query = queryOf(topic.title, topic.text);
  const code = paths.filter(isCode);
  const pathScores = relevanceOf(code, query);
  const likely = byScore(code, (path, index) => (pathScores[index] ?? 0) - Number(isTest(path)));
  const all = await readMany(repo, [...paths.filter(isGuide), ...likely.slice(0, MAX_FILES)]);
  const files = all.filter(({ path }) => !isGuide(path));
  const product = files.filter(({ path }) => !isTest(path));

  const parsed = new Map<string, Promise<Passage[]>>();
  const open = (file: File) => {
    const passages = parsed.get(file.path) ?? passagesOf(file);
    parsed.set(file.path, passages);
    return passages;
  };
  const ranking = (among: readonly File[]) => rank(scoresOf(among, topic, query), { topic, query, open });
  const productScores = scoresOf(product, topic, query);
  const search = (among: readonly File[], holds: (text: string) => boolean) =>
    ranking(among.filter(({ text }) => holds(text))).then((found) => found.filter(({ text }) => holds(text)));
  const holding = (name: string) => (text: string) => text.includes(name) && wordsOf(text).includes(name);

  return {
    topic,
    query,
    guides: all.filter(({ path }) => isGuide(path)),
    ranked: await rank(productScores, { topic, query, open }),
    /** The product's files. */
    paths: () => [...productScores.keys()].map(({ path }) => path),
    /** What `path`, `path#name`, `path#LINE` or a bare name stands for. */
    async find(reference: string): Promise<Passage[]> {
      const [, path = "", wanted = ""] = /^([^#]*)#?(.*)$/.exec(reference) ?? [];
      const isPath = paths.includes(path);
      const name = (isPath ? wanted : wanted || path).replace(/::/g, ".").replace(/\(.*$/, "");
      const isIt = (passage: Passage) =>
        name === "" ||
        `.${passage.name}`.endsWith(`.${name}`) ||
        !!passage.name?.startsWith(`${name}.`) ||
        isAt(passage, Number(name));
      const text = isPath ? (files.find((file) => file.path === path)?.text ?? (await repo.read(path)) ?? "") : "";
      const among = isPath ? [{ path, text }] : defining(product, name);
      const found = (await ranking(among)).filter(isIt);
      // It may be a test, or a name that is made by an assignment.
      return found.length > 0 ? found : search(isPath ? among : defining(files, name), holding(lastOf(name)));
    },
    callersOf: async (name: string) =>
      (await search(product, holding(lastOf(name)))).filter((passage) => lastOf(passage.name ?? "") !== lastOf(name)),
    testsOf: (name: string) =>
      search(
        files.filter(({ path }) => isTest(path)),
        holding(lastOf(name)),
      ),
    search: (words: string) => search(product, (text) => text.includes(words)),
  };
}

function lastOf(name: string): string {
  return wordsOf(name).at(-1) ?? "";
}

function isAt({ line, text }: Passage, wanted: number): boolean {
  return line <= wanted && wanted < line + text.trimEnd().split("\n").length;
}

/** A name that many files use is looked for where a keyword stands before it. */
function defining(files: readonly File[], name: string): File[] {
  const words = wordsOf(name);
  const users = files.filter(({ text }) => words.length > 0 && words.every((word) => text.includes(word)));
  const definition = new RegExp(
    `\\b(?:def|fn|func|function|class|struct|const)\\s+(?:\\(.*\\) )?${lastOf(name).replaceAll("$", "\\$")}\\b`,
  );
  const sure = users.filter(({ text }) => definition.test(text));
  return users.length > MAX_OPENED && sure.length > 0 ? sure : users;
}

type View = { readonly topic: Topic; readonly query: Query; open(file: File): Promise<Passage[]> };

function wordingOf({ title, text }: Topic): string {
  return `${title}\n${text}`.replaceAll("\\", "/");
}

/** The best first. */
function scoresOf(files: readonly File[], topic: Topic, query: Query): Map<File, number> {
  const said = wordingOf(topic);
  const [byText, byPath] = [files.map(({ text }) => text), files.map(({ path }) => path)].map((texts) =>
    relevanceOf(texts, query),
  );
  const isNamed = (path: string) => said.includes(path.split("/").slice(-2).join("/")) || said.includes(moduleOf(path));
  const scored = files.map((file, index): [File, number] => [
    file,
    (byText?.[index] ?? 0) + 0.3 * (byPath?.[index] ?? 0) + 0.3 * Number(isNamed(file.path)),
  ]);
  return new Map(byScore(scored, ([, score]) => score));
}

/** Files are ranked first, and then the passages of the best. Being named counts for more than sharing words. */
async function rank(files: ReadonlyMap<File, number>, { topic, query, open }: View): Promise<Passage[]> {
  const passages: { passage: Passage; fileScore: number }[] = [];
  for (const [file, fileScore] of [...files].slice(0, MAX_OPENED))
    for (const passage of await open(file)) passages.push({ passage, fileScore });

  const said = wordingOf(topic);
  const names = new Set(wordsOf(said));
  const [byBody, byName] = [
    passages.map(({ passage }) => passage.text),
    passages.map(({ passage }) => passage.name ?? ""),
  ].map((texts) => relevanceOf(texts, query));
  // A plain word such as "add" names a function only when it is written as code.
  const isCalled = (name: string) =>
    names.has(name) &&
    (termsOf(name).length > 1 ||
      [`${name}(`, `.${name}`, `\`${name}`, `in ${name}\n`].some((form) => said.includes(form)));
  return byScore(passages, ({ passage: { name }, fileScore }, index) => {
    const own = (byBody?.[index] ?? 0) + 0.4 * (byName?.[index] ?? 0) + 0.25 * Number(isCalled(lastOf(name ?? "")));
    return fileScore + (name === undefined ? 0.6 * own : own);
  }).map(({ passage }) => passage);
}

function moduleOf(path: string): string {
  const { dir, name } = posix.parse(path);
  return `${posix.basename(dir) || "\0"}.${name}`;
}
