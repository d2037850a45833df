import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runCli, scratchDirectory } from "../../packages/cli/test/run-cli.js";
import { readRows } from "../../packages/mcp/test/support/trail.js";

test("the gate runs only the approved tool, and records a refusal and a hold", () => {
  const store = scratchDirectory();
  const gate = fileURLToPath(new URL("../gate.js", import.meta.url));
  const output = execFileSync(process.execPath, [gate, store], { encoding: "utf8" });
  expect(output.match(/the server ran .*/g)).toEqual(["the server ran list_invoices"]);
  expect(runCli(["verify", "--strict", store]).status).toBe(0);

  const rows = readRows(store);
  const decisions = rows.map(({ tool_name, outcome, extensions }) => [
    tool_name,
    outcome,
    extensions["admission-control"]?.clearance_decision,
    extensions["runtime-security"]?.quarantine_decision,
  ]);
  expect(decisions).toEqual([
    ["list_invoices", "allowed", "admitted", "release"],
    ["delete_invoices", "denied", "denied", undefined],
    ["send_reminder", "deferred", "admitted", "hold"],
    ["send_reminder", "denied", undefined, "quarantine"],
  ]);
  expect(rows[3].event_id).toContain(`${rows[2].event_id}.`);
});
