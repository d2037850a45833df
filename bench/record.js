// The cost of `audit-record record`, to a directory and to PostgreSQL.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, createReadStream, createWriteStream, openSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { postgresAvailable, startPostgres } from "../scripts/postgres-server.js";

const COMMAND = fileURLToPath(new URL("../packages/cli/bin/audit-record.js", import.meta.url));
const BASELINE = fileURLToPath(new URL("./record-baseline.js", import.meta.url));
const WRITERS = 4;
const RECORDS_EACH = 50_000;
const BASELINE_RECORDS_EACH = 5000;

/**
 * Writes the events of a trail: its records without their ids, times and hashes.
 * @param {string} trailFile
 * @param {string} eventsFile
 * @param {number} [most]
 * @returns {Promise<number>} How many.
 */
export async function writeEvents(trailFile, eventsFile, most = Number.POSITIVE_INFINITY) {
  let count = 0;
  const input = createReadStream(trailFile);
  await pipeline(async function* () {
    for await (const line of createInterface({ input })) {
      const { principal_id, event_type, tool_name, outcome, extensions } = JSON.parse(line);
      yield `${JSON.stringify({ principal_id, event_type, tool_name, outcome, extensions })}\n`;
      if (++count === most) break;
    }
  }, createWriteStream(eventsFile));
  input.destroy();
  return count;
}

/**
 * Times one whole process that records the events into a new directory.
 * @param {string} eventsFile
 * @param {string} directory
 * @returns {Promise<{ seconds: number, files: string[] }>} `files` are the trail that it wrote.
 */
export async function timeRecordToDirectory(eventsFile, directory) {
  const seconds = await timeWriters(1, [COMMAND, "record", directory], eventsFile);
  const names = readdirSync(directory).filter((name) => name.endsWith(".jsonl"));
  return { seconds, files: names.sort().map((name) => join(directory, name)) };
}

/**
 * Has four processes write to one chain on a throwaway server: first with one locked transaction a record, and then
 * with `record`. Rates are records a second.
 * @param {string} eventsFile
 * @returns {Promise<{ records: number, rate: number, baselineRate: number, ratio: number } | undefined>} Undefined
 *   where PostgreSQL is not installed.
 */
export async function measurePostgres(eventsFile) {
  if (!postgresAvailable) return undefined;
  const server = await startPostgres();
  try {
    const baselineUrl = await server.createDatabase();
    await server.sql(
      baselineUrl,
      "CREATE TABLE records (position bigserial PRIMARY KEY, event_id text UNIQUE, event_hash text, record text)",
    );
    const url = await server.createDatabase();
    await timeWriters(1, [COMMAND, "init", url], eventsFile);

    /** @type {(args: string[], each: number, database: string, table: string) => Promise<[number, number]>} */
    const measure = async (args, each, database, table) => {
      const share = `${eventsFile}.first-${each}`;
      const records = WRITERS * (await writeEvents(eventsFile, share, each));
      const seconds = await timeWriters(WRITERS, [...args, database], share);
      rmSync(share);
      const stored = Number(await server.sql(database, `SELECT count(*) FROM ${table}`));
      if (stored !== records) throw new Error(`${table} holds ${stored} records, and should hold ${records}.`);
      return [records, records / seconds];
    };
    const [, baselineRate] = await measure([BASELINE], BASELINE_RECORDS_EACH, baselineUrl, "records");
    const [records, rate] = await measure([COMMAND, "record"], RECORDS_EACH, url, "audit_record.records");
    await timeWriters(1, [COMMAND, "verify", url], eventsFile);
    return { records, rate, baselineRate, ratio: rate / baselineRate };
  } finally {
    await server.remove();
  }
}

/**
 * @param {number} count
 * @param {string[]} args
 * @param {string} inputFile
 * @returns {Promise<number>} Seconds until the last has ended.
 */
async function timeWriters(count, args, inputFile) {
  const start = performance.now();
  const writers = Array.from({ length: count }, async () => {
    const input = openSync(inputFile, "r");
    const writer = spawn(process.execPath, args, { stdio: [input, "ignore", "inherit"] });
    closeSync(input);
    const [status] = await once(writer, "exit");
    if (status !== 0) throw new Error(`A process that was being timed exited ${status}.`);
  });
  await Promise.all(writers);
  return (performance.now() - start) / 1000;
}
