import { count } from "@audit-record/report/internal";
import type { Progress } from "@audit-record/trail";
import type { Invocation } from "../io.js";

const REDRAW_MS = 100;
const CLEAR_LINE = "\r\u001b[K";

/** A line of progress on standard error, if that is a terminal. */
export function showProgress(io: Invocation): { update(progress: Progress): void; clear(): void } | undefined {
  if (!io.stderr.isTTY) return undefined;
  let drawnAt: number | undefined;
  return {
    update({ records, bytes, totalBytes }: Progress): void {
      if (drawnAt !== undefined && performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      const share = totalBytes === undefined ? "" : ` (${Math.floor((100 * bytes) / totalBytes)}%)`;
      io.stderr.write(`${CLEAR_LINE}Verifying: ${count(records, "record")}${share}`);
    },
    clear(): void {
      if (drawnAt !== undefined) io.stderr.write(CLEAR_LINE);
    },
  };
}
