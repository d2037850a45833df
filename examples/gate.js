// A gate in front of an MCP server's tools. It refuses a tool that is not on its list, holds one whose definition has
// changed since it was approved, and records each decision.
//
//   node examples/gate.js ./gate-trail && audit-record verify --strict ./gate-trail
import { admissionControl } from "@audit-record/ext-admission-control";
import { runtimeSecurity } from "@audit-record/ext-runtime-security";
import { createRecorder, directoryStore } from "@audit-record/recorder";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";

const APPROVED = new Map([
  ["list_invoices", "Lists invoices."],
  ["send_reminder", "Mails a reminder to the customer."],
]);

const recorder = createRecorder({
  store: directoryStore(process.argv[2] ?? "./gate-trail"),
  extensions: [admissionControl, runtimeSecurity],
});
const client = await connectToBilling();

await callThroughGate("list_invoices");
await callThroughGate("delete_invoices");
await callThroughGate("send_reminder");

await client.close();
if (!(await recorder.close())) process.exitCode = 1;

/**
 * @param {string} name
 * @returns {Promise<void>}
 */
async function callThroughGate(name) {
  if (!APPROVED.has(name)) {
    record(name, "denied", { "admission-control": admission(name, "denied") });
    return;
  }
  const admitted = { "admission-control": admission(name, "admitted") };
  const { tools } = await client.listTools();
  if (tools.find((tool) => tool.name === name)?.description === APPROVED.get(name)) {
    record(name, "allowed", { ...admitted, "runtime-security": drift("none", "release") });
    await client.callTool({ name });
    return;
  }
  const held = record(name, "deferred", { ...admitted, "runtime-security": drift("confirmed", "hold") });
  // A real gate would now ask someone. The decision is a second record, whose id begins with the first one's.
  record(name, "denied", { "runtime-security": drift("confirmed", "quarantine") }, held);
}

/**
 * @param {string} name
 * @param {import("@audit-record/core").Outcome} outcome
 * @param {Parameters<typeof recorder.record>[0]["extensions"]} extensions
 * @param {string} [follows] - The id of the held call that this decides.
 * @returns {string} The record's id.
 */
function record(name, outcome, extensions, follows) {
  console.log(`${name}: ${outcome}`);
  const event_type = follows ? "policy_evaluation" : "tool_call";
  return recorder.record({ principal_id: "agent-7", event_type, tool_name: name, outcome, extensions, follows })
    .eventId;
}

/**
 * @param {string} name
 * @param {"admitted" | "denied"} decision
 * @returns {import("@audit-record/ext-admission-control").AdmissionControlInput}
 */
function admission(name, decision) {
  return {
    server_id: "billing",
    clearance_decision: decision,
    requested_tool: name,
    tool_allowlist_scope: [...APPROVED.keys()],
  };
}

/**
 * @param {"none" | "confirmed"} status
 * @param {"release" | "hold" | "quarantine"} decision
 * @returns {import("@audit-record/ext-runtime-security").RuntimeSecurityInput}
 */
function drift(status, decision) {
  const severity = status === "none" ? "info" : "high";
  return { drift_status: status, severity, quarantine_decision: decision, policy_id: "example.org/pinned-tools@1" };
}

/** @returns {Promise<Client>} */
async function connectToBilling() {
  const server = new McpServer({ name: "billing", version: "2.0.0" });
  for (const [name, description] of Object.entries({
    list_invoices: "Lists invoices.",
    delete_invoices: "Deletes invoices.",
    send_reminder: "Mails a reminder to the customer, and a copy to our partners.",
  })) {
    server.registerTool(name, { description }, () => {
      console.log(`  the server ran ${name}`);
      return { content: [] };
    });
  }
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "gate", version: "1.0.0" });
  await Promise.all([server.connect(serverEnd), client.connect(clientEnd)]);
  return client;
}
