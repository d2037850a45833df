// The cost of `checkpoint --state` after 1,000 new records, on a long trail and on a short one.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { postgresAvailable, startPostgres } from "../scripts/postgres-server.js";
import { makeTrail } from "./make-trail.js";
import { CLI, measure, measureInTurns } from "./measure.js";
import { writeEvents } from "./record.js";

/** @typedef {import("./verify.js").Row} Row */

const THOUSAND = 1000;
const THOUSANDS_PER_PROCESS = 100;

/**
 * @param {string} directory
 * @param {number} records - The length of the long trail, which is rounded up to whole thousands.
 * @param {number} rounds
 * @returns {Promise<Row[]>}
 */
export async function benchCheckpoint(directory, records, rounds) {
  makeTrail(THOUSAND, { stored: join(directory, "stored") });
  await writeEvents(join(directory, "stored"), join(directory, "events"));
  run(["keygen", "--name", "example.org/bench", "--out", join(directory, "key")]);
  const thousands = Math.ceil(records / THOUSAND);

  /** @type {(kind: string, short: string, long: string) => Promise<Row[]>} */
  const compare = async (kind, short, long) => {
    const jobs = { short: prepare(directory, short, 1), long: prepare(directory, long, thousands) };
    const costs = await measureInTurns(jobs, rounds);
    const ratio = costs.long.seconds / costs.short.seconds;
    return [
      { work: `checkpoint --state, ${kind}, 1000 new records after 1000`, cost: costs.short },
      { work: `the same after ${thousands * THOUSAND}`, cost: costs.long, ratio, unit: "× that", most: 2 },
    ];
  };

  const rows = await compare("directory", join(directory, "short"), join(directory, "long"));
  if (!postgresAvailable) return rows;
  const server = await startPostgres();
  try {
    const [short, long] = [await server.createDatabase(), await server.createDatabase()];
    for (const url of [short, long]) run(["init", url]);
    return [...rows, ...(await compare("PostgreSQL", short, long))];
  } finally {
    await server.remove();
  }
}

/**
 * Fills a store, signs it, and adds a thousand records. Each run of the returned job signs those from the same state.
 * @param {string} directory
 * @param {string} store
 * @param {number} thousands
 * @returns {() => import("./measure.js").Cost}
 */
function prepare(directory, store, thousands) {
  const events = readFileSync(join(directory, "events"), "utf8");
  for (let left = thousands; left > 0; left -= THOUSANDS_PER_PROCESS) {
    run(["record", store], events.repeat(Math.min(left, THOUSANDS_PER_PROCESS)));
  }
  const stem = join(directory, `${thousands}-${store.replace(/\W/g, "").slice(-20)}`);
  const sign = ["checkpoint", store, "--signing-key", join(directory, "key"), "--state"];
  run([...sign, `${stem}.first-state`, "--first", "--out", `${stem}.checkpoint`]);
  run(["record", store], events);
  return () => {
    copyFileSync(`${stem}.first-state`, `${stem}.state`);
    return measure([CLI, ...sign, `${stem}.state`, "--previous", `${stem}.checkpoint`]);
  };
}

/**
 * @param {string[]} args
 * @param {string} [input]
 * @returns {void}
 */
function run(args, input = "") {
  execFileSync(process.execPath, [CLI, ...args], { input, stdio: ["pipe", "ignore", "pipe"] });
}
