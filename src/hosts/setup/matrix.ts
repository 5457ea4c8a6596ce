import { isMapping } from "../../config/yaml.ts";

export type Leg = { readonly [key: string]: unknown };

const UNSETTLED =
  /nightly|beta|alpha|rc|dev|pypy|graal|latest|current|tip|main|master|min|lowest|oldest|-ea\b|\dt\b|windows|mac|arm/i;

/** One leg of a matrix: on Ubuntu, with the newest settled version of each thing. Nothing if the matrix is computed. */
export function oneLegOf(matrix: unknown): Leg | undefined {
  if (!isMapping(matrix)) return matrix === undefined ? {} : undefined;
  const { include = [], exclude = [], ...axes } = matrix;
  if (![include, exclude, ...Object.values(axes)].every(Array.isArray)) return undefined;
  const [added = [], excluded = []] = [include, exclude].map((list) => [list].flat().filter(isMapping));
  const product = Object.entries(axes).reduce<Leg[]>(
    (legs, [key, values]) =>
      legs.flatMap((leg) =>
        [values]
          .flat()
          .sort(byPreference)
          .map((value) => ({ ...leg, [key]: value })),
      ),
    [{}],
  );
  if (Object.keys(axes).length === 0) return added.toSorted(byPreference)[0];
  const agrees = (entry: Leg, leg: Leg) =>
    Object.keys(axes).every((key) => !(key in entry) || textOf(entry[key]) === textOf(leg[key]));
  const leg = product.find((candidate) => !excluded.some((entry) => agrees(entry, candidate)));
  return leg && Object.assign({}, ...added.filter((entry) => agrees(entry, leg)), leg);
}

function byPreference(a: unknown, b: unknown): number {
  const rank = (value: unknown) => {
    const text = textOf(value).replaceAll("ubuntu-latest", "ubuntu");
    return UNSETTLED.test(text) ? 2 : /\bstable\b|lts\/\*|^"ubuntu"$|^false$/.test(text) ? 0 : 1;
  };
  const numbers = (value: unknown) => (textOf(value).match(/\d+/g) ?? []).join(".");
  return rank(a) - rank(b) || numbers(b).localeCompare(numbers(a), "en", { numeric: true });
}

function textOf(value: unknown): string {
  return JSON.stringify(isMapping(value) ? Object.values(value) : value);
}
