// The compiler emits only what it compiles, and these run as they are inside a project's own runner.
import { cpSync, rmSync } from "node:fs";
import { globSync } from "tinyglobby";

for (const folder of globSync("ecosystems/*/reporters", {
  cwd: "src",
  onlyDirectories: true,
  expandDirectories: false,
})) {
  rmSync(`dist/${folder}`, { recursive: true, force: true });
  cpSync(`src/${folder}`, `dist/${folder}`, { recursive: true });
}
