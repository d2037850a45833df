import { once } from "node:events";
import { expect } from "vitest";
import { server } from "../../../postgres/test/database.js";
import { checkChain, event } from "../../../recorder/test/support/events.js";
import { runMain, startCli } from "../run-cli.js";

export { describeWithServer, server } from "../../../postgres/test/database.js";
export {
  event,
  idsOf,
  isGap,
  newDirectory,
  numbered,
  purposeOf,
  until,
} from "../../../recorder/test/support/events.js";

export const eventLines = (purposes) => purposes.map((purpose) => `${JSON.stringify(event(purpose))}\n`).join("");
export const wholeLines = (text) => text.split("\n").slice(0, -1);

export async function newDatabase() {
  const url = await server.createDatabase();
  expect((await runMain(["init", url])).status).toBe(0);
  return url;
}

/** Starts `record`. `ids()` are those printed so far, and `ended` gives its exit status or signal. */
export function startRecord(args) {
  const child = startCli(["record", ...args]);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  const ended = once(child, "close").then(([status, signal]) => status ?? signal);
  return { child, output, ended, ids: () => wholeLines(output.stdout) };
}

/** The records of a store, which must pass `verify` and be one chain as `export` gives them. */
export async function verifiedRecords(location, ...flags) {
  const report = JSON.parse((await runMain(["verify", "--json", location, ...flags])).stdout);
  expect(report.findings.filter(({ severity }) => severity === "error")).toEqual([]);
  const records = checkChain(wholeLines((await runMain(["export", location, ...flags])).stdout));
  expect(report).toMatchObject({ ok: true, segments: 1, records: records.length });
  return records;
}
