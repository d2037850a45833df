import { type Fields, readLoosely, type Value } from "../wire/fields.js";
import { redactUri } from "./redact-uri.js";

/** The event types of the three requests that are recorded. */
export type CallType = "tool_call" | "resource_read" | "prompt_get";

/** What a request asks for. */
export interface Target {
  type: CallType;
  /** The tool's or prompt's name. */
  name: string | null;
  /** The resource's URI, redacted. */
  uri: string | null;
}

const CALL_TYPES: ReadonlyMap<string, CallType> = new Map([
  ["tools/call", "tool_call"],
  ["resources/read", "resource_read"],
  ["prompts/get", "prompt_get"],
]);

/**
 * What a client's message asks for: nothing, unless it is a call. Parsers differ on which of two equal keys counts,
 * so a call that repeats its method, name or URI has a target for each reading.
 */
export function readTargets(fields: Fields): Target[] {
  const targets: Target[] = [];
  for (const method of fields.method ?? []) {
    const type = typeof method === "string" && (CALL_TYPES.get(method) ?? CALL_TYPES.get(readLoosely(method)));
    if (!type) continue;
    for (const value of subjectsOf(type, fields) ?? [null]) {
      const text = typeof value === "string" ? value : null;
      if (type === "resource_read") targets.push({ type, name: null, uri: text === null ? null : redactUri(text) });
      else targets.push({ type, name: text, uri: null });
    }
  }
  return targets;
}

/** Why the record of a client's message may not say what the server did with it. It never quotes the message. */
export function findDoubt(fields: Fields, targets: readonly Target[]): string | undefined {
  if (fields.overflowed) return "a message repeats a key too often for every reading to be recorded";
  const [target] = targets;
  if (!target) {
    const plain = fields.method?.every((method) => typeof method === "string" && /^[!-~]+$/.test(method));
    return plain ? undefined : "a message's method is not plain text; it was passed on and not recorded as a call";
  }
  if (targets.length > 1 || fields.method?.length !== 1) return "a call repeats a key; each reading was recorded";
  return (target.name ?? target.uri) === null
    ? "a call's name or URI is no string; it was recorded as null"
    : undefined;
}

/** The reason that the client gave for a call (draft SEP-2817), if it gave one. */
export function readClientPurpose(fields: Fields): string | undefined {
  const purpose = fields.purpose?.at(-1);
  return typeof purpose === "string" && purpose.trim() !== "" ? purpose : undefined;
}

function subjectsOf(type: CallType, fields: Fields): Value[] | undefined {
  return type === "resource_read" ? fields.uri : fields.name;
}
