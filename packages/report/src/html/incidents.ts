import { grouped } from "../words.js";
import type { CallSummary, Listing } from "./call-summary.js";
import { type Content, html, listTable, type Markup, recordText } from "./markup.js";
import { totalOf } from "./outcomes.js";

const CALL = ["Time (UTC)", "Principal", "Server", "Tool"];
const SESSION = ["Last seen", "Principal", "Server", "Session", "Calls"];
const MESSAGE = ["Time (UTC)", "Principal", "Server", "Outcome", "Reason"];
const CHANGE = ["Time (UTC)", "Server", "Tool", "Change", "Decision", "Decided by"];

/** The figures of what the agents did, which stand beside those of the verification. */
export function incidentFigures(calls: CallSummary): Markup {
  const figure = (name: string, amount: number, alerts = true): Markup =>
    html`<div${alerts && amount > 0 && html` class="alert"`}><dt>${name}</dt><dd>${grouped(amount)}</dd></div>`;
  return html`<dl class="figures" id="call-figures">${[
    figure("Calls", totalOf(calls.outcomes), false),
    // A trail with no results cannot show that nothing failed.
    calls.hasResults || calls.failedCalls.total > 0
      ? figure("Failed calls", calls.failedCalls.total)
      : html`<div><dt>Failed calls</dt><dd>not recorded</dd></div>`,
    figure("Refused calls", calls.outcomes.denied),
    figure("Sessions", calls.sessions, false),
    figure("Crashed sessions", calls.crashedSessions.total),
    figure("Unclosed sessions", calls.unclosedSessions.total),
    calls.toolChanges.total > 0 && figure("Records of changed or unpinned tools", calls.toolChanges.total),
  ]}</dl>`;
}

/** The calls and sessions that went wrong, and what a gate decided. A trail with none has no such section. */
export function incidentsSection(calls: CallSummary): Content {
  const parts = [
    part("failed-calls", "Failed calls", calls.failedCalls, [...CALL, "Ended"]),
    calls.hasResults &&
      part(
        "no-result",
        "Calls with no result",
        calls.callsWithoutResult,
        CALL,
        "Each may have run, or may still be running.",
      ),
    part("crashed-sessions", "Crashed sessions", calls.crashedSessions, [...SESSION, "Ended"]),
    part(
      "unclosed-sessions",
      "Unclosed sessions",
      calls.unclosedSessions,
      SESSION,
      "Each is still running, or its recorder was killed.",
    ),
    part("gated-calls", "Refused, held and flagged calls", calls.gatedCalls, [...CALL, "Outcome", "Details"]),
    part("refused-messages", "Other messages that a gate objected to", calls.refusedMessages, MESSAGE),
    part("tool-changes", "Changed or unpinned tools", calls.toolChanges, CHANGE),
  ].filter(Boolean);
  const caveat =
    calls.overflowed && " Too many calls or sessions were open at once, so some that did end may be counted as open.";
  return (
    parts.length > 0 &&
    html`<section id="incidents"><h2>What needs attention</h2>
<p class="aside">This is what the records say happened. It has no bearing on whether the trail is intact.${caveat}</p>${parts}</section>`
  );
}

function part(id: string, heading: string, { total, rows }: Listing, columns: string[], meaning?: string): Content {
  if (total === 0) return false;
  const listed = rows.map(({ record, cells }) => ({
    cells: [grouped(record), ...cells.map((cell) => recordText(cell, 100))],
  }));
  const notes = [meaning, total > rows.length && `Only the last ${rows.length} are listed.`].filter(Boolean).join(" ");
  return html`<div id="${id}"><h3>${heading}: ${grouped(total)}</h3>${notes && html`<p class="aside">${notes}</p>`}${listTable(["Record", ...columns], listed)}</div>`;
}
