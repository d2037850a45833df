import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { canonicalOf, chainOf, jsonLines, MANIFEST } from "../../chain/test/support/trail.js";
import { runMain, scratchDirectory } from "./run-cli.js";

const records = chainOf(3);
const head = records[2].event_hash;

function run(args, files = { "a.jsonl": jsonLines(records) }) {
  const cwd = scratchDirectory();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return runMain(args, { cwd });
}

describe("verify", () => {
  test("a pass gives the counts, the head and what is not proven", async () => {
    const { status, stdout, stderr } = await run(["verify", "a.jsonl"]);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout).toMatch(new RegExp(`^PASS.*3 records in 1 segment.*${head}.*cut tail or a full rewrite`, "s"));
  });

  test("--json prints the whole report", async () => {
    const edited = records.with(1, { ...records[1], outcome: "denied" });
    const { status, stdout } = await run(["verify", "--json", "a.jsonl"], { "a.jsonl": `\n${jsonLines(edited)}` });
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toEqual({
      ...{ ok: false, consistent: false, conforming: true, anchored: 0, records: 3, pruned: 0, segments: 1, head },
      anchored_by: { head: 0, checkpoints: 0 },
      ...{ anchored_at: null, vouched_by: [] },
      options: { strict: false, integrity_only: false, allow_segments: false, after: null, head: null },
      ...{ files: ["a.jsonl"], manifest: null, algorithm: "sha-256", counts: { "hash-mismatch": 1 } },
      findings: [
        {
          ...{ code: "hash-mismatch", severity: "error", requirement: "C-REC-3" },
          ...{ file: "a.jsonl", line: 3, record: 2, event_id: "e2", message: expect.any(String) },
        },
      ],
    });
  });

  test("a failure names file, line, event, field and the flag that helps", async () => {
    const trail = jsonLines([...chainOf([{}, { outcome: "ok" }]), ...chainOf(1, { prefix: "n" })]);
    const { status, stdout } = await run(["verify", "a.jsonl"], { "a.jsonl": trail });
    expect(status).toBe(1);
    expect(stdout).toMatch(/a\.jsonl:2.*"e2".*\/outcome.*a\.jsonl:3.*--allow-segments.*FAIL/s);
  });

  test("standard input is read", async () => {
    const { stdout } = await runMain(["verify", "-", "--json"], { input: jsonLines(records.toSpliced(1, 1)) });
    expect(JSON.parse(stdout).findings).toMatchObject([{ code: "broken-link", kind: "unknown", line: 2 }]);
  });

  test.each([[[]], [["--json"]]])("a record's text cannot drive the terminal, with %j", async (flags) => {
    const hostile = "\u001b[2J\u009b\u202e\nPASS";
    const trail = jsonLines([
      { ...records[0], event_id: hostile, event_hash: hostile, extensions: { [hostile]: 1 } },
      { ...records[1], "\u202e": 1, event_hash: hostile },
      hostile,
    ]);
    const { status, stdout } = await run(["verify", "a.jsonl", ...flags], { "a.jsonl": trail });
    expect(status).toBe(1);
    expect(stdout).not.toMatch(/[^\n\P{C}]|^PASS/mu);
  });

  test.each([
    ["missing.jsonl", ["missing.jsonl"]],
    ["missing.json", ["a.jsonl", "--manifest", "missing.json"]],
    ["blake3", ["a.jsonl", "--manifest", "blake.json"]],
    ["abc", ["a.jsonl", "--head", "abc"]],
    ["--head", ["a.jsonl", "--head", head, "--head", head]],
    ["--threads", ["a.jsonl", "--threads", "0"]],
    ["--bogus", ["a.jsonl", "--bogus"]],
    ["source", []],
  ])("exit 2 names %s", async (named, args) => {
    const blake = JSON.stringify({ ...MANIFEST, chain_algorithm: "blake3" });
    const result = await run(["verify", ...args], { "a.jsonl": jsonLines(records), "blake.json": blake });
    expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(named) });
  });
});

describe("hash", () => {
  const unsealed = {
    "a.json": JSON.stringify(
      records.map(({ event_hash, ...rest }) => rest),
      null,
      2,
    ),
  };

  test("prints each record's hash, or its canonical form", async () => {
    expect((await run(["hash", "a.json"], unsealed)).stdout).toBe(
      jsonLines(records.map(({ event_hash }) => event_hash)),
    );
    expect((await run(["hash", "--canonical", "a.json"], unsealed)).stdout).toBe(jsonLines(records.map(canonicalOf)));
  });

  test("names a record that has no hash, and goes on", async () => {
    const result = await run(["hash", "a.jsonl"], {
      "a.jsonl": jsonLines([{ ...records[0], tool_name: 1 }, records[2]]),
    });
    expect(result).toEqual({ status: 1, stdout: `${head}\n`, stderr: expect.stringContaining("a.jsonl:1") });
  });
});
