import { AuditRecordError, type Finding } from "@audit-record/core";
import { finding, parseObject, quote } from "@audit-record/core/internal";
import { type Algorithm, algorithmNamed, DEFAULT_ALGORITHM, isBrokenAlgorithm } from "./algorithms.js";
import type { Manifest } from "./generated/manifest.js";
import { validateManifest } from "./generated/validate-manifest.js";

/** The name of the canonical form that this library writes. */
export const CANONICAL_FORM_VERSION = "audit-record-contract/1";

const CANONICAL_FORM_NAMES = [CANONICAL_FORM_VERSION, "gif-audit/2"];
const ABSOLUTE_URI = /^[a-z][a-z0-9+.-]*:\S/i;
// A bare path is one word with a directory or a file extension. Any other word, such as "trust-us", is prose.
const BARE_PATH = /^(?=\S+$).*(?:[/\\]|\.\w)/;

/** What {@link checkManifest} found. */
export interface ManifestCheck {
  /** No finding is an error. */
  ok: boolean;
  /** The four declared fields, or `null` if the manifest is invalid. */
  manifest: Manifest | null;
  /** The hash to verify with: the declared one, or SHA-256 if the manifest is invalid. */
  algorithm: Algorithm;
  findings: Finding[];
}

/**
 * Checks the JSON text of an attestation manifest (§2.7). It fetches nothing.
 *
 * @throws `unknown-algorithm` or `unknown-canonical-form` if a valid manifest names one that cannot be checked here.
 * @example
 * ```ts
 * const { ok, algorithm, findings } = checkManifest(await readFile("manifest.json", "utf8"));
 * ```
 */
export function checkManifest(text: string): ManifestCheck {
  const parsed = parseObject(text);
  if (!parsed.ok)
    return invalid([finding("invalid-manifest", `The manifest cannot be read. ${parsed.finding.message}`)]);
  if (!validateManifest(parsed.value)) return invalid([describeMissingFields()]);

  const { storage_mechanism, chain_algorithm, canonical_form_version, verification_procedure_ref } =
    parsed.value as unknown as Manifest;
  const findings = checkReference(verification_procedure_ref);
  if (isBrokenAlgorithm(chain_algorithm)) {
    const message = `chain_algorithm is ${quote(chain_algorithm)}, which has practical collisions and is not allowed.`;
    findings.unshift(finding("invalid-manifest", message, ["chain_algorithm"]));
  }
  if (findings.some(({ severity }) => severity === "error")) return invalid(findings);

  if (!CANONICAL_FORM_NAMES.includes(canonical_form_version)) {
    const message = `Cannot check the canonical form ${quote(canonical_form_version)}. Known: ${CANONICAL_FORM_NAMES.join(", ")}.`;
    throw new AuditRecordError("unknown-canonical-form", message);
  }
  const manifest = { storage_mechanism, chain_algorithm, canonical_form_version, verification_procedure_ref };
  return { ok: true, manifest, algorithm: algorithmNamed(chain_algorithm), findings };
}

/** Whether a store of this library wrote the manifest. One that has since been damaged still counts, if it shows that. */
export function isOwnManifest(text: string | undefined): boolean {
  const parsed = parseObject(text ?? "{}");
  if (!parsed.ok) return false;
  const { storage_mechanism: mechanism, store_format: format } = parsed.value;
  return (
    (typeof mechanism === "string" && mechanism.startsWith("audit-record ")) ||
    (typeof format === "string" && /^audit-record-(?:directory|postgres)\//.test(format))
  );
}

function describeMissingFields(): Finding {
  const fields = (validateManifest.errors ?? []).map(
    (error) => error.instancePath.split("/")[1] ?? String(error.params.missingProperty),
  );
  const message = `The manifest must declare ${[...new Set(fields)].join(", ")} as text that is not blank.`;
  return finding("invalid-manifest", message, fields.slice(0, 1));
}

function checkReference(reference: string): Finding[] {
  if (ABSOLUTE_URI.test(reference)) return [];
  const path = ["verification_procedure_ref"];
  const said = `verification_procedure_ref is ${quote(reference)}`;
  return BARE_PATH.test(reference)
    ? [finding("unresolvable-ref", `${said}, a path that an outsider cannot resolve. An absolute URI would do.`, path)]
    : [finding("invalid-manifest", `${said}, but must point to a verifier with an absolute URI.`, path)];
}

function invalid(findings: Finding[]): ManifestCheck {
  return { ok: false, manifest: null, algorithm: DEFAULT_ALGORITHM, findings };
}
