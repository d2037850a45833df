import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { edited, jsonl, makeRecords, manifestFor, workspace } from "./support/sample-trail.js";

const RECORDS = makeRecords(3);

test("--html changes neither the output nor the exit status, and overwrites no trail or key", () => {
  const { write, run, path, keygen } = workspace();
  write("trail", edited(RECORDS, 2));
  expect(run("verify", "trail", "--json", "--html", "page")).toEqual(run("verify", "trail", "--json"));
  expect(readFileSync(path("page"), "utf8")).toContain("first break is at record 2");
  write("other", RECORDS);
  keygen();
  for (const file of ["trail", "other", "key", "absent/page", "."]) {
    expect(run("verify", "trail", "--html", file)).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(file),
    });
  }
  expect(readFileSync(path("other"), "utf8")).toBe(jsonl(RECORDS));
});

test("an output may replace an earlier one of its kind, but no other evidence", () => {
  const { write, run, path, keygen } = workspace();
  write("trail", RECORDS);
  write("public", `${keygen()}\n`);
  write("manifest", manifestFor("sha-256"));
  run("checkpoint", "trail", "--signing-key", "key", "--first", "--out", "note");
  const prove = ["prove", "trail", "--event", "e1", "--checkpoint", "note", "--out"];
  for (const _ of ["new", "again"]) expect(run(...prove, "proof").status).toBe(0);
  write("older-note", readFileSync(path("note")));
  for (const [command, file, kind] of [
    [["verify", "trail", "--html"], "note", "a checkpoint"],
    [["verify", "trail", "--html"], "proof", "a proof"],
    [["verify", "trail", "--html"], "public", "a verifier key"],
    [["verify", "trail", "--html"], "manifest", "a manifest"],
    [prove, "older-note", "a checkpoint"],
  ]) {
    const before = readFileSync(path(file), "utf8");
    expect(run(...command, file)).toMatchObject({ status: 2, stderr: expect.stringContaining(kind) });
    expect(readFileSync(path(file), "utf8")).toBe(before);
  }
});
