import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, scratchDirectory } from "./run-cli.js";

test("a command that is not built says so, and gives no verdict", () => {
  const copy = join(scratchDirectory(), "bin", "audit-record.mjs");
  cpSync(CLI, copy);
  const { status, stderr } = spawnSync(process.execPath, [copy, "verify", "trail"], { encoding: "utf8" });
  expect(status).toBe(2);
  expect(stderr).toMatch(/^audit-record: .*bin\.js.*\n.*"npm run build".*\n$/);
});
