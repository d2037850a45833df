import type { Finding } from "@audit-record/core";
import { printable, quote } from "@audit-record/core/internal";

/** "1 record", "12,345 records". */
export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** "12,345". By hand: `Intl` takes longer to start than a small trail to verify. */
export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** A finding in two lines that are safe for a terminal: where and what kind, then why. */
export function formatFinding({
  severity,
  code,
  kind,
  file,
  line,
  record,
  event_id,
  pointer,
  message,
}: Finding): string {
  const name = file === "-" ? "standard input" : file;
  const place = [
    name !== undefined && line !== undefined ? `${name}:${line}` : name,
    record !== undefined && `record ${record}`,
    event_id !== undefined && `event ${quote(event_id)}`,
    pointer && `field ${pointer}`,
  ].filter(Boolean);
  const heading = `${severity} ${code}${kind === undefined ? "" : ` (${kind})`}${place.length > 0 ? ` at ${place.join(", ")}` : ""}`;
  return `${printable(heading)}\n  ${printable(message)}\n`;
}
