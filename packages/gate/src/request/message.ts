import { isObject, type JsonObject } from "@audit-record/core/internal";
import { foldName } from "../policy/rules.js";

/** One JSON-RPC message from a client, which every server reads the same way. */
export interface ClientMessage {
  kind: "request" | "notification" | "response";
  id?: string | number | undefined;
  method?: string | undefined;
  /** The tool's name. It is set exactly when the method is `tools/call`, with or without an id. */
  tool?: string | undefined;
  value: JsonObject;
  /** The message's own bytes: all that was read, or one member of a batch. */
  bytes: Uint8Array;
}

/** The longest method, tool name, id, or key outside a tool's arguments, in UTF-16 units. */
export const MAX_NAME_LENGTH = 1024;

const ENVELOPE_KEYS = ["jsonrpc", "id", "method", "params", "result", "error"];
/** The methods that the gate judges or records, each with the keys of its `params` that are read. */
const PARAMS_KEYS = new Map([
  ["tools/call", ["name", "arguments"]],
  ["tools/list", ["cursor"]],
  ["resources/read", ["uri"]],
  ["prompts/get", ["name", "arguments"]],
  ["initialize", []],
  ["server/discover", []],
  ["notifications/initialized", []],
  ["notifications/cancelled", ["requestId"]],
]);
const METHODS = [...PARAMS_KEYS.keys()];
const SKELETONS = new Map(
  [ENVELOPE_KEYS, METHODS, ...PARAMS_KEYS.values()].flat().map((name) => [name, skeletonOf(name)]),
);
const CONTROL = /\p{Cc}/u;
const PRINTABLE_ASCII = /^[!-~]*$/;

/** Says why a server might read a parsed message differently, if it might. The words hold nothing from the message. */
export function problemWith(message: unknown): string | undefined {
  if (!isObject(message)) return "A message is not a JSON object.";
  if (hasMisleadingKey(message, ENVELOPE_KEYS)) return "A key of the message could be taken for another key.";
  const { jsonrpc, id, method, params } = message;
  if (jsonrpc !== "2.0") return 'The message\'s "jsonrpc" is not "2.0".';

  if (method === undefined) {
    if ("result" in message === "error" in message || params !== undefined) {
      return "The message is neither a request nor a response.";
    }
    // An error about a message that could not be read has no id.
    return isId(id) || ("error" in message && (id ?? null) === null) ? undefined : ODD_ID;
  }
  if ("result" in message || "error" in message) return "The message is both a request and a response.";
  if (id !== undefined && !isId(id)) return ODD_ID;
  if (typeof method !== "string") return "The method is not a string.";
  const keys = PARAMS_KEYS.get(method);
  if (keys === undefined && isMisleading(method, METHODS)) return "The method could be taken for another method.";

  const members = params ?? {};
  // A server may take the members of an array by position.
  if (!isObject(members)) return 'The message\'s "params" is not an object.';
  if (keys !== undefined && hasMisleadingKey(members, keys)) return 'A key of "params" could be taken for another key.';
  return method === "tools/call" ? problemWithCall(members) : undefined;
}

/** The refusal of an id that servers would round, convert or take for no id. */
export const ODD_ID = "The id is neither a short string nor a plainly written integer below 2^53.";

/** Describes a message in which {@link problemWith} found nothing. */
export function toClientMessage(value: JsonObject, bytes: Uint8Array): ClientMessage {
  const id = (value.id ?? undefined) as string | number | undefined;
  const method = value.method as string | undefined;
  const kind = method === undefined ? "response" : id === undefined ? "notification" : "request";
  const tool = method === "tools/call" ? (value.params as { name: string }).name : undefined;
  return { kind, id, method, tool, value, bytes };
}

/** What is left of a key or method for the most lenient reader: its letters and digits, in one case. */
export function skeletonOf(name: string): string {
  return foldName(name).replace(/[^\p{L}\p{N}]/gu, "");
}

function problemWithCall({ name, arguments: args }: JsonObject): string | undefined {
  if (typeof name !== "string") return "The tool's name is not a string.";
  if (name.length > MAX_NAME_LENGTH) return `The tool's name is over ${MAX_NAME_LENGTH} characters long.`;
  // A record trims and normalises the name, and would then show another tool than the server was asked for.
  if (!PRINTABLE_ASCII.test(name) && (CONTROL.test(name) || name !== name.trim().normalize())) {
    return "The tool's name is padded, holds a control character, or is not in Unicode's form NFC.";
  }
  return isObject(args ?? {}) ? undefined : "The tool's arguments are not an object.";
}

function hasMisleadingKey(object: JsonObject, known: readonly string[]): boolean {
  // A server that copies the members of a message would inherit whatever `__proto__` holds.
  return Object.keys(object).some((key) => !known.includes(key) && (key === "__proto__" || isMisleading(key, known)));
}

/** Whether a name that is not a known one might be read as one. Code in C ends a name at its first NUL. */
function isMisleading(name: string, known: readonly string[]): boolean {
  if (name === "_meta") return false;
  if (name.length > MAX_NAME_LENGTH || CONTROL.test(name)) return true;
  const skeleton = skeletonOf(name);
  return known.some((each) => SKELETONS.get(each) === skeleton);
}

function isId(id: unknown): boolean {
  if (typeof id === "string") return id.length <= MAX_NAME_LENGTH && !id.includes("\0");
  return Number.isSafeInteger(id) && !Object.is(id, -0);
}
