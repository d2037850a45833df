// The wording of calls and sessions that the tables and the page share.
import { type Call, lacksResult } from "./calls.js";

/** The tool or prompt that was called, or the resource that was read. */
export function targetOf({ tool_name, sources }: Call): string | null {
  return tool_name ?? (sources.length > 0 ? sources.join(", ") : null);
}

/** How the call ended, in a word or two. */
export function endingOf(call: Call): string {
  if (!lacksResult(call)) return call.result ?? "not run";
  return call.outcome === "deferred" ? "undecided" : "no result";
}

/** What a gate said of the call, or null if it said nothing. */
export function gateNoteOf({ held, held_ms, approver, outcome, flagged, drift, reason }: Call): string | null {
  const notes = [
    held && (held_ms === null ? "held" : `held ${formatDuration(held_ms)}`),
    approver !== null && `${outcome === "allowed" ? "approved" : "decided"} by ${approver}`,
    flagged && "flagged",
    reason,
    drift !== null && `drift ${drift}`,
  ];
  return notes.filter(Boolean).join(", ") || null;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}
