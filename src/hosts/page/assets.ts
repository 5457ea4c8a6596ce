export const STYLE = `
:root { color-scheme: light dark; --line: #8885; --shade: #8881; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 0 auto; padding: 1rem; overflow-wrap: anywhere; }
nav { display: flex; justify-content: space-between; }
article, form, [role=alert] { border: 1px solid var(--line); border-radius: 6px; margin: 1rem 0; padding: 0 1rem 0.5rem; overflow-x: auto; }
article > header { background: var(--shade); margin: 0 -1rem; padding: 0.4rem 1rem; }
form, [role=alert] { padding: 1rem; }
[role=alert], .failure { border-color: #d1242f; }
.success { border-color: #1a7f37; }
label, input, select, textarea { display: block; width: 100%; box-sizing: border-box; font: inherit; margin-bottom: 0.5rem; }
button { font: inherit; padding: 0.2rem 0.8rem; }
table { border-collapse: collapse; overflow-wrap: normal; }
td, th { border: 1px solid var(--line); padding: 0.3rem 0.7rem; }
code, pre, .label { background: var(--shade); border-radius: 4px; padding: 0.1rem 0.3rem; font-size: 0.88em; }
pre { overflow-x: auto; padding: 0.6rem; }
pre code { background: none; }
summary { cursor: pointer; }
`;

/** Draws the graphs, and reloads the page when there is news, unless someone is typing. */
export const SCRIPT = `
mermaid.initialize({ startOnLoad: false, securityLevel: "strict", theme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "default" });
mermaid.run({ querySelector: "code.language-mermaid", suppressErrors: true });
let isTyping = false;
addEventListener("input", () => { isTyping = true; });
setInterval(async () => {
  const version = await fetch("version").then((response) => response.text(), () => undefined);
  if (version === undefined) document.querySelector("output").textContent = "The sandbox has stopped.";
  else if (version !== document.body.dataset.version && !isTyping) location.reload();
}, 1000);
`;
