import { readFile, stat } from "node:fs/promises";
import { UserError } from "../core/errors.ts";
import { tooLarge } from "../core/repo.ts";

export async function readText(path: string, maxBytes: number): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) throw new UserError(`${path}: no such file.`);
  if (stats.isDirectory()) throw new UserError(`${path}: is a folder, not a file.`);
  if (stats.size > maxBytes) throw tooLarge(path, maxBytes);
  const text = new TextDecoder().decode(await readFile(path));
  if (text.slice(0, 8).includes("\0")) throw new UserError(`${path}: is not UTF-8 text. Save it as UTF-8.`);
  return text;
}
