// frozen/pruned-1 holds two stores of four records, three of them pruned, and a signing state. They are never
// regenerated: if this fails, pruned stores in use would fail too.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { postgresStore } from "@audit-record/postgres";
import { directoryStore } from "@audit-record/recorder";
import { expect, test } from "vitest";
import { describeWithServer, server } from "../../postgres/test/database.js";
import { runMain, scratchDirectory } from "./run-cli.js";

const FROZEN = fileURLToPath(new URL("frozen/pruned-1", import.meta.url));
const KEY = fileURLToPath(new URL("../../checkpoint/test/frozen/test-only", import.meta.url));
const TRUST = ["--key", readFileSync(`${KEY}.pub`, "utf8").trim(), "--checkpoint"];

const verify = async (cwd, ...args) => JSON.parse((await runMain(["verify", "--json", ...args], { cwd })).stdout);

/** Those of the ids that the store says it has had. */
async function confirmedBy(store, inDoubt) {
  const confirmed = [];
  await store.append({ inDoubt, inDoubtAfter: null, confirm: (ids) => confirmed.push(...ids), seal: () => [] });
  await store.close();
  return confirmed;
}

test("a pruned directory verifies, remembers its removed ids, and is signed from its state", async () => {
  const cwd = scratchDirectory();
  cpSync(FROZEN, cwd, { recursive: true });
  const trust = [...TRUST, "latest.checkpoint"];
  expect(await verify(cwd, "trail", "--allow-pruned", ...trust)).toMatchObject({ ok: true, pruned: 3, anchored: 2 });
  expect(await verify(cwd, "trail", "archive", ...trust)).toMatchObject({ ok: true, pruned: 0, anchored: 5 });
  const removed = "01a2af1d-3f1f-7000-9249-7a6d0151b37e";
  expect(await confirmedBy(directoryStore(join(cwd, "trail")), [removed, "other"])).toEqual([removed]);

  const signing = ["--signing-key", `${KEY}.key`, "--previous", "latest.checkpoint", "--state", "signing.state"];
  const { stdout, stderr } = await runMain(["checkpoint", "trail", "--allow-pruned", ...signing], { cwd });
  expect(stdout).toBe(readFileSync(join(cwd, "latest.checkpoint"), "utf8"));
  expect(stderr).not.toContain("The whole trail was read");
});

describeWithServer("a restored dump of a pruned chain", () => {
  test("verifies, and remembers its removed ids", async () => {
    const url = await server.createDatabase();
    await server.sql(url, readFileSync(join(FROZEN, "postgres.sql"), "utf8"));
    const report = await verify(FROZEN, url, "--allow-pruned", ...TRUST, "postgres.checkpoint");
    expect(report).toMatchObject({ ok: true, pruned: 3, records: 2, anchored: 1 });
    const removed = "01a2af1e-5694-7000-b402-0de8cc516e8e";
    expect(await confirmedBy(postgresStore(url), [removed, "other"])).toEqual([removed]);
  });
});
