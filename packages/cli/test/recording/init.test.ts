import { mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newDirectory } from "../../../recorder/test/support/events.js";
import { runMain } from "../run-cli.js";

async function initIn(args) {
  const cwd = newDirectory();
  mkdirSync(cwd);
  return { cwd, ...(await runMain(["init", ...args], { cwd, env: { HOME: join(cwd, "home") } })) };
}

test("~ is the home directory, and --group-readable applies there", async () => {
  const { cwd, status } = await initIn(["~/audit", "--group-readable"]);
  expect(status).toBe(0);
  expect(readdirSync(cwd)).toEqual(["home"]);
  expect(statSync(join(cwd, "home/audit/manifest.json")).mode & 0o777).toBe(0o640);
});

test.each([
  [["$DB_URL"], '"$DB_URL" was not expanded'],
  [["trail", "--grant-read", "auditor"], "--grant-read is for a PostgreSQL store"],
  [["trail", "--grant-chain", "ada"], "--grant-chain is for a PostgreSQL store"],
  [["postgres://127.0.0.1/audit", "--group-readable"], "--group-readable is for a directory store"],
])("init %j is refused, and creates nothing", async (args, reason) => {
  const { cwd, status, stderr } = await initIn(args);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(reason) });
  expect(readdirSync(cwd)).toEqual([]);
});
