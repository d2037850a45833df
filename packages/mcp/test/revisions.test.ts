// A talk in each protocol revision. With MCP_SCHEMAS set to the `schema` directory of a clone of
// github.com/modelcontextprotocol/modelcontextprotocol, the talks are checked against the published schemas too.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { play } from "./support/play.js";

const SCHEMAS = process.env.MCP_SCHEMAS;
const REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"];
const INFO = { name: "crm", version: "1" };
const CACHING = { ttlMs: 0, cacheScope: "private" };

/** Each exchange has its messages, the schema's name for its result, and the call that it should leave in the trail. */
function exchanges(revision) {
  const modern = revision >= "2026-07-28";
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  let lastId = 0;
  function exchange(method, params, type, result, recorded) {
    const id = ++lastId % 2 ? lastId : `${lastId}`;
    const request = { jsonrpc: "2.0", id, method, params: modern ? { ...params, _meta } : params };
    const answer = type ? { result: modern ? { resultType: "complete", ...result } : result } : { error: result };
    return { request, response: result && { jsonrpc: "2.0", id, ...answer }, type, recorded };
  }
  const tool = (type, result, disposition, more) =>
    exchange("tools/call", { name: "t", ...more }, type, result, `tool_call t ${disposition}`);
  const times = { createdAt: "2026-01-01T00:00:00Z", lastUpdatedAt: "2026-01-01T00:00:00Z" };
  const needsInput = { resultType: "input_required", requestState: "s" };
  return [
    modern
      ? exchange("server/discover", {}, "DiscoverResult", {
          ...CACHING,
          supportedVersions: [revision],
          capabilities: {},
          _meta: { "io.modelcontextprotocol/serverInfo": INFO },
        })
      : exchange("initialize", { protocolVersion: revision, capabilities: {}, clientInfo: INFO }, "InitializeResult", {
          protocolVersion: revision,
          capabilities: {},
          serverInfo: INFO,
        }),
    exchange("tools/list", {}, "ListToolsResult", { ...CACHING, tools: [] }),
    tool("CallToolResult", { content: [] }, "returned"),
    tool("CallToolResult", { content: [], isError: true }, "tool_error"),
    tool(undefined, { code: -32602, message: "no" }, "protocol_error"),
    tool(undefined, undefined, "cancelled"),
    exchange("prompts/get", { name: "p" }, "GetPromptResult", { messages: [] }, "prompt_get p returned"),
    exchange(
      "resources/read",
      { uri: "a:b" },
      "ReadResourceResult",
      { ...CACHING, contents: [] },
      "resource_read a:b returned",
    ),
    revision === "2025-11-25" &&
      tool("CreateTaskResult", { task: { taskId: "1", status: "working", ttl: null, ...times } }, "task_started", {
        task: {},
      }),
    modern && tool("InputRequiredResult", needsInput, "input_required"),
    modern && exchange("prompts/get", { name: "p" }, "InputRequiredResult", needsInput, "prompt_get p input_required"),
  ].filter(Boolean);
}

function talk(revision) {
  const [opening, ...rest] = exchanges(revision);
  const requests = rest.map(({ request }) => request);
  const responses = rest.flatMap(({ response }) => response ?? []).reverse();
  const requestId = rest.find(({ response }) => !response).request.id;
  // Only this revision has batches.
  const frame = (messages) => (revision === "2025-03-26" ? [messages] : messages);
  return [
    opening.request,
    { server: opening.response },
    ...frame(requests),
    { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } },
    ...frame(responses).map((server) => ({ server })),
  ];
}

test.each(REVISIONS)("records a talk in revision %s", async (revision) => {
  const { calls, rows, notices } = await play(talk(revision));
  expect(calls).toEqual(exchanges(revision).flatMap(({ recorded }) => recorded ?? []));
  expect([rows.at(-1).sources_touched, notices]).toEqual(['["crm"]', []]);
});

describe.skipIf(!SCHEMAS)("the published schemas (skipped unless MCP_SCHEMAS is set)", () => {
  test("have no revision that is left out here", () => {
    expect(readdirSync(SCHEMAS).filter((name) => name !== "draft")).toEqual(REVISIONS);
  });

  test.each(REVISIONS)("of %s accept its talk", (revision) => {
    const schema = JSON.parse(readFileSync(join(SCHEMAS, revision, "schema.json"), "utf8"));
    const ajv = new (schema.$defs ? Ajv2020 : Ajv)({ strict: false, validateFormats: false }).addSchema(schema, "mcp");
    function check(type, value) {
      ajv.validate(`mcp#/${schema.$defs ? "$defs" : "definitions"}/${type}`, value);
      expect(ajv.errors, `${type} ${JSON.stringify(value)}`).toBeNull();
    }
    for (const step of talk(revision)) {
      check("JSONRPCMessage", step.server ?? step);
      if (step.method?.startsWith("notifications/")) check("CancelledNotification", step);
    }
    for (const { request, response, type } of exchanges(revision)) {
      check("ClientRequest", request);
      if (type) check(type, response.result);
    }
  });
});
