// The round trip of a tool call through the recording proxy, against that through a process that only pipes bytes.
//
//   node bench/proxy.js [CALLS] [gate]
import { spawn, spawnSync } from "node:child_process";
import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../packages/cli/bin/audit-record.js", import.meta.url));
const EVERYTHING = fileURLToPath(
  new URL("../packages/cli/node_modules/@modelcontextprotocol/server-everything/dist/index.js", import.meta.url),
);
/** The most that the proxy's round trip may be, as a multiple of the bare pipe's. */
export const PROXY_BUDGET = { median: 1.5, mean: 2 };
/** The same, for an allowed call through a gate with rules, pins and an attestation. */
export const GATE_BUDGET = { median: 2, mean: Number.POSITIVE_INFINITY };
const CALLS_PER_TURN = 500;
/** The pause between turns, so that the proxy's last writes do not slow the pipe's turn. */
const SETTLE_MS = 400;

const BARE_PIPE = `
  const server = require("node:child_process").spawn(process.argv[1], process.argv.slice(2));
  process.stdin.pipe(server.stdin);
  server.stdout.pipe(process.stdout);`;
// It does next to nothing, which makes it the hardest case for the ratio.
const INSTANT_SERVER = `
  require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = method === "tools/list"
      ? { tools: [{ name: "echo", inputSchema: { type: "object" } }] }
      : { content: [{ type: "text", text: params.arguments?.message ?? "" }] };
    process.stdout.write(JSON.stringify({ jsonrpc: "2.0", id, result }) + "\\n");
  });`;

/**
 * @typedef {object} ProxyResult
 * @property {string} server
 * @property {number} calls - Timed calls on each side.
 * @property {number} pipeMicroseconds - The median round trip through the bare pipe.
 * @property {number} proxyMicroseconds - The median round trip while recording.
 * @property {number} pipeMeanMicroseconds
 * @property {number} proxyMeanMicroseconds - The store is written in batches, which show here and not in the median.
 * @property {number} pipeP99Microseconds
 * @property {number} proxyP99Microseconds
 * @property {number} medianRatio
 * @property {number} meanRatio
 * @property {boolean} withinBudget - Whether both ratios are.
 */

/**
 * Times both sides in alternating turns, so that other load on the machine falls on both.
 * @param {{ calls?: number, gate?: boolean }} [options]
 * @returns {Promise<ProxyResult[]>} One result for each server.
 */
export async function benchProxy({ calls = 10_000, gate = false } = {}) {
  return [
    await compare("server-everything", [EVERYTHING, "stdio"], calls, gate),
    await compare("instant echo server", ["-e", INSTANT_SERVER], calls, gate),
  ];
}

/**
 * @param {string} server
 * @param {string[]} serverArgs
 * @param {number} calls
 * @param {boolean} gate
 * @returns {Promise<ProxyResult>}
 */
async function compare(server, serverArgs, calls, gate) {
  const directory = mkdtempSync(join(tmpdir(), "bench-proxy-"));
  const store = join(directory, "trail");
  const flags = ["--store", store, "--journal", join(directory, "journal")];
  if (gate) flags.push(...gateFlags(directory));
  const budget = gate ? GATE_BUDGET : PROXY_BUDGET;
  const pipe = await connect(["-e", BARE_PIPE, "--", process.execPath, ...serverArgs]);
  const proxy = await connect([CLI, "proxy", ...flags, "--", process.execPath, ...serverArgs]);
  try {
    const turns = Math.ceil(calls / CALLS_PER_TURN);
    const warmUp = Math.ceil(turns / 10);
    for (let turn = -warmUp; turn < turns; turn++) {
      for (const side of [pipe, proxy]) {
        await side.takeTurn(turn >= 0);
        await delay(SETTLE_MS);
      }
    }
    await Promise.all([pipe.close(), proxy.close()]);
    checkTrail(store, 2 * (warmUp + turns) * CALLS_PER_TURN + (gate ? 3 : 2));
    const medianRatio = quantile(proxy.times, 0.5) / quantile(pipe.times, 0.5);
    const meanRatio = mean(proxy.times) / mean(pipe.times);
    return {
      server,
      calls: proxy.times.length,
      pipeMicroseconds: Math.round(quantile(pipe.times, 0.5)),
      proxyMicroseconds: Math.round(quantile(proxy.times, 0.5)),
      pipeMeanMicroseconds: Math.round(mean(pipe.times)),
      proxyMeanMicroseconds: Math.round(mean(proxy.times)),
      pipeP99Microseconds: Math.round(quantile(pipe.times, 0.99)),
      proxyP99Microseconds: Math.round(quantile(proxy.times, 0.99)),
      medianRatio: Number(medianRatio.toFixed(2)),
      meanRatio: Number(meanRatio.toFixed(2)),
      withinBudget: medianRatio <= budget.median && meanRatio <= budget.mean,
    };
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

/**
 * Writes a policy with all three layers, under which every rule is tried before a call is allowed.
 * @param {string} directory
 * @returns {string[]}
 */
function gateFlags(directory) {
  /** @type {(name: string, value: object) => void} */
  const write = (name, value) => writeFileSync(join(directory, name), JSON.stringify(value));
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const raw = publicKey.export({ type: "spki", format: "der" }).subarray(-32).toString("base64");
  const scheme = { name: "bench", levels: [{ name: "internal", rank: 1 }] };
  write("roots.json", { scheme, keys: [{ id: "key", publicKey: raw, approvedClearances: ["internal"] }] });
  // The keys are in the order in which they are signed.
  const claims = {
    capabilities: ["mcp-server"],
    clearance: "internal",
    id: "echo",
    publisher: "example.org",
    signerKeyId: "key",
    v: "1.0",
    version: "1",
  };
  write("document.json", {
    ...claims,
    signature: sign(null, Buffer.from(JSON.stringify(claims)), privateKey).toString("base64"),
  });
  write("policy.json", {
    id: "example.org/bench@1",
    mode: "enforce",
    rules: Array.from({ length: 10 }, (_, index) => ({ tool: `delete_${index}_*`, decision: "deny" })),
    pins: "first-use",
    attestation: { trustRoot: "roots.json", requiredClearance: "internal", document: "document.json" },
  });
  return ["--server", "echo", "--policy", join(directory, "policy.json"), "--gate-state", join(directory, "gate")];
}

/**
 * @param {string[]} args
 * @returns {Promise<{ times: number[], takeTurn(timed: boolean): Promise<void>, close(): Promise<unknown> }>}
 */
async function connect(args) {
  const child = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  /** @type {number[]} */
  const times = [];
  let id = 0;

  /** @type {(method: string, params: object) => Promise<void>} */
  const request = async (method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    for (;;) {
      const { value, done } = await lines.next();
      if (done) throw new Error("The server ended early.");
      const reply = JSON.parse(value);
      if (reply.error || reply.result?.isError) throw new Error(`The server refused a call: ${value}`);
      if (reply.id === id) return;
    }
  };

  const clientInfo = { name: "bench", version: "1" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  return {
    times,
    async takeTurn(timed) {
      for (let call = 0; call < CALLS_PER_TURN; call++) {
        const start = performance.now();
        await request("tools/call", { name: "echo", arguments: { message: "x".repeat(200) } });
        if (timed) times.push((performance.now() - start) * 1000);
      }
    },
    close() {
      child.stdin.end();
      return once(child, "exit");
    },
  };
}

/**
 * A fast proxy that recorded less would prove nothing.
 * @param {string} store
 * @param {number} expected
 * @returns {void}
 */
export function checkTrail(store, expected) {
  const { stdout } = spawnSync(process.execPath, [CLI, "verify", "--strict", "--json", store], { encoding: "utf8" });
  const { ok, records } = JSON.parse(stdout);
  if (!ok || records !== expected) throw new Error(`Expected a sound trail of ${expected} records: ${stdout}`);
}

/**
 * @param {number[]} values
 * @param {number} share
 * @returns {number}
 */
export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;
}

/**
 * @param {number[]} values
 * @returns {number}
 */
function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const results = await benchProxy({ calls: Number(process.argv[2] ?? 10_000), gate: process.argv[3] === "gate" });
  console.table(results);
  if (!results.every((result) => result.withinBudget)) process.exitCode = 1;
}
