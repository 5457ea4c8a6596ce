import { existsSync } from "node:fs";
import { realpath, symlink } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { glob } from "tinyglobby";
import type { Activation, Copy, Site } from "../ecosystem.ts";
import { upwardsFrom } from "../folders.ts";
import { quoted } from "../script.ts";

/** Where imports lead: an editable install either lengthens the path, or maps each package to its folder. */
const LIST_IMPORT_ROOTS = `import os, sys
finders = [module for name, module in list(sys.modules.items()) if name.startswith("__editable__")]
print(*sys.path, *(os.path.dirname(path) for finder in finders for path in getattr(finder, "MAPPING", {}).values()), sep="\\n")`;

export const installed = {
  isOne: (folder: string) => existsSync(join(folder, "pyvenv.cfg")),
  lend: (folder: string, { origin, root }: Copy) => symlink(join(origin, folder), join(root, folder), "junction"),
};

/** The project's virtual environment, with the checkout's own code ahead of whatever was installed from the user's. */
export async function activate(folder: string, site: Site): Promise<Activation> {
  const { root, origin, run } = site;
  const environment = await virtualEnvironmentOf(folder, site);
  const own = join(root, folder);
  const asked =
    environment &&
    (await run(`${quoted(join(environment, "bin/python"))} -c ${quoted(LIST_IMPORT_ROOTS)}`, site.scratch));
  const editable = await Promise.all(
    (asked ? asked.stdout.split("\n") : []).filter(Boolean).map((path) => realpath(path).catch(() => path)),
  );
  const mapped = editable
    .filter((path) => !relative(origin, path).startsWith("..") && !path.includes("site-packages"))
    .map((path) => join(root, relative(origin, path)));
  const sources = existsSync(join(own, "src")) && !existsSync(join(own, "src/__init__.py")) ? [join(own, "src")] : [];
  return {
    searchPaths: () => ({
      PATH: environment ? [join(environment, "bin")] : [],
      PYTHONPATH: [...new Set([...mapped, ...sources, own])],
    }),
    variables: {
      // Bytecode can outlive an edit that is made in the same second.
      PYTHONDONTWRITEBYTECODE: "1",
      // A sync would point the user's environment at the copy.
      ...(environment && { VIRTUAL_ENV: environment, UV_PROJECT_ENVIRONMENT: environment, UV_NO_SYNC: "1" }),
    },
  };
}

async function virtualEnvironmentOf(folder: string, { origin, run }: Site): Promise<string | undefined> {
  const { VIRTUAL_ENV: active } = process.env;
  if (active && !relative(origin, active).startsWith("..")) return active;
  for (const at of upwardsFrom(folder).map((path) => join(origin, path))) {
    const [found] = (await glob("*/pyvenv.cfg", { cwd: at, dot: true, deep: 2 })).sort();
    if (found) return join(at, dirname(found));
    // Poetry keeps it elsewhere, under a name that it makes from the project's path.
    const asked = existsSync(join(at, "poetry.lock")) ? await run("poetry env info --path", at) : undefined;
    if (asked && asked.failure === undefined) return asked.stdout.trim();
  }
  return active || undefined;
}
