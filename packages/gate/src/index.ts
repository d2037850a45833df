export { type Admission, decideAdmission } from "./attestation/admission.js";
export {
  type AdmissionReason,
  type AttestationDemand,
  type AttestationVerdict,
  checkAttestation,
} from "./attestation/check.js";
export { type ObtainedAttestation, obtainAttestation } from "./attestation/obtain.js";
export { loadTrustRoot, type TrustRoot } from "./attestation/trust-root.js";
export { loadPolicy } from "./policy/load.js";
export type { AttestationPolicy, Decision, Policy, Rule } from "./policy/policy.js";
export { type Call, decideByRules, type RuleDecision } from "./policy/rules.js";
