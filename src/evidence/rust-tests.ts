const TEST_MODULE = /^#\[cfg\(test\)\]\s*(?:#\[.*\]\s*)*(?:pub(?:\(\w+\))? )?mod \w+\s*(;|\{)/gm;
const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|\bb?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'|[{}]/g;

/** Rust keeps unit tests in the source file, so a file is taken apart into its code and its test modules. */
export function splitRust(source: string): { code: string; tests: string } {
  let code = "";
  let tests = "";
  let copied = 0;
  for (const match of source.matchAll(TEST_MODULE)) {
    if (match.index < copied) continue;
    const opened = match.index + match[0].length;
    const end = match[1] === ";" ? opened : opened + lengthOfBlock(source.slice(opened));
    code += source.slice(copied, match.index);
    tests += `${source.slice(match.index, end)}\n`;
    copied = end;
  }
  return { code: code + source.slice(copied), tests };
}

function lengthOfBlock(rest: string): number {
  let depth = 1;
  for (const token of rest.matchAll(TOKEN)) {
    depth += token[0] === "{" ? 1 : token[0] === "}" ? -1 : 0;
    if (depth === 0) return token.index + 1;
  }
  return rest.length;
}
