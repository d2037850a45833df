// Streamable HTTP lets a client mirror parts of the body in headers, and a server or a router in front of it may act
// on those. The gate judges the body, so each such header must say what the body says.
import { decodeUtf8, isObject, type JsonObject } from "@audit-record/core/internal";
import { type ClientMessage, skeletonOf } from "./message.js";

/** An HTTP request's headers, with every value of one that is repeated. */
export type RequestHeaders = Readonly<Record<string, string | readonly string[] | undefined>>;

const PARAM_PREFIX = "mcp-param-";
const JUDGED = /^(?:content[-_](?:type|encoding)$|mcp[-_](?:method$|name$|param[-_]))/i;
const JSON_IN_UTF8 = /^application\/json\s*(?:;\s*(?:charset=(?:utf-?8|"utf-?8")\s*)?)?$/i;
const ENCODED = /^=\?base64\?(.*)\?=$/;
const DECIMAL = /^-?\d+(?:\.\d+)?$/;
const NAME_KEYS = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
]);

/** Says why the headers could make a server read the messages differently, if they could. */
export function problemWithHeaders(headers: RequestHeaders, messages: readonly ClientMessage[]): string | undefined {
  for (const spelled of Object.keys(headers)) {
    if (!JUDGED.test(spelled)) continue;
    // Servers that follow CGI do not tell "_" from "-".
    const name = spelled.toLowerCase().replaceAll("_", "-");
    const [value, ...others] = [headers[spelled] ?? []].flat();
    if (value === undefined) continue;
    if (others.length > 0) return "A header that describes the body is repeated.";
    const problem = problemWithHeader(name, value, messages);
    if (problem !== undefined) return problem;
  }
  return undefined;
}

function problemWithHeader(name: string, value: string, messages: readonly ClientMessage[]): string | undefined {
  const unless = (agrees: boolean, problem: string): string | undefined => (agrees ? undefined : problem);
  switch (name) {
    case "content-type":
      return unless(JSON_IN_UTF8.test(value), "The Content-Type is not application/json in UTF-8.");
    case "content-encoding":
      return unless(/^(?:identity)?$/i.test(value), "The body has a Content-Encoding.");
    case "mcp-method":
      return unless(
        messages.every(({ method }) => method === value),
        "The Mcp-Method header disagrees with the body.",
      );
    case "mcp-name":
      return unless(
        messages.every((message) => isNamed(message, decode(value))),
        "The Mcp-Name header disagrees with the body.",
      );
    default:
      return unless(
        messages.every((message) => hasArgument(message, name.slice(PARAM_PREFIX.length), decode(value))),
        "An Mcp-Param header disagrees with the body.",
      );
  }
}

/** Extensions mirror other members, such as a task's id, so for their methods any member will do. */
function isNamed({ method = "", value: { params } }: ClientMessage, name: string | undefined): boolean {
  if (name === undefined || !isObject(params)) return false;
  const key = NAME_KEYS.get(method);
  return key === undefined ? Object.values(params).includes(name) : params[key] === name;
}

/**
 * Only the tool's schema says which argument a header mirrors. So the header must repeat an argument of its own name,
 * or if there is none, any argument.
 */
function hasArgument({ value: { params } }: ClientMessage, name: string, text: string | undefined): boolean {
  if (text === undefined || !isObject(params) || !isObject(params.arguments)) return false;
  const skeleton = skeletonOf(name);
  let hasNamesake = false;
  let isRepeated = false;
  const objects: JsonObject[] = [params.arguments];
  for (const object of objects) {
    for (const [key, value] of Object.entries(object)) {
      if (isObject(value)) objects.push(value);
      if (typeof value === "object") continue;
      const agrees = String(value) === text || (DECIMAL.test(text) && value === Number(text));
      const isNamesake = key.length <= 2 * name.length && skeletonOf(key) === skeleton;
      if (agrees && isNamesake) return true;
      hasNamesake ||= isNamesake;
      isRepeated ||= agrees;
    }
  }
  return isRepeated && !hasNamesake;
}

/** A value that is not plain ASCII travels as `=?base64?…?=`. One that is badly encoded agrees with nothing. */
function decode(value: string): string | undefined {
  const encoded = ENCODED.exec(value)?.[1];
  if (encoded === undefined) return value;
  const bytes = Buffer.from(encoded, "base64");
  return bytes.toString("base64") === encoded ? decodeUtf8(bytes) : undefined;
}
