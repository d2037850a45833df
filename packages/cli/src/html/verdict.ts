import type { Report } from "@audit-record/chain";
import { breaksChain } from "../verify/breaks-chain.js";
import { grouped } from "../verify/words.js";
import { type Circumstances, segmentsAreLoose } from "./claims.js";
import { EXPLANATIONS } from "./explanations.js";
import { html, type Markup, minuteOf } from "./markup.js";
import type { Summary } from "./summary.js";

/** The verdict in plain words, and the main figures. */
export function verdictSection(report: Report, summary: Summary, circumstances: Circumstances): Markup {
  const [headline, explanation] = verdictOf(report, circumstances);
  const tone = report.ok ? "pass" : report.consistent ? "flawed" : "fail";
  return html`<section id="verdict" class="${tone}"><h2>${headline}</h2><p>${[explanation, ...reservations(report, circumstances)].join(" ")}</p></section>
${figures(report, summary)}`;
}

function verdictOf(report: Report, circumstances: Circumstances): [headline: string, explanation: string] {
  const { ok, consistent, conforming, records, anchored, findings } = report;
  if (!consistent) {
    const breaks = findings.filter(breaksChain);
    const causes = [...new Set(breaks.map(({ code }) => `${EXPLANATIONS[code][0]}.`))].slice(0, 3).join(" ");
    const first = breaks.find(({ record }) => record !== undefined)?.record;
    const where = first === undefined ? "" : ` The first break is at record ${grouped(first)}.`;
    return [
      "Failed: this trail cannot be relied on as it stands",
      `${causes}${where} The findings below give the details.`,
    ];
  }
  if (!ok) {
    return conforming
      ? [
          "Failed: the chain is unbroken, but there are warnings",
          "This check was told to fail on warnings. They are listed below.",
        ]
      : [
          "Failed: the chain is unbroken, but breaks the format's rules",
          "The records fit together, but some of what they or the manifest say is invalid or unknown. The findings below give the details.",
        ];
  }
  if (records === 0)
    return ["Passed, but the trail is empty", "This check was told to accept a trail with no records."];
  if (anchored === records && (circumstances.after || segmentsAreLoose(report, circumstances))) {
    return [
      "Passed: these records are intact, but may not be the whole trail",
      "Every record here matches evidence that was made earlier and supplied for this check.",
    ];
  }
  if (anchored === records) {
    return [
      "Passed: the trail is intact",
      "Every record matches evidence that was made earlier and supplied for this check. None was changed, removed or reordered since.",
    ];
  }
  if (anchored > 0) {
    return [
      "Passed: the trail is intact as far as it is anchored",
      `Evidence made earlier vouches for ${grouped(anchored)} of the ${grouped(records)} records. The rest fit together, but nothing outside the trail vouches for them.`,
    ];
  }
  return [
    "Passed: the chain is unbroken, but not anchored",
    "The records fit together. Nothing outside the trail vouches for them, so a trail that was cut short or rewritten whole would pass too.",
  ];
}

/** What a reader who stops at the verdict must not miss. */
function reservations(report: Report, circumstances: Circumstances): string[] {
  const { ok, consistent, conforming, segments, counts } = report;
  if (!consistent) return [];
  const loose =
    segments > 1
      ? `The trail is in ${grouped(segments)} separate segments, which nothing ties together.`
      : "This check was told to accept separate segments, so others may be missing.";
  return [
    segmentsAreLoose(report, circumstances) ? loose : [],
    circumstances.after ? "The records before this part of the trail were not checked." : [],
    ok && !conforming ? "It breaks some of the format's rules, which this check was told to let pass." : [],
    counts["recorded-gap"] ? "The recorder says that it lost some events." : [],
  ].flat();
}

function figures({ records, segments, anchored, findings, counts }: Report, { timeline }: Summary): Markup {
  const totalOf = (wanted: string): number => {
    const codes = new Set(findings.filter(({ severity }) => severity === wanted).map(({ code }) => code));
    return [...codes].reduce((sum, code) => sum + (counts[code] ?? 0), 0);
  };
  const values = {
    Records: grouped(records),
    Anchored: grouped(anchored),
    Segments: grouped(segments),
    Errors: grouped(totalOf("error")),
    Warnings: grouped(totalOf("warning")),
    "Period (UTC)":
      timeline.first <= timeline.last ? `${minuteOf(timeline.first)} to ${minuteOf(timeline.last)}` : "none",
  };
  return html`<dl class="figures">${Object.entries(values).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}
