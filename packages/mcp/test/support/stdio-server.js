// A wrapped stdio server, as each SDK's users would write it: node stdio-server.js KIND STORE
import { callerGovernance } from "@audit-record/ext-caller-governance";
import { auditTransport } from "@audit-record/mcp";
import { createRecorder, directoryStore } from "@audit-record/recorder";

const [kind, store] = process.argv.slice(2);
const { McpServer } = await import(
  kind === "SDK 1" ? "@modelcontextprotocol/sdk/server/mcp.js" : "@modelcontextprotocol/server"
);
const { StdioServerTransport, serveStdio } = await import(
  kind === "SDK 1" ? "@modelcontextprotocol/sdk/server/stdio.js" : "@modelcontextprotocol/server/stdio"
);

const recorder = createRecorder({ store: directoryStore(store), extensions: [callerGovernance] });
const transport = auditTransport(new StdioServerTransport(), { recorder, server: "crm" });
if (kind === "serveStdio") serveStdio(build, { transport });
else await build().connect(transport);

/** @returns {object} */
function build() {
  const server = new McpServer({ name: "test", version: "1" });
  server.registerTool("greet", {}, () => ({ content: [{ type: "text", text: "hello" }] }));
  server.registerTool("hang", {}, () => new Promise(() => {}));
  return server;
}
