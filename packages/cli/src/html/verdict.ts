import type { Report } from "@audit-record/chain";
import { breaksChain } from "../verify/breaks-chain.js";
import { count } from "../verify/words.js";
import { EXPLANATIONS } from "./explanations.js";
import { digits, html, type Markup } from "./markup.js";
import type { Summary } from "./summary.js";

/** How the check was run, as far as that changes what it proves. */
export interface Circumstances {
  /** Whether the trail was held to a checkpoint, and to a head. */
  checkpoint: boolean;
  head: boolean;
  /** Whether the input was declared to be a later part of a chain. */
  after: boolean;
}

/** The verdict in plain words, the main figures, and what is and is not proven. */
export function verdictSections(report: Report, summary: Summary, circumstances: Circumstances): Markup {
  const [headline, explanation] = verdictOf(report);
  const tone = report.ok ? "pass" : report.consistent ? "flawed" : "fail";
  const list = (items: string[]): Markup => html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
  return html`<section id="verdict" class="${tone}"><h2>${headline}</h2><p>${[explanation, ...reservations(report)].join(" ")}</p></section>
${figures(report, summary)}
<section class="columns"><div id="proven"><h3>What this proves</h3>${list(proven(report, circumstances))}</div>
<div id="not-proven"><h3>What this does not prove</h3>${list(notProven(report, circumstances))}</div></section>`;
}

function verdictOf(report: Report): [headline: string, explanation: string] {
  const { ok, consistent, conforming, records, anchored, findings } = report;
  if (!consistent) {
    const breaks = findings.filter(breaksChain);
    const causes = [...new Set(breaks.map(({ code }) => `${EXPLANATIONS[code][0]}.`))].slice(0, 3).join(" ");
    const first = breaks.find(({ record }) => record !== undefined)?.record;
    const where = first === undefined ? "" : ` The first break is at record ${digits(first)}.`;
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
  if (anchored === records) {
    return [
      "Passed: the trail is intact",
      "Every record matches evidence that was made earlier and supplied for this check. None was changed, removed or reordered since.",
    ];
  }
  if (anchored > 0) {
    return [
      "Passed: the trail is intact as far as it is anchored",
      `Evidence made earlier vouches for ${digits(anchored)} of the ${digits(records)} records. The rest fit together, but nothing outside the trail vouches for them.`,
    ];
  }
  return [
    "Passed: the chain is unbroken, but not anchored",
    "The records fit together. Nothing outside the trail vouches for them, so a trail that was cut short or rewritten whole would pass too.",
  ];
}

/** What a reader who stops at the verdict must not miss. */
function reservations({ ok, consistent, conforming, records, anchored, segments, counts }: Report): string[] {
  if (!consistent) return [];
  return [
    segments > 1 && anchored < records
      ? `The trail is in ${digits(segments)} separate segments, which nothing ties together.`
      : [],
    ok && !conforming ? "It breaks some of the format's rules, which this check was told to let pass." : [],
    counts["recorded-gap"] ? "The recorder says that it lost some events." : [],
  ].flat();
}

function proven(
  { consistent, conforming, records, anchored, segments }: Report,
  { checkpoint, head }: Circumstances,
): string[] {
  if (!consistent)
    return ["Nothing about the trail as a whole. The counts and times on this page are only what the records now say."];
  if (records === 0) return ["The input holds no records."];
  const evidence = [
    checkpoint ? "a checkpoint was signed with the given key" : [],
    head ? "the given fingerprint was noted" : [],
  ].flat();
  return [
    `Every record matches its fingerprint, and follows the one before it${segments > 1 ? " in its segment" : ""}.`,
    anchored > 0
      ? `${count(anchored, "record")} ${anchored === 1 ? "is" : "are"} unchanged, and in the same order, since ${evidence.join(" or ")}.`
      : [],
    conforming ? "Every record has the required fields, with valid values." : [],
  ].flat();
}

function notProven(report: Report, { checkpoint, after }: Circumstances): string[] {
  const { consistent, conforming, records, anchored, segments, counts } = report;
  const always = "That everything that happened was recorded, or that what was recorded is true.";
  if (!consistent)
    return ["That anyone meant harm: a faulty program or an incomplete copy gives the same findings.", always];
  const loose =
    anchored === 0
      ? "the trail was"
      : `the other ${count(records - anchored, "record")} ${records - anchored === 1 ? "was" : "were"}`;
  return [
    anchored < records ? `That ${loose} not rewritten by someone who can write to its storage.` : [],
    "That no newer records were cut off the end.",
    after ? "Anything about the records before this part of the trail." : [],
    segments > 1 && anchored < records
      ? `That no whole segment was removed or planted${anchored > 0 ? " outside the anchored part" : ""}: nothing ties the ${digits(segments)} segments together.`
      : [],
    conforming ? [] : "That the records follow the format's rules: some do not, as the findings show.",
    counts["unprotected-field"] || counts["not-normalized"]
      ? "That what the fingerprints leave out is unchanged: the findings say what that is."
      : [],
    always,
    checkpoint && anchored > 0
      ? "That the key belongs to the trail's keeper, or that its holder did not sign a rewrite: get the key and checkpoints from a source that you trust."
      : [],
  ].flat();
}

function figures({ records, segments, anchored, findings, counts }: Report, { timeline }: Summary): Markup {
  const totalOf = (wanted: string): number => {
    const codes = new Set(findings.filter(({ severity }) => severity === wanted).map(({ code }) => code));
    return [...codes].reduce((sum, code) => sum + (counts[code] ?? 0), 0);
  };
  const minute = (time: number): string => new Date(time).toISOString().slice(0, 16).replace("T", " ");
  const values = {
    Records: digits(records),
    Anchored: digits(anchored),
    Segments: digits(segments),
    Errors: digits(totalOf("error")),
    Warnings: digits(totalOf("warning")),
    "Period (UTC)": timeline.first <= timeline.last ? `${minute(timeline.first)} to ${minute(timeline.last)}` : "none",
  };
  return html`<dl class="figures">${Object.entries(values).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}
