// Expected values come from here, never from core or chain. This sealer refuses nothing, so a record that breaks one
// rule gets the hash that an implementation without that rule would give it, and nothing else is wrong with it.
import { createHash } from "node:crypto";

export type Json = string | number | boolean | null | Json[] | Draft;

/** A record, or any other object, right or wrong. A member that is `undefined` is absent. */
export interface Draft {
  [key: string]: Json | undefined;
}

/** A way of sealing that departs from the contract. Each member replaces one step. */
export interface SealingVariant {
  body?(body: Draft, record: Draft): Draft;
  sort?(keys: string[]): string[];
  text?(value: string): string;
  quote?(text: string): string;
  bytes?(form: string): Uint8Array;
  digest?(bytes: Uint8Array): string;
}

export const PROTECTED = [
  "event_id",
  "occurred_at",
  "principal_id",
  "event_type",
  "tool_name",
  "outcome",
  "extensions",
  "previous_hash",
];

/** Seals each record, and links it to the one before unless it has a `previous_hash` other than null. */
export function sealChain(records: Draft[], variant: SealingVariant = {}): Draft[] {
  let link: Json = null;
  return records.map((record) => {
    const sealed = seal(record.previous_hash === null ? { ...record, previous_hash: link } : record, variant);
    link = sealed.event_hash as string;
    return sealed;
  });
}

export function seal(record: Draft, variant: SealingVariant = {}): Draft {
  return { ...record, event_hash: hashOf(record, variant) };
}

export function hashOf(record: Draft, variant: SealingVariant = {}): string {
  const form = formOf(record, variant);
  const bytes = variant.bytes?.(form) ?? Buffer.from(form);
  return variant.digest?.(bytes) ?? createHash("sha256").update(bytes).digest("hex");
}

export function formOf(record: Draft, variant: SealingVariant = {}): string {
  const body = Object.fromEntries(PROTECTED.map((field) => [field, record[field]]));
  return write(variant.body?.(body, record) ?? body, variant);
}

export function tidy(text: string): string {
  const normal = text.normalize("NFC");
  let end = normal.length;
  while (normal[end - 1] === " ") end--;
  return normal.slice(0, end).replace(/^ +/, "");
}

export function byUtf8(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

function write(value: Json | undefined, variant: SealingVariant): string {
  if (typeof value === "string") return (variant.quote ?? JSON.stringify)((variant.text ?? tidy)(value));
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => write(item, variant)).join(",")}]`;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const sorted = variant.sort?.(keys) ?? keys.sort(byUtf8);
  return `{${sorted.map((key) => `${JSON.stringify(key)}:${write(value[key], variant)}`).join(",")}}`;
}
