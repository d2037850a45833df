import { count, grouped } from "../words.js";
import { html, type Markup, picture } from "./markup.js";
import { OUTCOME_NAMES, type OutcomeCounts, totalOf } from "./outcomes.js";
import type { Summary } from "./summary.js";

const PLOT = { top: 10, width: 840, height: 120 };
const MAX_BAR_WIDTH = 56;
const LABEL_WIDTH = 170;

/** Calls over time, as bars stacked by outcome. */
export function activitySection({ calls }: Summary): Markup {
  const { timeline, outcomes, untimed } = calls;
  const { unit, periods } = timeline.periods();
  const leftOut = untimed > 0 && ` Not shown, for want of a readable time: ${count(untimed, "call")}.`;
  if (periods.length === 0)
    return html`<section id="activity"><h2>Activity over time</h2><p>There are no calls to show.${leftOut}</p></section>`;

  const ceiling = roundUp(Math.max(...periods.map((period) => totalOf(period.outcomes))));
  const step = PLOT.width / periods.length;
  const width = Math.min(MAX_BAR_WIDTH, step * 0.82);
  const bottom = PLOT.top + PLOT.height;
  const labelEvery = Math.ceil(LABEL_WIDTH / step);

  const grid = [0, ceiling / 2, ceiling].map((amount) => ({ amount, y: bottom - (PLOT.height * amount) / ceiling }));
  const ticks = periods
    .map(({ label }, index) => ({ label, x: (index + 0.5) * step }))
    .filter(({ x }, index) => index % labelEvery === 0 && x < PLOT.width - 60);
  const shapes = [
    grid.map(({ y }) => html`<path class="grid" d="M0 ${y}h${PLOT.width}"/>`),
    periods.map(
      ({ label, outcomes }, index) =>
        html`<g class="bar"><title>${label}: ${count(totalOf(outcomes), "call")}</title>${stack(outcomes, (index + 0.5) * step - width / 2, width, ceiling)}</g>`,
    ),
  ];
  const labels = [
    grid.map(({ amount, y }) => html`<text x="-8" y="${y + 4}" text-anchor="end">${grouped(amount)}</text>`),
    ticks.map(({ label, x }, index) => {
      const place = (100 * x) / PLOT.width;
      // A narrow screen has room for every third label, and none near its edge.
      const minor = index % 3 !== 0 || place > 80;
      return html`<g${minor && html` class="minor"`}><line class="tick" x1="${place}%" x2="${place}%" y1="${bottom}" y2="${bottom + 5}"/><text x="${place}%" y="${bottom + 18}" text-anchor="middle">${label}</text></g>`;
    }),
  ];
  const legend = OUTCOME_NAMES.filter((name) => outcomes[name] > 0).map(
    (name) => html`<li><span class="key ${name}"></span>${name}</li>`,
  );

  return html`<section id="activity"><h2>Activity over time</h2>
<p class="aside">Calls per ${unit}, in UTC, by the times that the records themselves state.${leftOut}</p>
<div class="plot">${picture(`Bar chart of calls per ${unit}`, [PLOT.width, 154], shapes, labels)}</div>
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
