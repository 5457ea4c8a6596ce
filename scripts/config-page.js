// Prints docs/config.md.
import { CONFIG_PATH, SETTINGS } from "../dist/config/schema.js";

const rows = SETTINGS.map(({ path, schema }) => {
  const fallback = JSON.stringify(schema.parse(undefined));
  const shown = [undefined, "[]", "{}"].includes(fallback) ? "" : `\`${fallback.replaceAll('"', "")}\``;
  return `| \`${path.join(".")}\` | ${shown} | ${schema.description} |`;
});

console.log(`<!-- Made by \`npm run docs\` from src/config/schema.ts. -->

# Config

\`${CONFIG_PATH}\` is optional, and is read from the default branch. Dots below stand for nesting.

\`\`\`yaml
checks:
  lint: make lint
  test: { run: make test, reports: [junit.xml] }
audit:
  tools:
    security: { run: make scan, sarif: [scan.sarif] }
\`\`\`

A variable outranks the file: \`THROUGHLINE_INTERVIEW_MAX_ROUNDS\` sets \`interview.maxRounds\`. Only \`serve\` reads \`.env\`.
A bad value or an unknown key gets a warning with its line, and the default. A file that is not YAML stops the work.

| Key | Default | Meaning |
|---|---|---|
${rows.join("\n")}`);
