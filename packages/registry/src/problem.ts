import { pointerTo, printable } from "@audit-record/core/internal";

/** One thing that is wrong with a registry entry. */
export interface EntryProblem {
  file: string;
  /** A JSON pointer into the file. It is empty for the file as a whole. */
  pointer: string;
  /** What is wrong. */
  message: string;
  /** How to mend it. */
  fix: string;
}

/** A problem, before it is tied to a file. */
export type Fault = Omit<EntryProblem, "file">;

export function fault(path: readonly (string | number)[], message: string, fix: string): Fault {
  return { pointer: pointerTo(path.map(String)), message, fix };
}

/** Two lines for a terminal: where and what, then how to mend it. */
export function describeProblem({ file, pointer, message, fix }: EntryProblem): string {
  return `${printable(`${file}${pointer && ` at ${pointer}`}: ${message}`)}\n  ${printable(fix)}`;
}
