// Expected values come from here, never from core or chain. This sealer refuses nothing, so a record that breaks one
// rule gets the hash that an implementation without that rule would give it, and nothing else is wrong with it.
import { createHash } from "node:crypto";

export type Json = string | number | boolean | null | Json[] | Draft;

/** A record, or any other object, right or wrong. A member that is `undefined` is absent. */
export interface Draft {
  [key: string]: Json | undefined;
}

/** The steps of sealing that an implementation may get wrong. */
export interface Habit {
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
export function sealChain(records: Draft[], habit: Habit = {}): Draft[] {
  let link: Json = null;
  return records.map((record) => {
    const sealed = seal(record.previous_hash === null ? { ...record, previous_hash: link } : record, habit);
    link = sealed.event_hash as string;
    return sealed;
  });
}

export function seal(record: Draft, habit: Habit = {}): Draft {
  return { ...record, event_hash: hashOf(record, habit) };
}

export function hashOf(record: Draft, habit: Habit = {}): string {
  const form = formOf(record, habit);
  const bytes = habit.bytes?.(form) ?? Buffer.from(form);
  return habit.digest?.(bytes) ?? createHash("sha256").update(bytes).digest("hex");
}

export function formOf(record: Draft, habit: Habit = {}): string {
  const body = Object.fromEntries(PROTECTED.map((field) => [field, record[field]]));
  return write(habit.body?.(body, record) ?? body, habit);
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

function write(value: Json | undefined, habit: Habit): string {
  if (typeof value === "string") return (habit.quote ?? JSON.stringify)((habit.text ?? tidy)(value));
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => write(item, habit)).join(",")}]`;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const sorted = habit.sort?.(keys) ?? keys.sort(byUtf8);
  return `{${sorted.map((key) => `${JSON.stringify(key)}:${write(value[key], habit)}`).join(",")}}`;
}
