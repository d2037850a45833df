import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { CLI, runCli, runMain, scratchDirectory } from "../run-cli.js";
import {
  event,
  eventLines,
  idsOf,
  isGap,
  newDirectory,
  numbered,
  purposeOf,
  startRecord,
  until,
  verifiedRecords,
  wholeLines,
} from "./support.js";

const FIRST_FILE = "000000000001.jsonl";

test("each id is printed while the input is still open, and can be followed", async () => {
  const directory = newDirectory();
  const { child, ids, ended } = startRecord([directory]);
  child.stdin.write(eventLines(["call"]));
  await until(() => ids().length === 1);
  expect(readFileSync(join(directory, FIRST_FILE), "utf8")).toContain(ids()[0]);
  child.stdin.end(JSON.stringify(event("result", { follows: ids()[0] })));
  expect(await ended).toBe(0);
  expect(ids()[1].startsWith(`${ids()[0]}.`)).toBe(true);
  expect(idsOf(await verifiedRecords(directory))).toEqual(ids());
});

test("piped input is recorded without the NODE_PATH that the test runner's launcher sets", async () => {
  const directory = newDirectory();
  const run = runCli(["record", directory], { input: eventLines(["piped"]), env: { ...process.env, NODE_PATH: "" } });
  expect(run).toMatchObject({ status: 0, stderr: "" });
  expect((await verifiedRecords(directory)).map(purposeOf)).toEqual(["piped"]);
});

test("bad lines are named by number and owned up to, the rest are recorded, and it exits 1", async () => {
  const directory = newDirectory();
  const good = JSON.stringify(event("good"));
  const lines = [
    `\ufeff${good}\r`,
    "not JSON",
    " \r",
    "[]",
    good.replace("{", '{"outcome":"denied",'),
    good.replace("allowed", "maybe"),
    Buffer.from(good.replace("good", "caf\xe9"), "latin1"),
    good.replace("good", "x".repeat(17 << 20)),
    good.replace("good", "\ufffd\\n"),
  ];
  const input = Buffer.concat(lines.flatMap((line) => [Buffer.from(line), Buffer.from("\n")]));
  const { status, stdout, stderr } = await runMain(["record", directory], { input });
  expect(status).toBe(1);
  expect(wholeLines(stderr).filter((line) => line.includes(": line "))).toEqual(
    [
      /line 2 .*not JSON/,
      /line 4 .*object/,
      /line 5 .*twice/,
      /line 6 .*"maybe"/,
      /line 7 .*UTF-8/,
      /line 8 .*16 MiB/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  const records = await verifiedRecords(directory);
  const events = records.filter((record) => !isGap(record));
  expect(events.map(purposeOf)).toEqual(["good", "\ufffd\\u000a"]);
  expect(idsOf(events)).toEqual(wholeLines(stdout));
  const lost = records.filter(isGap).map((gap) => Number(/^lost=(\d+)/.exec(purposeOf(gap))[1]));
  expect(lost.reduce((sum, count) => sum + count)).toBe(6);
});

test.each([
  ["UTF-16", Buffer.from(`\ufeff${eventLines(["p"])}`, "utf16le")],
  ["gzip", gzipSync(eventLines(["p"]))],
])("input in %s is refused whole", async (name, input) => {
  const result = await runMain(["record", newDirectory()], { input });
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(name) });
});

test("--registry adds an extension", async () => {
  const [registry, directory] = [scratchDirectory(), newDirectory()];
  const entry = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "Desk",
    description: "The desk that took a call.",
    type: "object",
    required: ["name"],
    properties: { name: { type: "string", description: "Its name." } },
    examples: [{ name: "front" }],
    "x-registration": {
      type: "test-desk",
      status: "provisional",
      reference: "https://example.org/desk",
      eventTypes: { tool_call: "A call." },
    },
  };
  writeFileSync(join(registry, "test-desk.json"), JSON.stringify(entry));
  const input = JSON.stringify(event("", { extensions: { "test-desk": { name: "front" } } }));
  expect((await runMain(["record", directory, "--registry", registry], { input })).status).toBe(0);
  expect(await verifiedRecords(directory, "--registry", registry)).toHaveLength(1);
});

test.each(["record", "init"])("%s mends a torn end though it has no event", async (command) => {
  const directory = newDirectory();
  await runMain(["record", directory], { input: eventLines(["one"]) });
  appendFileSync(join(directory, FIRST_FILE), '{"event_hash":"0');
  expect(await runMain([command, directory], { input: "" })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/cut short/),
  });
  expect((await verifiedRecords(directory)).map(isGap)).toEqual([false, true]);
});

test.skipIf(process.platform === "win32")(
  "a store that stays full ends it with exit 2 and the line to resume from",
  async () => {
    const directory = newDirectory();
    const limited = [
      "-c",
      'ulimit -f 4000; exec "$@"',
      "sh",
      process.execPath,
      CLI,
      "record",
      directory,
      "--timeout",
      "3",
    ];
    const { status, stdout, stderr } = spawnSync("sh", limited, {
      input: eventLines(numbered(20_000)),
      encoding: "utf8",
    });
    expect(status).toBe(2);
    const ids = wholeLines(stdout);
    expect(stderr).toMatch(/EFBIG/);
    expect(stderr).toContain(`from line ${ids.length + 1} on`);
    expect(idsOf(await verifiedRecords(directory))).toEqual(ids);
  },
);

test("SIGTERM lets it finish what it has read, and say where it stopped", async () => {
  const directory = newDirectory();
  const { child, ids, output, ended } = startRecord([directory]);
  child.stdin.write(eventLines(numbered(3)));
  await until(() => ids().length === 3);
  child.kill("SIGTERM");
  expect(await ended).toBe(2);
  expect(output.stderr).toMatch(/SIGTERM.*from line 4 on/);
});

test("it goes on when nobody reads the ids", async () => {
  const directory = newDirectory();
  const { child, ended } = startRecord([directory]);
  child.stdout.destroy();
  child.stdin.end(eventLines(numbered(1000)));
  expect(await ended).toBe(0);
  expect(await verifiedRecords(directory)).toHaveLength(1000);
});

test("init writes the manifest, with the verifier given", async () => {
  const directory = newDirectory();
  expect((await runMain(["init", directory, "--verifier-ref", "https://example.org/v"])).status).toBe(0);
  const manifest = JSON.parse(readFileSync(join(directory, "manifest.json"), "utf8"));
  expect(manifest.verification_procedure_ref).toBe("https://example.org/v");
});

test.each([
  ["record", "--chain", "eu"],
  ["record", "--rotate-bytes", "1MB"],
  ["init", "--grant", "gateway"],
  ["init", "--verifier-ref", "see the docs"],
])("%s %s %s on a directory is exit 2, and makes nothing", async (command, flag, value) => {
  const directory = newDirectory();
  const { status, stderr } = await runMain([command, directory, flag, value], { input: "" });
  expect([status, existsSync(directory)]).toEqual([2, false]);
  expect(stderr.includes(flag) || stderr.includes(value)).toBe(true);
});

test("a directory of other files is exit 2, and is left alone", async () => {
  const directory = newDirectory();
  mkdirSync(directory);
  writeFileSync(join(directory, "notes.txt"), "");
  expect(await runMain(["record", directory], { input: eventLines(["p"]) })).toMatchObject({ status: 2, stdout: "" });
  expect(readdirSync(directory)).toEqual(["notes.txt"]);
});

test('"-" as the store, and a directory as the input, are exit 2', async () => {
  const cwd = scratchDirectory();
  expect((await runMain(["record", "-"], { cwd, input: eventLines(["p"]) })).status).toBe(2);
  const input = openSync(cwd, "r");
  onTestFinished(() => closeSync(input));
  expect(runCli(["record", "trail"], { cwd, stdio: [input, "pipe", "pipe"] }).status).toBe(2);
  expect(readdirSync(cwd)).toEqual([]);
});

test.each([
  ["an indented array", JSON.stringify([event(), event()], null, 2), "is a JSON array"],
  [
    "an array after a byte order mark and a blank line",
    `\ufeff\r\n[\r\n${JSON.stringify(event())}\r\n]`,
    "is a JSON array",
  ],
  ["an array on one line", JSON.stringify([event(), event()]), "is a JSON array"],
  ["an array on one line of over 16 MiB", JSON.stringify([event("x".repeat(17 << 20))]), "is a JSON array"],
  ["indented objects", JSON.stringify(event(), null, 2), "is indented JSON"],
])("%s is refused before anything is recorded", async (_, input, cause) => {
  const directory = newDirectory();
  const run = await runMain(["record", directory], { input });
  expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  expect((await runMain(["export", directory])).stdout).toBe("");
});

test("sealed records are recorded as new events, with one warning", async () => {
  const [first, second] = [newDirectory(), newDirectory()];
  await runMain(["record", first], { input: eventLines(numbered(3)) });
  const run = await runMain(["record", second], { input: (await runMain(["export", first])).stdout });
  expect([run.status, wholeLines(run.stderr)]).toEqual([0, [expect.stringContaining("line 1 is a sealed record")]]);
  expect((await verifiedRecords(second)).map(purposeOf)).toEqual(numbered(3));
});
