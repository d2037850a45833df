import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { edited, jsonl, makeRecords, workspace } from "./support/sample-trail.js";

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
