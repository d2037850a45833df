import { type PayloadText, parsedPayload } from "./payload.js";

/** The few members of a JSON-RPC message that recording looks at. Nothing else is kept, unless evidence is. */
export type FieldName =
  | "jsonrpc"
  | "id"
  | "method"
  | "name"
  | "uri"
  | "cancelledId"
  | "purpose"
  | "result"
  | "error"
  | "errorCode"
  | "foreign"
  | "isError"
  | "resultType"
  | "task"
  | "serverName";

/** Stands for an object or array, whose content is not kept. */
export const CONTAINER = Symbol("container");

/** A number as it was spelled, since a double cannot tell two large ids apart. */
export interface Numeral {
  numeral: string;
}

export type Value = string | boolean | null | Numeral | typeof CONTAINER;

/** Each field's distinct values, the latest last. There are several only where a message repeats a key. */
export type Fields = { [Name in FieldName]?: Value[] } & {
  /** A key was repeated with more values than are kept. */
  overflowed?: true;
  /** The arguments, result or error, if the shape asks for them. */
  payload?: PayloadText | undefined;
};

/** A tree of keys that says where the fields are in a message. */
export interface Shape {
  /** The field that keeps the value at this place. */
  field?: FieldName;
  /** The keys to look into, if the value is an object. */
  members?: ReadonlyMap<string, Shape>;
  /** The shape of every member that `members` does not list. By default such members are skipped. */
  otherMembers?: Shape;
  /** Up to this many bytes of the value at this place are kept as the payload, unless it is null. */
  payloadLimit?: number;
}

/** How much of a string is kept. It is enough for a record's longest value, even if that is all `\u` escapes. */
export const MAX_VALUE_LENGTH = 64 * 1024;
/** Marks the end of a string that was cut. */
export const CUT_MARK = "…";
/** How many different values of a repeated key are kept. */
const MAX_VALUES = 4;

/** A member that is not read. The usual ones are listed all the same, since a listed key is recognised faster. */
const SKIPPED: Shape = {};

/** What is read of a client's message. */
export const CLIENT_SHAPE = shapeOf({
  jsonrpc: SKIPPED,
  id: "id",
  method: "method",
  params: shapeOf({
    name: "name",
    arguments: SKIPPED,
    uri: "uri",
    requestId: "cancelledId",
    _meta: shapeOf({
      "io.modelcontextprotocol/aiInvocation": shapeOf({ invocationReason: shapeOf({ text: "purpose" }) }),
    }),
  }),
});

/** What is read of a server's message. */
export const SERVER_SHAPE: Shape = {
  otherMembers: { field: "foreign" },
  ...shapeOf({
    jsonrpc: "jsonrpc",
    id: "id",
    method: "method",
    error: { field: "error", ...shapeOf({ code: "errorCode" }) },
    result: {
      field: "result",
      ...shapeOf({
        content: SKIPPED,
        isError: "isError",
        resultType: "resultType",
        task: "task",
        serverInfo: shapeOf({ name: "serverName" }),
        _meta: shapeOf({ "io.modelcontextprotocol/serverInfo": shapeOf({ name: "serverName" }) }),
      }),
    },
  }),
};

/** Takes the fields from a message that has already been parsed. */
export function pickFields(message: unknown, shape: Shape, fields: Fields = {}): Fields {
  if (message === undefined) return fields;
  if (shape.field) addValue(fields, shape.field, toValue(message));
  if (shape.payloadLimit && message !== null) fields.payload = parsedPayload(message, shape.payloadLimit);
  if (typeof message !== "object" || message === null) return fields;
  for (const [key, member] of shape.members ?? []) {
    pickFields((message as Record<string, unknown>)[key], member, fields);
  }
  if (!shape.otherMembers) return fields;
  for (const [key, value] of Object.entries(message)) {
    if (!shape.members?.has(key)) pickFields(value, shape.otherMembers, fields);
  }
  return fields;
}

/** Adds a value to a field, after any that an earlier copy of its key gave. */
export function addValue(fields: Fields, name: FieldName, value: Value): void {
  const others = fields[name]?.filter((other) => other !== value);
  if (others?.length === MAX_VALUES) {
    // Parsers take either the first value or the last, so one from the middle is dropped.
    others.pop();
    fields.overflowed = true;
  }
  fields[name] = others ? [...others, value] : [value];
}

/** Finds the member whose key is exactly these bytes, which is much faster than decoding them. */
export function findMemberByBytes(shape: Shape, bytes: Buffer, start: number, end: number): Shape | undefined {
  for (const key of shape.members?.keys() ?? []) {
    if (key.length !== end - start) continue;
    let at = 0;
    while (at < key.length && key.charCodeAt(at) === bytes[start + at]) at++;
    if (at === key.length) return shape.members?.get(key);
  }
  return undefined;
}

/** Finds the member that a key names, either exactly or as a lax server would read it. */
export function findMember(shape: Shape, key: string): Shape | undefined {
  return shape.members?.get(key) ?? shape.members?.get(asLaxServerReads(key)) ?? shape.otherMembers;
}

/** A name as a lax server reads it: Go ignores case, C stops at a NUL, and some decoders drop invalid UTF-8. */
export function asLaxServerReads(name: string): string {
  return name
    .replace(/\0.*|\ufffd/gs, "")
    .toUpperCase()
    .toLowerCase();
}

function shapeOf(members: Record<string, FieldName | Shape>): Shape {
  const entries = Object.entries(members);
  return { members: new Map(entries.map(([key, to]) => [key, typeof to === "string" ? { field: to } : to])) };
}

function toValue(value: unknown): Value {
  if (typeof value === "string") {
    return value.length > MAX_VALUE_LENGTH ? value.slice(0, MAX_VALUE_LENGTH) + CUT_MARK : value;
  }
  if (typeof value === "number" || typeof value === "bigint") return { numeral: String(value) };
  return typeof value === "boolean" || value === null ? value : CONTAINER;
}
