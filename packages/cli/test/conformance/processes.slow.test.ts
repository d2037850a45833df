import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { runCli, runMain, scratchDirectory, startCli } from "../run-cli.js";

const ADAPTER = fileURLToPath(new URL("misbehaving-adapter.js", import.meta.url));
// It misbehaves on the first of these, and should pass the second.
const ONLY = ["--only", "core/ids/neighbours", "--only", "core/ids/case"];

const pidsIn = (log) => readFileSync(log, "utf8").trim().split("\n");

async function expectAllEnded(log) {
  // A container may have nothing that reaps a zombie.
  const states = () => spawnSync("ps", ["-o", "stat=", "-p", pidsIn(log).join()], { encoding: "utf8" }).stdout;
  await vi.waitFor(() => expect(states()).not.toMatch(/^\s*[^Z\s]/m), 30_000);
}

describe("an adapter", () => {
  test.each([
    ["exits", /exited with status 3 without answering.*luck/s],
    ["is killed", /killed by SIGKILL/],
    ["hangs", /timed out/],
    ["floods", /flooded/],
    ["prints prose", /"checking\.\.\.", which is not JSON/],
    ["prints other JSON", /no answer: \/ok must be boolean/],
    ["prints bytes", /not UTF-8/],
    ["answers twice", /more than one line/],
  ])("that %s fails that vector, is restarted, and leaves no process", async (habit, reason) => {
    const log = join(scratchDirectory(), "pids");
    const timeout = habit === "hangs" ? "4" : "60";
    const run = await runMain([
      "conformance",
      "--json",
      "--timeout",
      timeout,
      ...ONLY,
      "--",
      process.execPath,
      ADAPTER,
      habit,
      log,
    ]);
    expect(run.status).toBe(1);
    expect(JSON.parse(run.stdout).results).toMatchObject([
      { status: "crashed", reason: expect.stringMatching(reason) },
      { status: "passed" },
    ]);
    expect(pidsIn(log)).toHaveLength(4);
    await expectAllEnded(log);
  });

  test("that never answers is given up, and every vector still counts against it", async () => {
    const log = join(scratchDirectory(), "pids");
    const run = await runMain([
      "conformance",
      "--json",
      "--timeout",
      "0.2",
      "--",
      process.execPath,
      ADAPTER,
      "hangs",
      log,
      "always",
    ]);
    const { passed, failed } = JSON.parse(run.stdout);
    expect([run.status, passed, failed > 500]).toEqual([1, 0, true]);
    expect(pidsIn(log).length).toBeLessThan(10);
    await expectAllEnded(log);
  });

  test("that fails at hello cannot be checked, and its words are made safe", async () => {
    const log = join(scratchDirectory(), "pids");
    const { status, stderr } = await runMain(["conformance", "--", process.execPath, ADAPTER, "exits", log, "hello"]);
    expect(status).toBe(2);
    expect(stderr).toMatch(/did not answer hello.*out of \\u001b\[2Jluck/s);
    await expectAllEnded(log);
  });

  test.skipIf(process.platform !== "linux")("that exits takes along a server in a session of its own", async () => {
    const log = join(scratchDirectory(), "pids");
    const hello = JSON.stringify({ name: "n", version: "1", ops: ["verify"], extensions: ["caller-governance"] });
    const script = `setsid sleep 600 & echo $! > '${log}'; read r; echo '${hello}'; while read r; do echo '{"ok":true}'; done`;
    expect((await runMain(["conformance", "--only", "core/ids/case", "--", "sh", "-c", script])).status).toBe(0);
    await expectAllEnded(log);
  });

  test("ends when the harness is interrupted", async () => {
    const log = join(scratchDirectory(), "pids");
    const harness = startCli([
      "conformance",
      "--timeout",
      "600",
      "--",
      process.execPath,
      ADAPTER,
      "hangs",
      log,
      "always",
    ]);
    await vi.waitFor(() => expect(existsSync(log) && pidsIn(log)).toHaveLength(2), 60_000);
    harness.kill("SIGINT");
    expect(await once(harness, "exit")).toEqual([null, "SIGINT"]);
    await expectAllEnded(log);
  });
});

describe("a verifier", () => {
  function judge(script, ...flags) {
    // The harness first checks that the command accepts a trail of one record.
    const guarded = `test "$(wc -l < "$1")" -eq 1 && exit 0; ${script}`;
    const temporary = scratchDirectory();
    const args = ["conformance", "--json", "--verifier", ...ONLY, ...flags, "--", "sh", "-c", guarded, "sh", "{}"];
    const { status, stdout } = runCli(args, { env: { ...process.env, TMPDIR: temporary } });
    expect(readdirSync(temporary)).toEqual([]);
    return [status, ...JSON.parse(stdout).results.map((result) => result.status)];
  }

  test("is given the records as JSON Lines, and any status but 0 refuses them", () => {
    expect(judge('test "$(wc -l < "$1")" -eq 3 || exit 7')).toEqual([0, "passed", "passed"]);
  });

  test("fails if it accepts or refuses everything", () => {
    expect(judge("exit 0")).toEqual([1, "failed", "passed"]);
    expect(judge("exit 1")).toEqual([1, "passed", "failed"]);
  });

  test.each(["kill -KILL $$", "sh -c 'kill -KILL $$'; exit $?"])("has not refused if it dies by %s", (script) => {
    expect(judge(script)).toEqual([1, "crashed", "crashed"]);
  });

  test.skipIf(process.platform !== "linux")("leaves no process that moved to another group", async () => {
    const log = join(scratchDirectory(), "pids");
    const script = `timeout 600 sh -c 'echo $$ >> "${log}"; exec sleep 600'; exit 0`;
    expect(judge(script, "--timeout", "2")).toEqual([1, "crashed", "crashed"]);
    await expectAllEnded(log);
  });

  test("has not refused if it times out, and leaves no process", async () => {
    const log = join(scratchDirectory(), "pids");
    expect(judge(`sleep 600 & echo $! >> '${log}'; wait`, "--timeout", "2")).toEqual([1, "crashed", "crashed"]);
    await expectAllEnded(log);
  });
});
