// Helpers for the tests of --follow and --cursor.
import { once } from "node:events";
import { expect, vi } from "vitest";
import { runMain, startCli } from "../run-cli.js";
import { jsonl, purpose } from "./sample-trail.js";

/** Records one call of each tool, through the `record` command. */
export async function recordCalls(store, tools, ...flags) {
  const event = { principal_id: "alice", event_type: "tool_call", outcome: "allowed", extensions: purpose("café") };
  const input = jsonl(tools.map((tool_name) => ({ ...event, tool_name })));
  expect((await runMain(["record", store, ...flags], { input })).status).toBe(0);
}

export const parseLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
export const toolsIn = (text) => parseLines(text).map(({ tool_name }) => tool_name);
export const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

/** Starts the command in a process of its own, and gathers what it prints. */
export function startFollowing(args, options = {}) {
  const child = startCli(args, options);
  const run = { child, stdout: "", stderr: "", status: once(child, "close").then(([status]) => status) };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      run[stream] += text;
    });
  }
  return run;
}
