import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { PASSWORD, skipWithoutPostgres, startPostgres } from "../../../scripts/postgres-server.js";
import { withLock } from "../../recorder/src/directory/lock.js";
import { runMain, startCli } from "./run-cli.js";
import { jsonl, purpose, workspace } from "./support/sample-trail.js";

const EVENT = {
  principal_id: "alice",
  event_type: "tool_call",
  tool_name: "search",
  outcome: "allowed",
  extensions: purpose("café"),
};

describe("a directory store", () => {
  storeTests(async ({ path }) => ({ store: [path("store")], recording: ["--rotate-bytes", "4096"] }));

  test("says how much it leaves out while the lock is held", async () => {
    const { path, run } = workspace();
    await runMain(["record", path("store")], { input: jsonl([EVENT]) });
    appendFileSync(path("store/000000000001.jsonl"), "planted\n");
    const held = await withLock(path("store"), { shared: false, timeoutMs: 60_000 }, async () =>
      run("verify", "store"),
    );
    expect(held).toMatchObject({ status: 0, stdout: expect.stringMatching(/held-back.*\n.*last 8 bytes/) });
    expect(await run("verify", "store")).toMatchObject({ status: 1, stderr: "" });
  });
});

describe.skipIf(skipWithoutPostgres())("a PostgreSQL store", () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server?.remove());

  storeTests(async ({ run }) => {
    const store = [await server.createDatabase(), "--chain", "billing"];
    expect((await run("init", ...store)).status).toBe(0);
    return { store, recording: [] };
  });
});

function storeTests(create) {
  test("is exported with its manifest, proven from, and reported on with no password", async () => {
    const space = workspace();
    const { run, write, path, keygen } = space;
    const { store, recording } = await create(space);
    const ids = (await runMain(["record", ...store, ...recording], { input: jsonl(Array(30).fill(EVENT)) })).stdout
      .trim()
      .split("\n");

    const { status, stdout } = await run("export", ...store, "--manifest-out", "manifest");
    expect(status).toBe(0);
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).event_id),
    ).toEqual(ids);
    write("export", stdout);

    const key = await keygen();
    await run("checkpoint", ...store, "--signing-key", "key", "--first", "--out", "latest");
    const held = ["--checkpoint", "latest", "--key", key, "--json"];
    const ofStore = JSON.parse((await run("verify", ...store, ...held, "--html", "page")).stdout);
    expect(ofStore).toMatchObject({ ok: true, anchored: 30, manifest: { chain_algorithm: "sha-256" } });
    expect(JSON.parse((await run("verify", "export", "--manifest", "manifest", ...held)).stdout)).toEqual({
      ...ofStore,
      files: ["export"],
    });
    expect(readFileSync(path("page"), "utf8")).not.toContain(PASSWORD);

    await run("prove", ...store, "--event", ids[17], "--checkpoint", "latest", "--out", "proof");
    expect(JSON.parse((await run("verify-proof", "proof", "--key", key)).stdout).event_id).toBe(ids[17]);
  });

  test("is signed while it is written, and every checkpoint holds afterwards", async () => {
    const space = workspace();
    const { store, recording } = await create(space);
    const key = await space.keygen();
    const start = (...args) => startCli(args, { cwd: space.cwd, stdio: ["pipe", "pipe", "ignore"] });
    const writer = start("record", ...store, ...recording);
    const feeding = setInterval(() => writer.stdin.write(jsonl([EVENT])), 5);
    try {
      for (const round of [1, 2, 3]) {
        await once(writer.stdout, "data");
        const previous = round === 1 ? ["--first"] : ["--previous", `c${round - 1}`];
        const signer = start("checkpoint", ...store, "--signing-key", "key", ...previous, "--out", `c${round}`);
        expect(await once(signer, "exit")).toEqual([0, null]);
      }
    } finally {
      clearInterval(feeding);
      writer.stdin.end();
      await once(writer, "exit");
    }
    const checkpoints = [1, 2, 3].flatMap((round) => ["--checkpoint", `c${round}`]);
    const report = JSON.parse((await space.run("verify", ...store, ...checkpoints, "--key", key, "--json")).stdout);
    expect(report.ok).toBe(true);
    expect(report.anchored).toBeGreaterThan(0);
  });
}
