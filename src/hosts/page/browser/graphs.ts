declare const mermaid: {
  initialize(config: object): void;
  render(id: string, source: string): Promise<{ readonly svg: string }>;
};

mermaid.initialize({
  startOnLoad: false,
  securityLevel: "strict",
  suppressErrorRendering: true,
  theme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "default",
});

/** By source, so that an update leaves a graph that has not changed as it is. */
const drawings = new Map<string, string | undefined>();

/** A graph that cannot be drawn stays as its source. */
export async function drawGraphs(page: Document): Promise<void> {
  for (const code of page.querySelectorAll("code.language-mermaid")) {
    const source = code.textContent;
    if (!drawings.has(source)) {
      const drawing = await mermaid.render(`graph-${drawings.size}`, source).catch(() => undefined);
      drawings.set(source, drawing?.svg);
    }
    const svg = drawings.get(source);
    if (svg !== undefined) code.innerHTML = svg;
  }
}
