import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { PASSWORD, skipWithoutPostgres, startPostgres } from "../../../scripts/postgres-server.js";
import { withLock } from "../../recorder/src/directory/lock.js";
import { readMark, writeMark } from "../../recorder/src/directory/mark.js";
import { runMain } from "./run-cli.js";
import { recordCalls, startFollowing, toolsIn, until } from "./support/following.js";
import { jsonl, makeRecords, workspace } from "./support/sample-trail.js";

test("a store is followed from before it exists, across rotation and a restart, until it is removed", async () => {
  const { path } = workspace();
  const args = ["export", path("store"), "--follow", "--cursor", path("cursor")];
  const record = (tools) => recordCalls(path("store"), tools, "--rotate-bytes", "1024");
  const first = startFollowing(args);
  await until(() => expect(first.stderr).toContain("Waiting"));
  await Promise.all([..."abcd"].map((writer) => record([1, 2, 3, 4, 5].map((call) => writer + call))));
  const whole = (await runMain(["export", path("store")])).stdout;
  await until(() => expect(first.stdout).toBe(whole));
  expect(readdirSync(path("store")).length).toBeGreaterThan(5);
  first.child.kill("SIGTERM");
  expect(await first.status).toBe(0);

  await record(["while stopped"]);
  const second = startFollowing(args);
  await until(() => expect(toolsIn(second.stdout)).toEqual(["while stopped"]));
  rmSync(path("store"), { recursive: true });
  expect(await second.status).toBe(1);
  expect(second.stderr).toContain("head-not-found");
});

test("show prints each row as it comes, and ends on SIGINT or a closed pipe", async () => {
  const { path, write } = workspace();
  const records = makeRecords(3);
  write("trail", "");
  const [interrupted, piped] = [1, 2].map(() => startFollowing(["show", path("trail"), "--follow"]));
  for (const [index, record] of records.slice(0, 2).entries()) {
    appendFileSync(path("trail"), jsonl([record]));
    const row = new RegExp(`^${index + 1} .* e${index + 1}\n`, "m");
    for (const run of [interrupted, piped]) await until(() => expect(run.stdout).toMatch(row));
  }
  expect(interrupted.stdout.match(/PRINCIPAL/g)).toHaveLength(1);
  interrupted.child.kill("SIGINT");
  piped.child.stdout.destroy();
  appendFileSync(path("trail"), jsonl([records[2]]));
  for (const run of [interrupted, piped]) expect([await run.status, run.stderr]).toEqual([0, ""]);
});

test("records past a busy writer's mark wait and are no fault, even if the cursor is among them", async () => {
  const { path, run } = workspace();
  const store = path("store");
  const next = (cursor) => run("export", store, "--cursor", path(cursor));
  await recordCalls(store, ["a"]);
  const mark = await readMark(store);
  await recordCalls(store, ["b"]);
  await writeMark(store, mark);
  expect(toolsIn((await next("ahead")).stdout)).toEqual(["a", "b"]);

  await withLock(store, { timeoutMs: 5000 }, async () => {
    const waits = { status: 0, stderr: expect.stringContaining("synced") };
    expect(await next("ahead")).toMatchObject({ ...waits, stdout: "" });
    const fresh = await next("fresh");
    expect(fresh).toMatchObject(waits);
    expect(toolsIn(fresh.stdout)).toEqual(["a"]);
  });
  expect(toolsIn((await next("fresh")).stdout)).toEqual(["b"]);
});

describe.skipIf(skipWithoutPostgres())("PostgreSQL", () => {
  let server = null;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server?.remove());

  test("is followed through an outage, with no transaction between polls, until rows are deleted", async () => {
    const { path } = workspace();
    const url = await server.createDatabase();
    await runMain(["init", url]);
    const run = startFollowing(["export", url, "--follow", "--cursor", path("cursor")]);
    await recordCalls(url, ["a", "b"]);
    await until(() => expect(toolsIn(run.stdout)).toEqual(["a", "b"]));
    const states = "SELECT state FROM pg_stat_activity WHERE application_name = 'audit-record'";
    await until(async () => expect(await server.sql(url, states)).toBe("idle"));

    await server.crash();
    await until(() => expect(run.stderr).toContain("tried again"));
    await server.start();
    await recordCalls(url, ["c"]);
    await until(() => expect(toolsIn(run.stdout)).toEqual(["a", "b", "c"]));

    // An edit before the cursor goes unseen, which shows that old rows are not read again.
    const edit = (sql) => server.sql(url, `ALTER TABLE audit_record.records DISABLE TRIGGER ALL; ${sql}`);
    await edit("UPDATE audit_record.records SET record = replace(record, 'alice', 'mabel') WHERE position = 1");
    await recordCalls(url, ["d"]);
    await until(() => expect(toolsIn(run.stdout)).toEqual(["a", "b", "c", "d"]));
    await edit("DELETE FROM audit_record.records WHERE position IN (1, 4)");
    expect(await run.status).toBe(1);
    expect(run.stderr).toMatch(/can be read again.*head-not-found/s);
    expect(run.stderr).not.toContain(PASSWORD);
  });
});
