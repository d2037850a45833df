import type { AuditRecordError } from "@audit-record/core";
import { messageOf, printable } from "@audit-record/core/internal";

/** Reports a fault to the recorder's owner. It never throws. */
export type Report = (error: AuditRecordError) => void;

/** Wraps the owner's `onError`. If it throws, the fault goes to standard error, and the audited call still goes on. */
export function reporter(onError: ((error: AuditRecordError) => unknown) | undefined): Report {
  let reporting = false;
  return (error) => {
    // A callback that records an invalid event would otherwise call itself for ever.
    if (onError === undefined || reporting) return print(error.message);
    const fallBack = (thrown: unknown): void => print(`${error.message} (onError failed: ${describeThrown(thrown)})`);
    reporting = true;
    try {
      Promise.resolve(onError(error)).catch(fallBack);
    } catch (thrown) {
      fallBack(thrown);
    } finally {
      reporting = false;
    }
  };
}

/** The message of a thrown value, even of one that throws when it is read. */
export function describeThrown(thrown: unknown): string {
  try {
    return `${messageOf(thrown)}`;
  } catch {
    return "A value was thrown that cannot be shown.";
  }
}

/** Words a number of events, as in "1 event" and "2 events". */
export function countEvents(count: number): string {
  return `${count} ${count === 1 ? "event" : "events"}`;
}

// The console ignores a closed standard error, where the stream itself would raise an uncaught exception.
function print(message: string): void {
  console.error("audit-record: %s", printable(message));
}
