/** The few members of a JSON-RPC message that recording looks at. Nothing else of a message is ever kept. */
export type FieldName =
  | "id"
  | "method"
  | "name"
  | "uri"
  | "cancelledId"
  | "purpose"
  | "result"
  | "error"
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
};

/** Where the fields sit in a message. */
export interface Shape {
  field?: FieldName;
  members?: ReadonlyMap<string, Shape>;
}

/** The most of one string that is kept: a record's longest value, even if all of it is spelled in `\u` escapes. */
export const MAX_VALUE_LENGTH = 64 * 1024;
/** Ends a string that was longer. */
export const CUT_MARK = "…";
const MAX_VALUES = 4;

/** What is read of a client's message. */
export const CLIENT_SHAPE = shapeOf({
  id: "id",
  method: "method",
  params: shapeOf({
    name: "name",
    uri: "uri",
    requestId: "cancelledId",
    _meta: shapeOf({
      "io.modelcontextprotocol/aiInvocation": shapeOf({ invocationReason: shapeOf({ text: "purpose" }) }),
    }),
  }),
});

/** What is read of a server's message. */
export const SERVER_SHAPE = shapeOf({
  id: "id",
  method: "method",
  error: "error",
  result: {
    field: "result",
    ...shapeOf({
      isError: "isError",
      resultType: "resultType",
      task: "task",
      serverInfo: shapeOf({ name: "serverName" }),
      _meta: shapeOf({ "io.modelcontextprotocol/serverInfo": shapeOf({ name: "serverName" }) }),
    }),
  },
});

/** The fields of a message that is already an object. */
export function pickFields(message: unknown, shape: Shape, fields: Fields = {}): Fields {
  if (message === undefined) return fields;
  if (shape.field) addValue(fields, shape.field, toValue(message));
  if (typeof message !== "object" || message === null) return fields;
  for (const [key, member] of shape.members ?? []) {
    pickFields((message as Record<string, unknown>)[key], member, fields);
  }
  return fields;
}

/** Adds one more reading of a field. */
export function addValue(fields: Fields, name: FieldName, value: Value): void {
  const others = fields[name]?.filter((other) => other !== value);
  if (others?.length === MAX_VALUES) {
    // The first and the last are what parsers choose between.
    others.pop();
    fields.overflowed = true;
  }
  fields[name] = others ? [...others, value] : [value];
}

/** The member that a key names, to any server. */
export function findMember(shape: Shape, key: string): Shape | undefined {
  return shape.members?.get(key) ?? shape.members?.get(readLoosely(key));
}

/** A name as a lax server takes it: Go ignores case, C stops at a NUL, and some decoders drop invalid UTF-8. */
export function readLoosely(name: string): string {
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
