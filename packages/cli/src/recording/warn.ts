import { printable } from "@audit-record/core/internal";

/** Says something on standard error. The console ignores a closed one, which must not end the recording. */
export function warn(message: string): void {
  console.error("audit-record: %s", printable(message));
}
