import { count, grouped } from "../words.js";
import { type Content, html, type Markup, recordText } from "./markup.js";
import { noOutcomes, OUTCOME_NAMES, OUTCOMES, type OutcomeCounts, totalOf } from "./outcomes.js";
import type { Summary } from "./summary.js";
import type { Tally } from "./tally.js";

const ROWS = 15;
const SHOWN_IF_ANY = ["failed", "other"];

/** Calls by principal, tool, server, outcome and ending, and records by event type. */
export function countsSection({ calls, eventTypes }: Summary): Markup {
  const { principals, tools, servers, endings, outcomes } = calls;
  const most = Math.max(...Object.values(outcomes));
  const outcomeRows = OUTCOME_NAMES.filter((name) => !SHOWN_IF_ANY.includes(name) || outcomes[name] > 0).map((name) =>
    row(
      html`${name} <span class="aside">(${OUTCOMES[name]})</span>`,
      { ...noOutcomes(), [name]: outcomes[name] },
      most,
    ),
  );
  return html`<section id="counts"><h2>Who did what</h2><div class="columns">
${tallyTable("by-principal", "Principal (who acted)", principals)}
${tallyTable("by-tool", "Tool, prompt or resource", tools)}
${tallyTable("by-server", "Server", servers)}
${table("by-outcome", ["Outcome", "Calls"], outcomeRows)}
${tallyTable("by-ending", "How the call ended", endings)}
${tallyTable("by-event-type", "Kind of record", eventTypes, "Records")}
</div></section>`;
}

function tallyTable(id: string, heading: string, tally: Tally, unit = "Calls"): Markup {
  const top = tally.top(ROWS);
  const totals = top.map(({ outcomes }) => totalOf(outcomes));
  const rows = top.map(({ label, outcomes }) => row(recordText(label, 100), outcomes, totals[0] ?? 0));
  const rest = tally.total - totals.reduce((sum, total) => sum + total, 0);
  if (rest > 0) {
    const others = tally.shortfall > 0 ? "all others" : count(tally.size - top.length, "other");
    rows.push(html`<tr><td><i>${others}</i></td><td class="number">${grouped(rest)}</td><td></td></tr>`);
  }
  const caveat =
    tally.shortfall > 0 &&
    html`<p class="aside">There are more than ${grouped(tally.capacity)} different values, so a count may be too low by up to ${grouped(tally.shortfall)}.</p>`;
  return table(id, [heading, unit], rows, caveat);
}

function table(id: string, [heading, unit]: [string, string], rows: Markup[], caveat?: Content): Markup {
  return html`<div id="${id}"><table class="tally"><thead><tr><th>${heading}</th><th class="number">${unit}</th><td></td></tr></thead><tbody>${rows}</tbody></table>${caveat}</div>`;
}

function row(label: Markup, outcomes: OutcomeCounts, most: number): Markup {
  let end = 0;
  const parts = OUTCOME_NAMES.filter((name) => outcomes[name] > 0).map((name) => {
    const width = Math.max(1, (96 * outcomes[name]) / most);
    end += width;
    return html`<rect class="${name}" x="${end - width}" width="${width}" height="10"><title>${grouped(outcomes[name])} ${name}</title></rect>`;
  });
  return html`<tr><td>${label}</td><td class="number">${grouped(totalOf(outcomes))}</td><td><svg viewBox="0 0 100 10" aria-hidden="true">${parts}</svg></td></tr>`;
}
