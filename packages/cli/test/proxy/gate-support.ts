import { generateKeyPairSync, sign } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { runMain, scratchDirectory } from "../run-cli.js";
import { until } from "./support.js";

/** A directory with a policy, a store and a gate's state, and the flags that make a proxy use them. */
export function newGate(policy) {
  const directory = scratchDirectory();
  const at = (name) => join(directory, name);
  writeFileSync(at("policy.json"), JSON.stringify({ id: "example.org/test@1", mode: "enforce", ...policy }));
  const state = ["--gate-state", at("state")];
  async function run(...args) {
    const { status, stdout, stderr } = await runMain(["gate", ...args, ...state]);
    expect(status, stderr).toBe(0);
    return stdout;
  }
  const pending = async () => JSON.parse(await run("pending", "--json"));
  return {
    at,
    run,
    pending,
    store: at("trail"),
    flags: ["--server", "files", "--store", at("trail"), "--policy", at("policy.json"), ...state],
    /** Waits for a held call or a change of this tool, and gives its id. */
    idOf: (tool) => until(async () => (await pending()).find((each) => each.tool === tool)?.id),
  };
}

/** Writes `roots.json`, and gives a document that it trusts. The signature follows ATSA, without the product's code. */
export function newAttestation(gate) {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const raw = publicKey.export({ type: "spki", format: "der" }).subarray(-32).toString("base64");
  const scheme = { name: "example", levels: [{ name: "internal", rank: 1 }] };
  const keys = [{ id: "key-1", publicKey: raw, approvedClearances: ["internal"] }];
  writeFileSync(gate.at("roots.json"), JSON.stringify({ scheme, keys }));
  const sorted = {
    capabilities: ["mcp-server"],
    clearance: "internal",
    id: "files",
    publisher: "example.org",
    signerKeyId: "key-1",
    v: "1.0",
    version: "7",
  };
  return { ...sorted, signature: sign(null, Buffer.from(JSON.stringify(sorted)), privateKey).toString("base64") };
}

/** One line for each record but a session's own and the results: type, tool, outcome, reason and flag. */
export function decisions(rows) {
  return rows
    .filter(({ event_type }) => !/^(?:session_|call_result)/.test(event_type))
    .map((row) =>
      [row.event_type, row.tool_name, row.outcome, row.output_disposition, row.flagged && "flagged"]
        .filter(Boolean)
        .join(" "),
    );
}
