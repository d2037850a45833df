import { readdir, readFile, stat } from "node:fs/promises";
import { join, parse } from "node:path";
import { AuditRecordError } from "@audit-record/core";
import { messageOf, parseJson } from "@audit-record/core/internal";
import { type Fault, fault } from "./problem.js";

/** One `*.json` file of a registry. `name` is the file's, without its extension. */
export type EntryFile = { file: string; name: string } & ({ value: unknown } | { fault: Fault });

const MAX_BYTES = 1 << 20;

/** Reads a directory's `*.json` files in order of name. Dotfiles are editors' and archivers' litter. */
export async function readEntries(directory: string): Promise<EntryFile[]> {
  const names = await readdir(directory).catch(cannotRead(`the registry directory ${directory}`));
  const found = names.filter((base) => /^[^.].*\.json$/is.test(base)).map((base) => parse(base));
  const files: EntryFile[] = [];
  for (const { name, base } of found.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const file = join(directory, base);
    files.push({ file, name, ...(await readEntry(file).catch(cannotRead(`the entry ${file}`))) });
  }
  return files;
}

async function readEntry(file: string): Promise<{ value: unknown } | { fault: Fault }> {
  if (!file.endsWith(".json"))
    return { fault: fault([], "The file's extension has capitals.", "Rename it to end in .json.") };
  const stats = await stat(file);
  if (!stats.isFile()) return { fault: fault([], "This is not a regular file.", "Rename it, or move it elsewhere.") };
  if (stats.size > MAX_BYTES)
    return { fault: fault([], "The file is over 1 MiB.", "Shorten it, or move it elsewhere.") };
  const text = decode(await readFile(file));
  if (text === undefined) return { fault: fault([], "The file is not valid UTF-8.", "Save it as UTF-8.") };
  const parsed = parseJson(text);
  if (parsed.ok) return { value: parsed.value };
  const { code, pointer = "", message } = parsed.finding;
  const fix =
    code === "duplicate-key" ? "Remove one of the two." : "Write one JSON object, with no comments or trailing commas.";
  const lineAt = (_: string, offset: string): string => `on line ${text.slice(0, Number(offset)).split("\n").length}`;
  return { fault: { pointer, message: message.replace(/at position (\d+)(?=\.$)/, lineAt), fix } };
}

function decode(bytes: Buffer): string | undefined {
  const mark = bytes.toString("hex", 0, 2);
  const encoding = mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function cannotRead(what: string): (cause: NodeJS.ErrnoException) => never {
  return (cause) => {
    const known = { ENOENT: "it does not exist", ENOTDIR: "it is not a directory" }[cause.code ?? ""];
    throw new AuditRecordError("unreadable-input", `Cannot read ${what}: ${known ?? messageOf(cause)}.`, { cause });
  };
}
