import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { printable } from "@audit-record/core/internal";
import { allExtensions } from "@audit-record/extensions";
import { startingEntry } from "@audit-record/registry/internal";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { print } from "../output.js";

export async function runNew(io: Invocation, type: string, flags: { dir?: string }): Promise<number> {
  const entry = startingEntry(type);
  const checkout = flags.dir === undefined ? findCheckout(process.cwd()) : undefined;
  const directory = flags.dir ?? relative(".", join(checkout ?? ".", "registry", "extensions"));
  const file = join(directory, `${type}.json`);
  if (existsSync(file)) throw new Error(`${file} exists already. Edit it, or choose another type id.`);
  // In a checkout the files are the registry, and this build may still know an entry that was just removed.
  if (checkout === undefined && allExtensions.some((known) => known.type === type)) {
    throw new Error(`The type id "${type}" is taken. Choose another.`);
  }
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, `${JSON.stringify(entry, null, 2)}\n`, { flag: "wx" });
  const next = checkout === undefined ? `audit-record registry check ${dirname(file)}` : "npm run generate";
  await print(io, `${printable(`Wrote ${file}. Edit it, then run: ${next}`)}\n`);
  return EXIT.pass;
}

/** The root of the audit-record repository that `directory` is in, if it is in one. */
function findCheckout(directory: string): string | undefined {
  if (existsSync(join(directory, "registry", "core", "entry.schema.json"))) return directory;
  return dirname(directory) === directory ? undefined : findCheckout(dirname(directory));
}
