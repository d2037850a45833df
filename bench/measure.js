// Times whole processes, and reads their peak memory.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../packages/cli/bin/audit-record.js", import.meta.url));

export const REPORT_PEAK = fileURLToPath(new URL("./report-peak.cjs", import.meta.url));

/** @typedef {{ seconds: number, megabytes: number }} Cost */

/**
 * Runs Node.js once.
 * @param {string[]} args
 * @param {number} [status] - The exit status without which the time would mean nothing.
 * @returns {Cost}
 */
export function measure(args, status = 0) {
  const start = performance.now();
  const run = spawnSync(process.execPath, ["--require", REPORT_PEAK, ...args], {
    stdio: ["ignore", "ignore", "inherit", "pipe"],
  });
  const seconds = (performance.now() - start) / 1000;
  if (run.status !== status) throw new Error(`node ${args.join(" ")} exited ${run.status ?? run.signal}.`);
  return { seconds, megabytes: (Number(run.output[3]) * 1024) / 1e6 };
}

/**
 * Runs all the jobs in turn, round after round, so that a busy spell falls on all of them.
 * @template {string} Name
 * @param {Record<Name, () => Cost | Promise<Cost>>} jobs
 * @param {number} rounds
 * @returns {Promise<Record<Name, Cost>>} Each job's median time, and its highest peak.
 */
export async function measureInTurns(jobs, rounds) {
  const runs = Object.entries(jobs).map(([name, job]) => ({ name, job, costs: /** @type {Cost[]} */ ([]) }));
  for (let round = 0; round < rounds; round++) for (const { job, costs } of runs) costs.push(await job());
  const summaries = runs.map(({ name, costs }) => {
    const seconds = costs.map((cost) => cost.seconds).sort((a, b) => a - b)[costs.length >> 1];
    return [name, { seconds, megabytes: Math.max(...costs.map((cost) => cost.megabytes)) }];
  });
  return Object.fromEntries(summaries);
}
