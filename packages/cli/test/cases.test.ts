// Other implementations' files and reported faults. They are other people's work, so they live outside the repository.
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runCli } from "./run-cli.js";

const directory = fileURLToPath(new URL("../../../../shared/cases/", import.meta.url));
const cases = existsSync(directory) ? JSON.parse(readFileSync(`${directory}cases.json`, "utf8")) : [];

if (cases.length === 0) test("outside cases", ({ skip }) => skip("There is no ../shared/cases beside the repository."));

test.each(cases)("$name", ({ args, expect: { exit, says, has = [], errors, ...verdict } }) => {
  const { status, stdout, stderr } = runCli(["verify", "--json", ...args], { cwd: directory });
  expect(status).toBe(exit);
  if (exit === 2) return expect(stderr.toLowerCase()).toContain(says);
  const report = JSON.parse(stdout);
  expect(report).toMatchObject(verdict);
  for (const wanted of has) expect(report.findings).toContainEqual(expect.objectContaining(wanted));
  if (errors !== undefined) expect(report.findings.filter(({ severity }) => severity === "error")).toHaveLength(errors);
});
