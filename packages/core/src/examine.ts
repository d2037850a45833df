import { CORE_FIELDS, canonicalForm, findMissingFields } from "./canonical.js";
import { decodeJson } from "./decode-json.js";
import { type Finding, finding } from "./findings.js";
import type { JsonObject } from "./parse.js";
import { describePath } from "./printable.js";
import type { Rules } from "./rules.js";
import { validateCore } from "./validate-core.js";
import { validateExtensions } from "./validate-extensions.js";

/** What is wrong with a record. One that has no canonical form gets only the finding that says why. */
export type Examined =
  | {
      canonical: string;
      /** The record with its protected strings normalised. */
      normalized: JsonObject;
      findings: Finding[];
    }
  | { canonical: undefined; findings: [Finding] };

/** Applies every rule about one parsed record, except those about its hash and link. */
export function examineRecord(stored: JsonObject, rules: Rules): Examined {
  const incomplete = findMissingFields(stored, CORE_FIELDS);
  if (incomplete !== undefined) return { canonical: undefined, findings: [incomplete] };
  const form = canonicalForm(stored);
  if (!form.ok) return { canonical: undefined, findings: [form.finding] };

  const normalized = form.changed.length === 0 ? stored : { ...stored, ...decodeJson<JsonObject>(form.canonical) };
  const findings = validateCore(stored, normalized).concat(validateExtensions(stored, normalized, rules));
  for (const path of form.changed) {
    const message = `${describePath(path)} is stored with outer spaces or not in Unicode NFC. The hash covers the normalised text, so it would not show an edit of that kind.`;
    findings.push(finding("not-normalized", message, path));
  }
  for (const field of Object.keys(stored)) {
    if (field === "anchor_witness" || CORE_FIELDS.includes(field)) continue;
    const message = `${describePath([field])} is not part of the contract. No hash covers it, so anyone could have changed it.`;
    findings.push(finding("unprotected-field", message, [field]));
  }
  return { canonical: form.canonical, normalized, findings };
}
