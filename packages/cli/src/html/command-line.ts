import { describeLocation } from "../stores.js";

const DATABASE = /^postgres(?:ql)?:\/\//i;

/** The command as a POSIX shell would take it, with no database password. */
export async function commandLine(args: readonly string[]): Promise<string> {
  const shown = await Promise.all(args.map((arg) => (DATABASE.test(arg) ? describeLocation(arg) : arg)));
  return ["audit-record", ...shown.map(quoteWord)].join(" ");
}

function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
