import { count, grouped } from "../words.js";
import { html, type Markup } from "./markup.js";
import { OUTCOME_NAMES, type OutcomeCounts, totalOf } from "./outcomes.js";
import type { Summary } from "./summary.js";

const PLOT = { left: 64, top: 10, width: 832, height: 120 };
const MAX_BAR_WIDTH = 56;
const LABEL_WIDTH = 170;

/** Records over time, as bars stacked by outcome. */
export function activitySection({ timeline, outcomes, untimed }: Summary): Markup {
  const { unit, periods } = timeline.periods();
  const leftOut = untimed > 0 && ` Not shown, for want of a readable time: ${count(untimed, "record")}.`;
  if (periods.length === 0)
    return html`<section id="activity"><h2>Activity over time</h2><p>Nothing to show.${leftOut}</p></section>`;

  const ceiling = roundUp(Math.max(...periods.map((period) => totalOf(period.outcomes))));
  const step = PLOT.width / periods.length;
  const width = Math.min(MAX_BAR_WIDTH, step * 0.82);
  const bottom = PLOT.top + PLOT.height;
  const labelEvery = Math.ceil(LABEL_WIDTH / step);

  const grid = [0, ceiling / 2, ceiling].map((amount) => {
    const y = bottom - (PLOT.height * amount) / ceiling;
    return html`<path class="grid" d="M${PLOT.left} ${y}h${PLOT.width}"/><text x="${PLOT.left - 8}" y="${y + 4}" text-anchor="end">${grouped(amount)}</text>`;
  });
  const bars = periods.map(({ label, outcomes }, index) => {
    const middle = PLOT.left + (index + 0.5) * step;
    const labelled = index % labelEvery === 0 && middle < PLOT.left + PLOT.width - 60;
    const tick =
      labelled &&
      html`<path class="tick" d="M${middle} ${bottom}v5"/><text x="${middle}" y="${bottom + 18}" text-anchor="middle">${label}</text>`;
    return html`<g class="bar"><title>${label}: ${count(totalOf(outcomes), "record")}</title>${stack(outcomes, middle - width / 2, width, ceiling)}</g>${tick}`;
  });
  const legend = OUTCOME_NAMES.filter((name) => outcomes[name] > 0).map(
    (name) => html`<li><span class="key ${name}"></span>${name}</li>`,
  );

  return html`<section id="activity"><h2>Activity over time</h2>
<p class="aside">Records per ${unit}, in UTC, by the times that the records themselves state.${leftOut}</p>
<svg viewBox="0 0 900 154" role="img" aria-label="Bar chart of records per ${unit}">${grid}${bars}</svg>
<ul class="legend">${legend}</ul></section>`;
}

function stack(outcomes: OutcomeCounts, x: number, width: number, ceiling: number): Markup[] {
  let y = PLOT.top + PLOT.height;
  return OUTCOME_NAMES.filter((name) => outcomes[name] > 0).map((name) => {
    // One refusal among thousands must still show.
    const height = Math.max(1, (PLOT.height * outcomes[name]) / ceiling);
    y -= height;
    return html`<rect class="${name}" x="${x}" y="${y}" width="${width}" height="${height}"/>`;
  });
}

/** A round number at or above the amount, whose half is whole. */
function roundUp(amount: number): number {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(amount / 4)));
  return Math.ceil(amount / step) * step;
}
