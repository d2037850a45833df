import { hash } from "node:crypto";
import type { Report } from "@audit-record/chain";
import { grouped } from "../verify/words.js";
import { activitySection } from "./activity.js";
import { chainSection } from "./chain-picture.js";
import { type Circumstances, claimsSection } from "./claims.js";
import { countsSection } from "./counts.js";
import { findingsSection } from "./findings.js";
import { type Content, html, Markup, minuteOf, recordText } from "./markup.js";
import { STYLE } from "./style.js";
import type { Summary } from "./summary.js";
import { verdictSection } from "./verdict.js";

/** What the page says about the run that made it. */
interface Run extends Circumstances {
  command: string;
  version: string;
}

const LISTED_FILES = 30;
const COMMAND_LENGTH = 20_000;
// Even if markup did get in, it could run nothing and load nothing.
const POLICY = `default-src 'none'; style-src 'sha256-${hash("sha256", STYLE, "base64")}'; base-uri 'none'; form-action 'none'`;

/** The whole report as one page, with no script and nothing to fetch. */
export function reportPage(report: Report, summary: Summary, run: Run): string {
  const findings = findingsSection(report, summary);
  const statistics = [activitySection(summary), countsSection(summary)];
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Audit trail report: ${report.ok ? "passed" : "failed"}</title>
<style>${new Markup(STYLE)}</style></head>
<body><header><h1>Audit trail report</h1>
<p class="aside">An audit trail lists what software agents did, or tried to do, one record for each event. This page says whether that list shows signs of having been altered.</p></header>
<main>${verdictSection(report, summary, run)}
${claimsSection(report, run)}
${chainSection(report, summary)}
${report.ok ? [statistics, findings] : [findings, statistics]}
${manifestSection(report)}
${reproduceSection(report, run)}</main>
<footer>Checked on ${minuteOf(Date.now())} UTC by audit-record ${run.version}, against the audit record contract of the Model Context Protocol (SEP-3004).</footer>
</body></html>
`.source;
}

function manifestSection({ manifest, counts }: Report): Markup {
  const absent = counts["invalid-manifest"]
    ? "The manifest given is not valid: see the findings."
    : "No manifest was given.";
  const body = manifest
    ? facts({
        "How changes are prevented": recordText(manifest.storage_mechanism, 2000),
        "Fingerprint algorithm": recordText(manifest.chain_algorithm, 200),
        "Record format": recordText(manifest.canonical_form_version, 200),
        "Where to find a verifier": recordText(manifest.verification_procedure_ref, 2000),
      })
    : html`<p>${absent}</p>`;
  return html`<section id="manifest"><h2>Manifest</h2>
<p class="aside">The keeper's own statement of how the trail is stored. This check cannot tell whether it is true.</p>${body}</section>`;
}

function reproduceSection({ files, head, algorithm }: Report, { command }: Run): Markup {
  const listed = files.slice(0, LISTED_FILES).map((file) => html`<div>${recordText(file, 300)}</div>`);
  const unlisted = files.length > LISTED_FILES && html`<i>and ${grouped(files.length - LISTED_FILES)} more</i>`;
  return html`<section id="reproduce"><h2>Check it yourself</h2>
<p class="aside">This page is not signed, and anyone could edit it. With the same input, this command gives the same verdict.</p>
<pre>${recordText(command, COMMAND_LENGTH)}</pre>
${facts({ "Read from": [listed, unlisted], [`Last fingerprint (${algorithm})`]: html`<code>${recordText(head, 200)}</code>` })}</section>`;
}

function facts(rows: Record<string, Content>): Markup {
  return html`<table class="facts">${Object.entries(rows).map(([name, value]) => html`<tr><th>${name}</th><td>${value}</td></tr>`)}</table>`;
}
