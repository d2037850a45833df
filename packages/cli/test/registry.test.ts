import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { sealRecord } from "@audit-record/chain";
import { expect, it } from "vitest";
import { runMain, scratchDirectory } from "./run-cli.js";

const REGISTRY = fileURLToPath(new URL("../../../registry/extensions", import.meta.url));
const FILE = join("entries", "test-meter.json");

/** A directory with one starting entry, and ways to work in it. */
async function author() {
  const cwd = scratchDirectory();
  const run = (...args) => runMain(args, { cwd });
  expect((await run("registry", "new", "test-meter", "--dir", "entries")).status).toBe(0);
  const entry = JSON.parse(readFileSync(join(cwd, FILE), "utf8"));
  return { cwd, run, entry, save: () => writeFileSync(join(cwd, FILE), JSON.stringify(entry)) };
}

it("starts an entry that passes the check, and never overwrites one", async () => {
  const { cwd, run, entry, save } = await author();
  entry.title = "Edited";
  save();
  expect(await run("registry", "check", "entries")).toMatchObject({ status: 0, stdout: "PASS  Valid: test-meter.\n" });
  expect(await run("registry", "new", "test-meter", "--dir", "entries")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("exists"),
  });
  expect(readFileSync(join(cwd, FILE), "utf8")).toContain("Edited");
});

it.each(["../escape", "Upper", "caller-governance"])("starts no entry named %s", async (type) => {
  const cwd = scratchDirectory();
  const { status, stderr } = await runMain(["registry", "new", type], { cwd });
  expect([status, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain(type);
});

it("gives a problem's file, pointer and fix, with no control character from the entry", async () => {
  const { run, entry, save } = await author();
  entry.properties.reason.type = "number";
  entry["\u001b[2J\u202e"] = true;
  save();
  const [text, json] = [await run("registry", "check", "entries"), await run("registry", "check", "entries", "--json")];
  expect([text.status, json.status]).toEqual([1, 1]);
  expect(text.stdout).toContain(`${FILE} at /properties/reason/type: A field must be a string or a boolean`);
  expect(text.stdout).toContain("Write a number as a string");
  expect(text.stdout + json.stdout).toMatch(/^[ -~\n]+$/);
  const pointers = ["/\u001b[2J\u202e", "/properties/reason/type"];
  expect(JSON.parse(json.stdout)).toMatchObject({ ok: false, problems: pointers.map((pointer) => ({ pointer })) });
});

it("passes the registry itself, but not another entry under one of its ids", async () => {
  expect((await runMain(["registry", "check", REGISTRY])).status).toBe(0);
  const { cwd, run, entry } = await author();
  entry["x-registration"].type = "caller-governance";
  writeFileSync(join(cwd, "entries", "caller-governance.json"), JSON.stringify(entry));
  const { status, stdout } = await run("registry", "check", "entries");
  expect([status, stdout]).toEqual([1, expect.stringContaining("is taken")]);
});

it("gives no pass to a directory that is empty or absent", async () => {
  const empty = scratchDirectory();
  for (const args of [
    ["check", empty],
    ["check", join(empty, "absent")],
    ["diff", join(empty, "absent"), REGISTRY],
  ]) {
    const { status, stderr } = await runMain(["registry", ...args]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(args[1])]);
  }
});

it("fails a diff on a break, and lists what is harmless", async () => {
  const { cwd, run, entry, save } = await author();
  cpSync(join(cwd, "entries"), join(cwd, "old"), { recursive: true });
  entry.properties.more = { type: "boolean", description: "More." };
  save();
  const harmless = await run("registry", "diff", "old", "entries");
  expect([harmless.status, harmless.stdout]).toEqual([0, expect.stringMatching(/^harmless .*"more".*\nPASS/)]);
  entry.required.push("reason");
  save();
  const breaking = await run("registry", "diff", "old", "entries", "--json");
  expect(breaking.status).toBe(1);
  expect(JSON.parse(breaking.stdout)).toMatchObject({
    ok: false,
    changes: [{ breaking: false }, { type: "test-meter", pointer: "/required", breaking: true }],
  });
});

it("verifies with an entry only if it passes the check", async () => {
  const { cwd, run, entry, save } = await author();
  const event = { principal_id: "p", event_type: "tool_call", tool_name: "t", outcome: "allowed" };
  const place = { event_id: "e1", occurred_at: "2026-01-01T00:00:00.000Z", previous_hash: null };
  const record = sealRecord(
    { ...event, ...place, extensions: { "test-meter": { decision: "permit" } } },
    { extensions: [{ type: "test-meter", entry }] },
  );
  writeFileSync(join(cwd, "trail.jsonl"), `${JSON.stringify(record)}\n`);
  expect((await run("verify", "trail.jsonl")).status).toBe(1);
  expect((await run("verify", "trail.jsonl", "--registry", "entries")).status).toBe(0);
  entry.properties.reason.pattern = "^(a+)+$";
  save();
  const { status, stderr } = await run("verify", "trail.jsonl", "--registry", "entries");
  expect([status, stderr]).toEqual([2, expect.stringContaining(`${FILE} at /properties/reason/pattern`)]);
});

it("verifies a private type, but does not say that it conforms to the contract, whatever status it claims", async () => {
  const { cwd, run, entry, save } = await author();
  entry["x-registration"].status = "registered";
  save();
  writeTrail(cwd, entry, entry.examples[0]);
  const { status, stdout } = await run("verify", "--strict", "--registry", "entries", "trail.jsonl");
  expect([status, stdout]).toEqual([0, expect.stringContaining("provisional-extension")]);
  expect(stdout).not.toContain("conforms to the contract");
  expect(stdout.split("Limits:")[1]).toContain("provisional");
});

it("suggests an upgrade for a newer word, and accepts the word with the newer entry", async () => {
  const { cwd, run } = await author();
  const file = join(cwd, "entries", "runtime-security.json");
  const entry = JSON.parse(readFileSync(join(REGISTRY, "runtime-security.json"), "utf8"));
  const verify = (...flags) => run("verify", ...flags, "trail.jsonl");
  writeFileSync(file, JSON.stringify(entry));
  writeTrail(cwd, entry, entry.examples[0]);
  expect((await verify("--registry", "entries")).stdout).toContain("conforms to the contract");

  entry.properties.severity.enum.push("critical");
  writeFileSync(file, JSON.stringify(entry));
  writeTrail(cwd, entry, { ...entry.examples[0], severity: "critical" });
  expect(await verify()).toMatchObject({ status: 1, stdout: expect.stringMatching(/upgrade.*--registry/s) });
  expect(await verify("--registry", "entries")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("provisional-extension"),
  });
});

function writeTrail(cwd, entry, data) {
  const { type } = entry["x-registration"];
  const fields = { event_id: "e1", occurred_at: "2026-06-01T00:00:00.000Z", principal_id: "p", tool_name: null };
  const record = { ...fields, event_type: "tool_call", outcome: "error", extensions: { [type]: data } };
  const sealed = sealRecord(
    { ...record, previous_hash: null },
    { extensions: [{ type, entry: structuredClone(entry) }] },
  );
  writeFileSync(join(cwd, "trail.jsonl"), `${JSON.stringify(sealed)}\n`);
}
