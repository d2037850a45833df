// What the fields of a message mean: which call a request makes, and how a response ends one.
import { asLaxServerReads, CONTAINER, type Fields, type Value } from "../wire/fields.js";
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

/** How a call ended: the `output_disposition` of its `call_result` record. */
export type Disposition =
  | "returned"
  | "tool_error"
  | "protocol_error"
  | "cancelled"
  | "input_required"
  | "task_started"
  | "unanswered"
  | `http ${number}`;

const CALL_TYPES: ReadonlyMap<string, CallType> = new Map([
  ["tools/call", "tool_call"],
  ["resources/read", "resource_read"],
  ["prompts/get", "prompt_get"],
]);

/**
 * The calls that a client's message makes: usually one or none. Parsers differ on which of two equal keys counts, so
 * a call that repeats its method, name or URI has a target for each reading.
 */
export function readTargets(fields: Fields): Target[] {
  const targets: Target[] = [];
  for (const method of fields.method ?? []) {
    const type = typeof method === "string" && (CALL_TYPES.get(method) ?? CALL_TYPES.get(asLaxServerReads(method)));
    if (!type) continue;
    for (const value of subjectsOf(type, fields) ?? [null]) {
      const text = typeof value === "string" ? value : null;
      if (type === "resource_read") targets.push({ type, name: null, uri: text === null ? null : redactUri(text) });
      else targets.push({ type, name: text, uri: null });
    }
  }
  return targets;
}

/** Says why a server might read a client's message differently from its record. The text never quotes the message. */
export function findAmbiguity(fields: Fields, targets: readonly Target[]): string | undefined {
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

/** Whether a server's message is a JSON-RPC response. A line of a JSON log may have an `id` and an `error` too. */
export function isResponse(fields: Fields): boolean {
  if (fields.method) return false;
  if (fields.jsonrpc) return true;
  // Some servers leave out `jsonrpc`. Their message counts only if it is a well-formed response in every other way.
  const hasError = (fields.error?.at(-1) ?? null) !== null;
  const code = fields.errorCode?.at(-1);
  return !fields.foreign && (!hasError || (typeof code === "object" && code !== null));
}

/** How a server's message ends the request that it answers, or undefined if it answers none. */
export function readDisposition(fields: Fields): Disposition | undefined {
  if (!isResponse(fields)) return undefined;
  // Some libraries send `"error": null` beside a result.
  if ((fields.error?.at(-1) ?? null) !== null) return "protocol_error";
  if (!fields.result) return undefined;
  const resultType = fields.resultType?.at(-1);
  if (resultType === "input_required") return "input_required";
  // Revision 2025-11-25 has no `resultType`, and marks a task by its `task` member.
  if (resultType === "task" || (resultType === undefined && fields.task?.at(-1) === CONTAINER)) return "task_started";
  return fields.isError?.at(-1) === true ? "tool_error" : "returned";
}

function subjectsOf(type: CallType, fields: Fields): Value[] | undefined {
  return type === "resource_read" ? fields.uri : fields.name;
}
