import { checkManifest } from "@audit-record/chain";
import { CANONICAL_FORM_VERSION, DEFAULT_ALGORITHM } from "@audit-record/chain/internal";
import { AuditRecordError } from "@audit-record/core";
import { messageOf, parseObject, quote } from "@audit-record/core/internal";

const DEFAULT_VERIFIER_REF = "https://github.com/notboatanchor/audit-record-contract";

/** The values that one kind of store writes into its manifests. */
export interface StoreKind {
  /** With a slash and the version, this is the manifest's `store_format`. */
  format: string;
  version: number;
  /** The manifest's `storage_mechanism`. Readers recognise our stores by its first word, `audit-record`. */
  mechanism: string;
}

/** The text of a new store's manifest. */
export function createManifest(kind: StoreKind, verifierRef: string = DEFAULT_VERIFIER_REF): string {
  if (typeof verifierRef !== "string" || !/^[a-z][a-z0-9+.-]*:[^\s\p{C}]+$/iu.test(verifierRef)) {
    const message = `The verifier reference must be an absolute URI, such as ${DEFAULT_VERIFIER_REF}, but is ${quote(verifierRef)}.`;
    throw new AuditRecordError("invalid-option", message);
  }
  const manifest = {
    storage_mechanism: kind.mechanism,
    chain_algorithm: DEFAULT_ALGORITHM,
    canonical_form_version: CANONICAL_FORM_VERSION,
    verification_procedure_ref: verifierRef,
    store_format: `${kind.format}/${kind.version}`,
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

/**
 * Says whether a manifest is that of this kind of store.
 *
 * @throws `unknown-store-format` if it is, but in a version that this release does not know.
 */
export function checkFormat(manifest: string, kind: StoreKind, place: string): boolean {
  const parsed = parseObject(manifest);
  const format = parsed.ok ? parsed.value.store_format : undefined;
  if (typeof format !== "string" || !format.startsWith(`${kind.format}/`)) return false;
  if (format === `${kind.format}/${kind.version}`) return true;
  const message = `${place} has the format ${quote(format)}, and this release knows only version ${kind.version}. Upgrade audit-record.`;
  throw new AuditRecordError("unknown-store-format", message);
}

/** Throws unless the manifest describes the records that this release would append. */
export function checkAppendable(manifest: string, kind: StoreKind, place: string, verifierRef?: string): void {
  const refuse = (reason: string): never => {
    throw new AuditRecordError("incompatible-store", `Cannot append to ${place}. ${reason}`);
  };
  const isOurs = checkFormat(manifest, kind, place);
  let checked: ReturnType<typeof checkManifest>;
  try {
    checked = checkManifest(manifest);
  } catch (error) {
    checked = refuse(`Its manifest is not one that this release writes. ${messageOf(error)}`);
  }
  if (checked.manifest === null) refuse(`Its manifest is invalid. ${checked.findings[0]?.message}`);
  if (checked.algorithm !== DEFAULT_ALGORITHM) {
    refuse(`Its manifest names the algorithm ${checked.algorithm}, and the recorder writes ${DEFAULT_ALGORITHM}.`);
  }
  if (!isOurs) refuse(`Its manifest has no store_format ${kind.format}/${kind.version}, so something else wrote it.`);
  const stored = checked.manifest?.verification_procedure_ref;
  if (verifierRef !== undefined && verifierRef !== stored) {
    refuse(`Its manifest names the verifier ${quote(stored)}, and a manifest is never changed.`);
  }
}
