// Generated from registry/extensions by "npm run generate". Do not edit.
import { admissionControl as $admission_control } from "@audit-record/ext-admission-control";
import { callEvidence as $call_evidence } from "@audit-record/ext-call-evidence";
import { callerGovernance as $caller_governance } from "@audit-record/ext-caller-governance";
import { runtimeSecurity as $runtime_security } from "@audit-record/ext-runtime-security";

/**
 * Every registered extension, in order of type id.
 *
 * @example
 * ```ts
 * const report = await verifyChain(lines, { extensions: allExtensions });
 * ```
 */
export const allExtensions: readonly (typeof $admission_control | typeof $call_evidence | typeof $caller_governance | typeof $runtime_security)[] = [
  $admission_control,
  $call_evidence,
  $caller_governance,
  $runtime_security,
];
