// From revision 2026-07-28, an HTTP client repeats parts of each request in headers. A stdio host does not, so the
// bridge derives them from the request, and from the `x-mcp-header` marks in the tool lists that it has carried.
import { isObject } from "@audit-record/core/internal";
import { valueAt } from "./host-lines.js";

const MAX_TOOLS = 10_000;
const MAX_SCHEMA_DEPTH = 32;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const PLAIN_VALUE = /^(?!=\?base64\?.*\?=$)[!-~](?:[ -~]*[!-~])?$/;

/** The parameter that `Mcp-Name` repeats, by method. */
const NAMED_BY: ReadonlyMap<unknown, string> = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
  ["tasks/get", "taskId"],
  ["tasks/update", "taskId"],
  ["tasks/cancel", "taskId"],
]);

interface MirroredArgument {
  header: string;
  path: string[];
}

/** The revision that a message names for itself. Only messages of 2026-07-28 and later do. */
export function declaredRevision(message: unknown): string | undefined {
  const revision = valueAt(message, "params", "_meta", "io.modelcontextprotocol/protocolVersion");
  return typeof revision === "string" ? revision : undefined;
}

/** Derives the `Mcp-Method`, `Mcp-Name` and `Mcp-Param-*` headers of requests. */
export class MirroredHeaders {
  readonly #byTool = new Map<unknown, MirroredArgument[]>();

  /** Notes which arguments each tool of a `tools/list` result wants repeated. */
  learn(result: unknown): void {
    const tools = valueAt(result, "tools");
    for (const tool of Array.isArray(tools) ? tools : []) {
      const name = valueAt(tool, "name");
      const marked = findMarks(valueAt(tool, "inputSchema"), []);
      this.#byTool.delete(name);
      if (marked.length > 0 && this.#byTool.size < MAX_TOOLS) this.#byTool.set(name, marked);
    }
  }

  headersFor(message: unknown): Record<string, string> {
    const headers: Record<string, string> = {};
    const method = valueAt(message, "method");
    const key = NAMED_BY.get(method);
    const name = key && valueAt(message, "params", key);
    const values: [string, unknown][] = [
      ["mcp-method", method],
      ["mcp-name", name],
    ];
    for (const { header, path } of (method === "tools/call" && this.#byTool.get(name)) || []) {
      values.push([header, valueAt(message, "params", "arguments", ...path)]);
    }
    for (const [header, value] of values) {
      if (["string", "number", "boolean"].includes(typeof value)) headers[header] = encodeValue(String(value));
    }
    return headers;
  }
}

/** Only a mark that is reached through `properties` alone counts. */
function findMarks(schema: unknown, path: string[]): MirroredArgument[] {
  const properties = valueAt(schema, "properties");
  if (!isObject(properties) || path.length >= MAX_SCHEMA_DEPTH) return [];
  return Object.entries(properties).flatMap(([key, property]) => {
    const mark = valueAt(property, "x-mcp-header");
    return typeof mark === "string" && HEADER_NAME.test(mark)
      ? [{ header: `mcp-param-${mark.toLowerCase()}`, path: [...path, key] }]
      : findMarks(property, [...path, key]);
  });
}

function encodeValue(text: string): string {
  return PLAIN_VALUE.test(text) ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
