// The cost of `audit-record verify`, as a multiple of the floor F on the same file.
import { createReadStream, createWriteStream, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { createGzip } from "node:zlib";
import { makeTrail } from "./make-trail.js";
import { CLI, measure, measureInTurns } from "./measure.js";

export const FLOOR = fileURLToPath(new URL("./floor.js", import.meta.url));

/** @typedef {import("./measure.js").Cost} Cost */
/** @typedef {{ work: string, cost?: Cost, ratio?: number, unit?: string, most?: number, least?: number, records?: number }} Row */

/** @type {(file: string, ...flags: string[]) => () => Cost} */
const verify =
  (file, ...flags) =>
  () =>
    measure([CLI, "verify", file, ...flags]);

/**
 * @param {string} directory
 * @param {number} records
 * @param {number} rounds
 * @returns {Promise<Row[]>}
 */
export async function benchVerify(directory, records, rounds) {
  const [stored = "", respelled = "", array = "", gzip = "", noted = "", broken = ""] = [
    "stored",
    "respelled",
    "array",
    "gzip",
    "noted",
    "broken",
  ].map((name) => join(directory, name));
  makeTrail(records, { stored, respelled });
  await rewrite(stored, array, (line, index) => `${index === 0 ? "[" : ","}${line}${index === records - 1 ? "]" : ""}`);
  await rewrite(stored, noted, (line, index) => `{"row":${index},${line.slice(1)}\n`);
  await rewrite(stored, broken, (line) => `${line.replace('"principal_id":"', '"principal_id":"x')}\n`);
  await pipeline(createReadStream(stored), createGzip({ level: 1 }), createWriteStream(gzip));

  const costs = await measureInTurns(
    {
      raw: () => measure([FLOOR, "--raw", stored]),
      floor: () => measure([FLOOR, stored]),
      stored: verify(stored),
      storedOnOne: verify(stored, "--threads", "1"),
      respelledFloor: () => measure([FLOOR, respelled]),
      respelled: verify(respelled),
      respelledOnOne: verify(respelled, "--threads", "1"),
    },
    rounds,
  );
  const others = await measureInTurns(
    {
      array: verify(array),
      gzip: verify(gzip),
      noted: verify(noted),
      broken: () => measure([CLI, "verify", broken], 1),
    },
    1,
  );
  /** @type {(work: string, cost: Cost, most?: number, floor?: Cost) => Row} */
  const row = (work, cost, most, floor = costs.floor) => ({
    work,
    cost,
    ratio: cost.seconds / floor.seconds,
    unit: "F",
    most,
    records,
  });
  return [
    { ...row("raw SHA-256 of the file", costs.raw), records: undefined },
    { ...row("the floor F", costs.floor), records: undefined },
    row("verify, as our stores write", costs.stored, 0.9),
    row("verify, as our stores write, one thread", costs.storedOnOne, 2.5),
    row("verify, respelled", costs.respelled, 1.5, costs.respelledFloor),
    row("verify, respelled, one thread", costs.respelledOnOne, 2.5, costs.respelledFloor),
    row("verify, one array", others.array),
    row("verify, gzipped", others.gzip),
    row("verify, a note on every record", others.noted),
    row("verify, every record edited", others.broken),
  ];
}

/**
 * Compares a trail with one that is `times` as long.
 * @param {string} directory
 * @param {number} records
 * @param {number} times
 * @returns {Promise<Row[]>}
 */
export async function benchScale(directory, records, times) {
  const [short, long] = [join(directory, "short"), join(directory, "long")];
  makeTrail(records, { stored: short });
  makeTrail(times * records, { stored: long });
  const costs = await measureInTurns({ short: verify(short), long: verify(long) }, 3);
  rmSync(long);
  const ratio = costs.long.seconds / costs.short.seconds;
  return [
    {
      work: `verify ${times} times the records`,
      cost: costs.long,
      ratio,
      unit: "times",
      most: 1.1 * times,
      records: times * records,
    },
  ];
}

/**
 * Compares a directory of one-record files with the same records in one file.
 * @param {string} directory
 * @param {number} records
 * @returns {Promise<Row[]>}
 */
export async function benchManyFiles(directory, records) {
  const [stored, many] = [join(directory, "together"), join(directory, "apart")];
  makeTrail(records, { stored });
  mkdirSync(many);
  for (const [index, line] of readFileSync(stored, "utf8").trimEnd().split("\n").entries()) {
    writeFileSync(join(many, `${index}.json`), line);
  }
  const { one, apart } = await measureInTurns({ one: verify(stored), apart: verify(many) }, 5);
  const work = `verify ${records} files of one record`;
  return [{ work, cost: apart, ratio: apart.seconds / one.seconds, unit: "times one file", most: 5, records }];
}

/**
 * @param {string} directory
 * @returns {Promise<Row[]>}
 */
export async function benchStartUp(directory) {
  const stored = join(directory, "ten");
  makeTrail(10, { stored });
  const { bare, ten } = await measureInTurns({ bare: () => measure(["-e", "0"]), ten: verify(stored) }, 21);
  return [
    {
      work: "verify ten records",
      cost: ten,
      ratio: ten.seconds / bare.seconds,
      unit: "times node -e 0",
      most: 3,
      records: 10,
    },
  ];
}

/**
 * @param {string} from
 * @param {string} to
 * @param {(line: string, index: number) => string} change
 * @returns {Promise<void>}
 */
function rewrite(from, to, change) {
  return pipeline(
    async function* () {
      let index = 0;
      for await (const line of createInterface({ input: createReadStream(from) })) yield change(line, index++);
    },
    createWriteStream(to, { highWaterMark: 1 << 20 }),
  );
}
