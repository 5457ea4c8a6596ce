import { styleText } from "node:util";
import type { Nodes, Table } from "mdast";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { HTML_COMMENT, parseMarkdown } from "../../thread/markdown.ts";

const MAX_COLUMNS = 110;

export type Terminal = {
  readonly columns: number;
  style(format: Parameters<typeof styleText>[0], text: string): string;
  print(text: string): void;
};

export function terminalOn(stream: NodeJS.WriteStream): Terminal {
  const hasColours = stream.isTTY && stream.hasColors();
  return {
    columns: Math.min(stream.columns || MAX_COLUMNS, MAX_COLUMNS),
    style: (format, text) => (hasColours ? styleText(format, text) : text),
    print: (text) => void stream.write(`${text}\n`),
  };
}

/** Shows Markdown as its reader on GitHub would see it. `<details>` stay folded unless `isUnfolded`. */
export function renderMarkdown(markdown: string, terminal: Terminal, isUnfolded = false): string {
  const shown: string[] = [];
  let isFolded = false;
  for (const node of parseMarkdown(markdown).root.children) {
    const summary = node.type === "html" ? /<summary>(.*)<\/summary>/.exec(node.value)?.[1] : undefined;
    if (summary !== undefined) shown.push(terminal.style("dim", `▸ ${summary}`));
    else if (!isFolded) shown.push(block(node, terminal));
    if (summary !== undefined) isFolded = !isUnfolded;
    if (node.type === "html" && node.value.includes("</details>")) isFolded = false;
  }
  return shown.filter((text) => text !== "").join("\n\n");
}

function block(node: Nodes, terminal: Terminal): string {
  switch (node.type) {
    case "heading":
      return wrap(terminal.style("bold", inline(node, terminal)), terminal.columns);
    case "code":
      return node.value.replace(/^/gm, "    ");
    case "table":
      return grid(node, terminal);
    case "list":
      return node.children
        .map((item, index) => {
          const bullet = node.ordered ? `${(node.start ?? 1) + index}. ` : "• ";
          const inner = { ...terminal, columns: terminal.columns - bullet.length };
          return (
            bullet +
            item.children
              .map((child) => block(child, inner))
              .join("\n")
              .replaceAll("\n", `\n${" ".repeat(bullet.length)}`)
          );
        })
        .join("\n");
    default:
      return wrap(inline(node, terminal), terminal.columns);
  }
}

function inline(node: Nodes, terminal: Terminal): string {
  if (node.type === "html") return node.value.replace(HTML_COMMENT, "").replace(/<[^>]*>/g, "");
  if (node.type === "inlineCode") return terminal.style("yellow", `\`${node.value}\``);
  if ("value" in node) return node.value;
  const text = "children" in node ? node.children.map((child) => inline(child, terminal)).join("") : "\n";
  return node.type === "strong" ? terminal.style("bold", text) : text;
}

function grid(table: Table, terminal: Terminal): string {
  const gap = "  ";
  const rows = table.children.map((row) => row.children.map((cell) => inline(cell, terminal)));
  const widths = (rows[0] ?? []).map((_, column) => Math.max(1, ...rows.map((row) => stringWidth(row[column] ?? ""))));
  const excess = () => widths.reduce((sum, width) => sum + width + gap.length, -gap.length) - terminal.columns;
  while (excess() > 0 && Math.max(...widths) > 10)
    widths[widths.indexOf(Math.max(...widths))] = Math.max(...widths) - 1;

  const linesOf = (row: readonly string[]) => {
    const cells = widths.map((width, column) => wrap(row[column] ?? "", width).split("\n"));
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, line) =>
      cells
        .map((cell, column) => padded(cell[line] ?? "", widths[column] ?? 0))
        .join(gap)
        .trimEnd(),
    );
  };
  return rows
    .flatMap((row, index) => linesOf(row).map((line) => (index === 0 ? terminal.style("dim", line) : line)))
    .join("\n");
}

function padded(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - stringWidth(text)));
}

function wrap(text: string, columns: number): string {
  return wrapAnsi(text, columns, { hard: true });
}
