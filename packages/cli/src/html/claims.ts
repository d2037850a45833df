import type { Report } from "@audit-record/chain";
import { count } from "../verify/words.js";
import { html, type Markup } from "./markup.js";

/** How the check was run, as far as that changes what it proves. */
export interface Circumstances {
  /** Whether the trail was held to a checkpoint, and to a head. */
  checkpoint: boolean;
  head: boolean;
  /** Whether the input was declared to be a later part of a chain. */
  after: boolean;
  /** Whether separate chains were accepted, so that one alone may be what is left of several. */
  allowSegments: boolean;
}

/** What is and is not proven, side by side. */
export function claimsSection(report: Report, circumstances: Circumstances): Markup {
  const list = (items: string[]): Markup => html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
  return html`<section class="columns"><div id="proven"><h3>What this proves</h3>${list(proven(report, circumstances))}</div>
<div id="not-proven"><h3>What this does not prove</h3>${list(notProven(report, circumstances))}</div></section>`;
}

/** Whether a segment could be missing or planted unseen. A head says nothing of any segment but its own. */
export function segmentsAreLoose({ records, anchored }: Report, { allowSegments, head }: Circumstances): boolean {
  return allowSegments && (head || anchored < records);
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

function notProven(report: Report, circumstances: Circumstances): string[] {
  const { checkpoint, after } = circumstances;
  const { consistent, conforming, records, anchored, counts } = report;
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
    segmentsAreLoose(report, circumstances)
      ? `That no whole segment was removed or planted${checkpoint ? " after the records that the checkpoint covers" : ""}: nothing in the records ties segments together.`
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
