export type { TrustRoot } from "./attestation/trust-root.js";
export type { AttestationPolicy, Decision, Policy, Rule } from "./policy/policy.js";
export { type Call, decideByRules, type RuleDecision } from "./policy/rules.js";
