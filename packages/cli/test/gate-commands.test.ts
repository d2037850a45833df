import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { openGateState } from "@audit-record/gate/internal/state";
import { expect, onTestFinished, test } from "vitest";
import { gateCommand, gateStateDirectory } from "../src/gate/state-flag.js";
import { runMain, scratchDirectory } from "./run-cli.js";

function setUp() {
  const home = scratchDirectory();
  const directory = join(home, "audit-record", "gate");
  const state = openGateState(directory);
  onTestFinished(() => state.close());
  return { directory, state, gate: (...args) => runMain(["gate", ...args], { env: { XDG_STATE_HOME: home } }) };
}

test("a change is listed, shown field by field with nothing hidden, and approved", async () => {
  const { state, gate } = setUp();
  const pins = state.pins("files", "first-use");
  const name = "read\n\u001b[2J";
  pins.observeTools([{ name, description: "Reads.", title: "Same" }], { complete: true });
  const changed = [{ name, description: "Reads.\n\u202e\u{e0041}\u009b", title: "Same" }];
  const [{ id }] = pins.observeTools(changed, { complete: true }).found;

  const listed = JSON.parse((await gate("pending", "--json")).stdout);
  expect(listed).toEqual([{ id, kind: "change", server: "files", tool: name }]);
  expect((await gate("pending")).stdout).toBe(`${id}  changed tool "read\\n\\u001b[2J" on server files (high)\n`);
  expect((await gate("diff", id)).stdout.split("\n").slice(3)).toEqual([
    "description",
    '  - "Reads."',
    String.raw`  + "Reads.\n\u202e\udb40\udc41\u009b"`,
    "",
  ]);

  expect(await gate("approve", id, "--approver", " ")).toMatchObject({ status: 2 });
  expect(await gate("approve", id, "--approver", "alice")).toMatchObject({ status: 0 });
  expect(pins.observeTools(changed, { complete: true }).verdicts.get(name)).toEqual({ status: "pinned" });
  expect(await gate("approve", id)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Nothing with the id"),
  });
});

test("a held call is shown with its exact numbers and no disguises, and denied under the account's name", async () => {
  const { state, gate } = setUp();
  const message = String.raw`{"params":{"arguments":{"n":9007199254740993,"run":"\u0072m \"{a}\"\u200b\\"}}}`;
  const held = state.hold({ server: "files", tool: "run", principal: "ci", message, seconds: 600 });
  const { stdout } = await gate("diff", held.id);
  expect(stdout).toContain('\n      "n": 9007199254740993,\n');
  expect(stdout).toContain(String.raw`"run": "rm \"{a}\"\u200b\\"`);
  expect(await gate("deny", held.id)).toMatchObject({ status: 0 });
  expect(await held.ended).toEqual({ how: "denied", approver: userInfo().username });
});

test("state that does not exist is empty and is not created, and state that cannot be read is exit 2", async () => {
  const { directory, gate } = setUp();
  expect(await gate("pending", "--json")).toMatchObject({ status: 0, stdout: "[]\n" });
  expect(await gate("diff", "../x")).toMatchObject({ status: 2 });
  expect(existsSync(directory)).toBe(false);
  const file = join(scratchDirectory(), "file");
  writeFileSync(file, "");
  expect(await gate("pending", "--gate-state", file)).toMatchObject({ status: 2, stdout: "" });
});

test.skipIf(process.platform === "win32")("the command in a refusal survives a shell", () => {
  const io = { env: { HOME: "/home/a" } };
  expect(gateCommand(io, gateStateDirectory(io, undefined), "approve", "1")).toBe("audit-record gate approve 1");
  const directory = `/srv/it's a "$HOME" *`;
  const words = execFileSync("sh", ["-c", `printf '%s\n' ${gateCommand(io, directory, "approve", "1")}`]);
  expect(String(words).split("\n").slice(-3)).toEqual(["--gate-state", directory, ""]);
});
