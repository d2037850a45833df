// Words what an evidence store holds for a call.
import type { Call } from "./calls.js";

/** An evidence store, as the views use it. */
export interface EvidenceSource {
  /** Gives a record's payload. It must give `bytes` only if they match the record's commitment. */
  payloadOf(record: Call["payloads"]["arguments"]): Payload;
  /** Whose pseudonym this is, if the store still knows. */
  nameOf(pseudonym: string): string | undefined;
}

interface Payload {
  state: string;
  bytes?: Uint8Array | undefined;
}

const DECODER = new TextDecoder();

/** The person's name if the id is a pseudonym that can be resolved, and otherwise the id. */
export function resolveName(evidence: EvidenceSource | undefined, id: string | null): string | null {
  return id === null ? null : (evidence?.nameOf(id) ?? id);
}

/** A payload in a table: its text, or in brackets why there is none. */
export function payloadCell({ state, bytes }: Payload): string | undefined {
  if (bytes === undefined) return state === "none" ? undefined : `(${state})`;
  return `${state === "cut" ? "(cut) " : ""}${DECODER.decode(bytes)}`;
}

/** A payload as two members of a JSON object, `NAME_state` and `NAME`. Text that is not whole JSON becomes a string. */
export function payloadMembers(name: string, { state, bytes }: Payload): string {
  const text = bytes === undefined ? null : DECODER.decode(bytes);
  // Whole JSON is copied and not rewritten, which would round long numbers and drop repeated keys.
  const value =
    text !== null && state === "whole" && isJson(text) ? text.replace(/[\t\r\n]/g, " ") : JSON.stringify(text);
  return `"${name}_state":${JSON.stringify(state)},"${name}":${value}`;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
