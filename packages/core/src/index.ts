export { canonicalize } from "./canonical.js";
export { AuditRecordError, type ErrorCode } from "./errors.js";
export type { AuditEvent, AuditRecordOf, Extension } from "./extension.js";
export type { Finding, FindingCode, Severity } from "./findings.js";
export type { ExtensionEntry } from "./generated/entry.js";
export type { AuditRecord, Outcome } from "./generated/record.js";
export { decodeStringSet, decodeWordSet, encodeStringSet, encodeWordSet } from "./sets.js";
