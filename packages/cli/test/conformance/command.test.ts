import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runMain, scratchDirectory } from "../run-cli.js";
import { TYPESCRIPT } from "./examples.js";

// Its form is the record as it came, and it accepts everything.
const ECHO = `
  const hello = { name: "<b>|\\u001b*odd*", version: "1", ops: ["canonicalize", "verify"], extensions: ["caller-governance"] };
  require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { op, record } = JSON.parse(line);
    console.log(JSON.stringify(op === "hello" ? hello : { ok: true, canonical: record }));
  });`;
const PASSES = "core/chain/two";
const FAILS = "core/chain/swapped";
const DIFFERS = "core/chain/empty";
const SKIPPED = "core/manifest/good";

const run = (ids, ...flags) =>
  runMain(["conformance", ...ids.flatMap((id) => ["--only", id]), ...flags, "--", process.execPath, "-e", ECHO]);

describe("the terminal report", () => {
  test("has a row for each class, and says what was skipped and what only differs on a ruling", async () => {
    const { status, stdout } = await run([PASSES, DIFFERS, SKIPPED]);
    expect(status).toBe(0);
    expect(stdout.match(/^C-REC-\d/gm)).toHaveLength(7);
    expect(stdout).toMatch(/^C-REC-4 chain +pass +1\/1 +0\/1 +0$/m);
    expect(stdout).toMatch(/^C-REC-7 manifest +not tested +- +- +1$/m);
    expect(stdout).toMatch(
      /PASS {2}Must: 1 passed, 0 failed. Rulings: 0 passed, 1 failed.*--strict.*Not complete.*want of manifest/s,
    );
    expect(stdout).not.toContain("\u001b");
    expect((await run([PASSES, DIFFERS], "--strict")).status).toBe(1);
  });

  test("gives a cause its rule in words, and marks the field at fault", async () => {
    const { stdout } = await run(["core/record/occurred_at/empty", FAILS]);
    expect(stdout).toMatch(/^1\. .*links between records.*^2\. .*timestamps.*REQ-1\.5 +occurred_at is written/ms);
    const [, line, carets] = /^(.*"occurred_at":"".*)\n( +\^+)$/m.exec(stdout);
    expect(line.slice(carets.indexOf("^"), carets.length)).toBe('"occurred_at":""');
  });

  test("fails a run that skipped a vector under --require-complete", async () => {
    expect((await run([PASSES, SKIPPED], "--require-complete")).status).toBe(1);
  });

  test("with --verbose, shows a failure's mistake, input and both answers, and the first byte that differs", async () => {
    const { status, stdout } = await run(["core/string/nfc/decomposed/canonicalize"], "--verbose");
    expect(status).toBe(1);
    expect(stdout).toMatch(/mistake +Does not compose/);
    expect(stdout).toMatch(/input +canonicalize \{.*cafe\\u0301/);
    expect(stdout).toMatch(/expected +\{.*caf\u00e9/);
    // After {"event_id":"<36 characters>"," the form has event_type, and the record occurred_at.
    expect(stdout).toMatch(/at byte 52.*\n +expected 0x65 in .*\n +got +0x6f in /);
  });
});

test("JSON, JUnit and Markdown come from one run, and keep an adapter's words as text", async () => {
  const [junit, markdown] = ["a.xml", "a.md"].map((name) => join(scratchDirectory(), name));
  const { stdout } = await run([PASSES, FAILS, DIFFERS, SKIPPED], "--json", "--junit", junit, "--markdown", markdown);

  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ ok: false, complete: false, passed: 1, failed: 2, skipped: 1 });
  expect(report.results.find(({ id }) => id === FAILS)).toMatchObject({
    requirement: "C-REC-4",
    level: "must",
    status: "failed",
  });

  const xml = readFileSync(junit, "utf8");
  expect(xml.match(/<test\w+ [^>]* time="\d+\.\d{3}"/g)).toHaveLength(7);
  const timeless = xml.replace(/ time="[^"]*"/g, "");
  expect(timeless).toContain('<testsuites name="&#60;b&#62;|\\u001b*odd* 1" tests="4" failures="1" errors="0">');
  expect(timeless).toContain(`<testcase classname="C-REC-4" name="${FAILS}"><failure message="It accepted`);

  const page = readFileSync(markdown, "utf8");
  expect(page).toContain("\\<b\\>\\|\\\\u001b\\*odd\\* 1");
  expect(page).toContain("| C-REC-4 chain | FAIL | 1/2 | 0/1 | 0 |");
  expect(page).toContain(`${FAILS}\n  - **REQ-4.1**: 1 failure.`);
});

describe("--expected-failures", () => {
  function listing(content) {
    const file = join(scratchDirectory(), "known.txt");
    writeFileSync(file, content);
    return run([PASSES, FAILS], "--expected-failures", file);
  }

  test("takes what --save-failures wrote", async () => {
    const file = join(scratchDirectory(), "known.txt");
    expect((await run([PASSES, FAILS], "--save-failures", file)).status).toBe(1);
    const { status, stdout } = await run([PASSES, FAILS], "--expected-failures", file);
    expect([status, stdout]).toEqual([0, expect.stringContaining("known failures")]);
  });

  test("reads a list that Windows saved, with entries that this run leaves out", async () => {
    expect((await listing(Buffer.from(`\ufeff# known\r\n\r\n ${FAILS} \r\n${DIFFERS}`, "utf16le"))).status).toBe(0);
  });

  test("takes a rule", async () => {
    expect((await listing("REQ-4.1\n")).status).toBe(0);
  });

  test("fails on an entry that passes now", async () => {
    expect(await listing(`${FAILS}\n${PASSES}\n`)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`passed ${PASSES}`),
    });
  });

  test("refuses an id that no vector has", async () => {
    expect(await listing(`${FAILS}\ncore/typo\n`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/known\.txt:2: .*core\/typo/),
    });
  });
});

test("--random prints a seed that repeats the run", async () => {
  const first = await run([], "--random", "50");
  expect(first.status).toBe(1);
  expect((await run([], "--random", "50", "--seed", /--seed (\d+)/.exec(first.stdout)[1])).stdout).toBe(first.stdout);
  const agreed = await runMain(["conformance", "--json", "--random", "50", "--seed", "1", "--", ...TYPESCRIPT]);
  expect(JSON.parse(agreed.stdout)).toMatchObject({ ok: true, complete: false, passed: 50, seed: "1" });
});

test.each([
  [["--", "no-such-adapter"], '"no-such-adapter": there is no such command'],
  [["--verifier", "--", "no-such-verifier", "{}"], '"no-such-verifier": there is no such command'],
  [["--verifier", "--", "true"], "needs {}"],
  [["--verifier", "--only", FAILS, "--", process.execPath, "no-such-file.mjs", "{}"], "known good trail"],
  [["--verifier", "--extension", "typo", "--", "true", "{}"], '"typo"'],
  [["--verifier", "--only", "C-REC-7", "--", "true", "{}"], "Nothing was judged"],
  [["--verifier", "--only", PASSES, "--junit", "no/such/a.xml", "--", "true", "{}"], "no/such/a.xml"],
  [["--extension", "caller-governance", "--", "true"], "--extension needs --verifier"],
  [["--seed", "1", "--", "true"], "--seed needs --random"],
  [["--only", "core/typo", "--", "true"], '"core/typo"'],
  [["--expected-failures", "no-such.txt", "--", "true"], "no-such.txt"],
  [["--timeout", "soon", "--", "true"], "soon"],
])("%j cannot be checked", async (args, message) => {
  expect(await runMain(["conformance", ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});
