import { appendFileSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runCli } from "./run-cli.js";
import { chain, jsonl, makeRecords, purpose, workspace } from "./support/sample-trail.js";

test("200,000 faulty records, each of another principal, give a page under 2 MB in a small heap", () => {
  const { path, cwd } = workspace();
  let batch = [];
  for (const record of chain(200_000, (position) => ({ principal_id: `p${position}`, tool_name: `t${position}` }))) {
    if (batch.push({ ...record, outcome: "denied" }) < 10_000) continue;
    appendFileSync(path("trail"), jsonl(batch));
    batch = [];
  }
  const env = { ...process.env, NODE_OPTIONS: "--max-old-space-size=80" };
  expect(runCli(["verify", "trail", "--html", "page"], { cwd, env }).status).toBe(1);
  const page = readFileSync(path("page"));
  expect(page.length).toBeLessThan(2_000_000);
  expect(page.toString()).toContain("first 100 of 200,000");
});

test("so do findings of many kinds, in text that swells when escaped", async () => {
  const { path, write, run } = workspace();
  const long = "&".repeat(2000);
  const extensions = {
    "caller-governance": { ...purpose(long)["caller-governance"], flagged: long, [long]: long },
    [long]: {},
  };
  const fields = { event_id: long, principal_id: long, tool_name: long, outcome: long, occurred_at: long, extensions };
  write(
    "&".repeat(200),
    makeRecords(300, () => ({ ...fields, [long]: 1, previous_hash: "a".repeat(64) })),
  );
  expect((await run("verify", "&".repeat(200), "--html", "page")).status).toBe(1);
  const { length } = readFileSync(path("page"));
  expect(length).toBeGreaterThan(1_000_000);
  expect(length).toBeLessThan(2_000_000);
});
