import { printable } from "@audit-record/core/internal";
import { hidePasswords } from "./hide-passwords.js";

/** The exit statuses of every command. */
export const EXIT = { pass: 0, fail: 1, cannotCheck: 2 } as const;

/** Ends a command that could not do its work: the cause on standard error, and no stack trace. */
export function reportFailure(error: unknown): void {
  const message = hidePasswords(error instanceof Error ? error.message : String(error));
  process.stderr.write(`audit-record: ${message.split("\n").map(printable).join("\n")}\n`);
  process.exitCode = EXIT.cannotCheck;
}
