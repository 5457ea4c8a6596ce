import type { Table } from "mdast";
import { lineOf } from "../../thread/markdown.ts";
import { type Entry, inOneText } from "./entry.ts";
import { meaningOfName } from "./labels.ts";
import { lineFrom } from "./lines.ts";

const ID_CELL = /^(?:#?\d{1,3}\.?|\p{Lu}{1,4}[-_ ]?\d+(?:\.\d+)*)$/u;
const ID_HEADER = /^(?:|#|№|id|no\.?|nr\.?|n°|ref|item|ac ?(?:#|id)?|criteri\w+)$/i;
const BOOKKEEPING = /^(?:done|met|priority|prio|moscow|owner|assignee|estimate|pass\/fail|verified|tested)\??$/i;
const PROGRESS =
  /^(?:\P{L}*(?:to ?do|done|open|pending|in progress|not started|pass(?:ed)?|fail(?:ed)?|x)?[^\p{L}\d`]*)$/iu;

/** A row is an item: its id, and then its cells, each under its column's name where there are several. */
export function rowsOf(table: Table): Entry[] {
  const [header = [], ...rows] = table.children.map((row) =>
    row.children.map((cell) => lineFrom(cell.children, lineOf(row) ?? 0)),
  );
  const all = (column: number, pattern: RegExp) =>
    rows.every((row) => pattern.test(row[column]?.text || (row[column]?.struck ?? "")));
  const hasIds = header.length > 1 && ID_HEADER.test(header[0]?.text ?? "") && all(0, ID_CELL);
  // Beside a column of criteria, "Owner" says who builds one. In a table of cases it may be the very point.
  const hasBookkeeping = hasIds || header.some(({ text }) => /criteri|requirement|description|scenario/i.test(text));
  const columns = header
    .map(({ text: name }, column) => ({ name, column }))
    .filter(
      ({ name, column }) =>
        !(hasBookkeeping && BOOKKEEPING.test(name)) && !(/^(?:status|\P{L}*)$/iu.test(name) && isProgress(column)),
    )
    .slice(hasIds ? 1 : 0);
  function isProgress(column: number): boolean {
    return all(column, PROGRESS) && all(column, /^\D*$/);
  }

  return rows.map((row) => {
    const cells = columns.flatMap(({ name, column }) => {
      const text = row[column]?.text ?? "";
      return text === "" ? [] : [columns.length > 1 && name !== "" ? `${name}: ${text}` : text];
    });
    const id = hasIds && /\p{L}/u.test(row[0]?.text ?? "") ? row[0]?.text : undefined;
    const isOptional = row.some(({ text }) => meaningOfName(text) === "optional" || /^could$/i.test(text));
    const isDropped = hasBookkeeping && row.some(({ text }) => /^won['’]?t(?: have| do)?$/i.test(text));
    const lead = row[columns[0]?.column ?? 0];
    return {
      form: "item",
      text: [isDropped && "Out of scope:", id, inOneText(cells), isOptional && "(optional)"].filter(Boolean).join(" "),
      line: lead?.line ?? 0,
      struck: lead?.struck,
      children: [],
    };
  });
}
