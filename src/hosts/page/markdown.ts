import { toHtml } from "hast-util-to-html";
import { html, raw } from "hono/html";
import { type Handlers, toHast } from "mdast-util-to-hast";
import { HTML_COMMENT, parseMarkdown } from "../../thread/markdown.ts";

const HARMLESS_TAG = /&lt;(\/?(?:details|summary|sub|sup|kbd|br))&gt;/g;
const ITEM_ADDRESS = /^http:\/\/127\.0\.0\.1:\d+\/[^/]+\/[^/]+\/(?:issues|pull)\/(\d+(?:#[\w-]+)?)$/;

/** A few bare tags are kept, and all other markup stays text. Addresses of items are relative to the page. */
const handlers: Handlers = {
  html: (_, { value }) => ({
    type: "raw",
    value: String(html`${value.replace(HTML_COMMENT, "")}`).replace(HARMLESS_TAG, "<$1>"),
  }),
  image: (_, { alt, url }) => ({ type: "text", value: alt || url }),
  imageReference: (_, { alt }) => ({ type: "text", value: alt ?? "" }),
  linkReference: (state, node) => state.all(node),
  link(state, node) {
    const href = ITEM_ADDRESS.exec(node.url)?.[1] ?? (/^https?:\/\//.test(node.url) ? node.url : undefined);
    return { type: "element", tagName: "a", properties: { href, rel: ["noreferrer"] }, children: state.all(node) };
  },
  text: (_, { value }) =>
    String(value)
      .split(/(\B#\d+\b|\n)/)
      .map((piece, index) => {
        const text = { type: "text", value: piece } as const;
        if (index % 2 === 0) return text;
        return piece === "\n"
          ? { type: "element", tagName: "br", properties: {}, children: [] }
          : { type: "element", tagName: "a", properties: { href: piece.slice(1) }, children: [text] };
      }),
};

export function markdownHtml(text: string) {
  const tree = toHast(parseMarkdown(text).root, { handlers });
  return raw(withoutStrayEnds(toHtml(tree, { allowDangerousHtml: true })));
}

/** A `</details>` too many would end a fold of the page's own. */
function withoutStrayEnds(markup: string): string {
  let depth = 0;
  return markup.replace(/<(\/?)details>/g, (tag, isEnd) => {
    if (isEnd && depth === 0) return "";
    depth += isEnd ? -1 : 1;
    return tag;
  });
}
