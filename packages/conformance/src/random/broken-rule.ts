import type { Finding, FindingCode } from "@audit-record/core";
import { decodeJson } from "@audit-record/core/internal";
import { hasType, type Model } from "../derive/model.js";
import { type Draft, type Json, tidy } from "../derive/seal.js";
import type { Request } from "../subject.js";

const BY_CODE: Partial<Record<FindingCode, string>> = {
  "incomplete-record": "REQ-1.1",
  "duplicate-event-id": "REQ-1.4",
  "outcome-conflict": "REQ-1.18",
  "broken-link": "REQ-4.1",
};
const BY_FORMAT: Record<string, string> = { digest: "REQ-1.15", "string-set": "REQ-1.16", "word-set": "REQ-1.17" };

/** The rule in spec/ that a generated request breaks, going by the finding for which we refuse it. */
export function brokenRule(finding: Finding, request: Request, model: Model): string {
  const { code, pointer = "", record = 1 } = finding;
  if (code === "incomplete-record" && request.op !== "verify") return "RUL-1.19";
  const text = request.op === "verify" ? request.records[record - 1] : "record" in request && request.record;
  const path = pointer.split("/").slice(1);
  const value = path.reduce<Json | undefined>((at, key) => (at as Draft | undefined)?.[key], decodeJson(text || "{}"));
  if (code === "no-canonical-form") return valueRule(value);
  if (code === "invalid-core") return typeof value === "string" ? "RUL-1.9" : "REQ-1.2";
  if (code === "invalid-extension") return fieldRule(value, path.at(-1), model);
  return BY_CODE[code] ?? "REQ-4.3";
}

function valueRule(value: Json | undefined): string {
  if (typeof value !== "string") return "REQ-2.4";
  if (/\p{Cc}/u.test(value)) return "REQ-2.8";
  return /\p{Cs}/u.test(value) ? "REQ-2.9" : "REQ-2.10";
}

function fieldRule(value: Json | undefined, key: string | undefined, { fields }: Model): string {
  const schema = fields.find((field) => field.key === key)?.schema;
  if (value === undefined || schema === undefined) return "REQ-1.11";
  if (typeof value !== "string" || !hasType(schema, value)) return "REQ-1.12";
  if (schema.enum) return schema.enum.includes(tidy(value)) ? "RUL-1.2" : "REQ-1.13";
  return BY_FORMAT[schema.format ?? ""] ?? "REQ-1.14";
}
