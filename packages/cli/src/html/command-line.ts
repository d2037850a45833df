import { describeLocation } from "../stores.js";

// Not `isDatabase`, which throws on a value that only resembles a URL, as a key or an event type may.
const DATABASE = /^postgres(?:ql)?:\/\//i;

/** The command as a POSIX shell would take it, with no database password. */
export async function commandLine(args: readonly string[]): Promise<string> {
  const shown = await Promise.all(args.map((arg) => (DATABASE.test(arg) ? describeLocation(arg) : arg)));
  return ["audit-record", ...shown.map(quoteWord)].join(" ");
}

function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
