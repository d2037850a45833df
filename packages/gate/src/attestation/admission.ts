import { encodeWordSet } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import type { AdmissionControl } from "@audit-record/ext-admission-control";
import type { AttestationPolicy } from "../policy/policy.js";
import { type AdmissionReason, checkAttestation } from "./check.js";
import type { ObtainedAttestation } from "./obtain.js";

/** Whether a server, and perhaps one of its tools, may be used. */
export type Admission = (
  | { readonly admitted: true }
  | { readonly admitted: false; readonly reason: AdmissionReason; readonly detail: string }
) & {
  /** The `admission-control` data to record. It holds nothing from a document whose signature did not verify. */
  readonly data: AdmissionControl;
};

/**
 * Judges a server by its attestation, and a tool by the policy's list. Call it for each call, since keys expire. The
 * signature of a document is verified only once.
 *
 * @param subject - The operator's name for the server, the tool if one is being called, and the time if not the present.
 * @example
 * ```ts
 * const { admitted, data } = decideAdmission(policy.attestation, obtained, { server: "files", tool: "read_file" });
 * ```
 */
export function decideAdmission(
  { trustRoot, requiredClearance, tools }: AttestationPolicy,
  { document, uri, origin, problem }: ObtainedAttestation,
  subject: { readonly server: string; readonly tool?: string | undefined; readonly now?: Date | undefined },
): Admission {
  const { server, tool, now } = subject;
  const verdict = checkAttestation(document, { trustRoot, requiredClearance, origin, now });

  const data: AdmissionControl = { server_id: server, clearance_decision: "denied" };
  if (uri !== undefined) data.assertion_uri = uri;
  if (tool !== undefined) data.requested_tool = tool;
  if (verdict.signed !== undefined) {
    data.clearance_level = verdict.signed.clearance;
    data.trust_root_id = verdict.signed.signerKeyId;
    data.assertion_serial = verdict.signed.version;
  }
  const scope = tools && scopeOf(tools);
  if (scope !== undefined) data.tool_allowlist_scope = scope;

  if (!verdict.admitted) return { admitted: false, reason: verdict.reason, detail: problem ?? verdict.detail, data };
  if (tool !== undefined && tools !== undefined && !tools.includes(tool)) {
    const detail = `The tool ${quote(tool)} is not among the "tools" of the policy's attestation.`;
    return { admitted: false, reason: "tool_not_admitted", detail, data };
  }
  data.clearance_decision = "admitted";
  return { admitted: true, data };
}

/** The field cannot hold a name with a space, or a very long list. Part of the list would mislead, so it is left out. */
function scopeOf(tools: readonly string[]): string | undefined {
  try {
    return encodeWordSet(tools);
  } catch {
    return undefined;
  }
}
