import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { flipBit, referencePath } from "../../checkpoint/test/reference.js";
import { runMain } from "./run-cli.js";
import { canonical, edited, makeRecords, manifestFor, purpose, workspace } from "./support/sample-trail.js";

const RECORDS = makeRecords(7, (position) => ({ extensions: purpose(`café \u202e${position}`) }));

/** A trail, and a checkpoint of its first five records. */
async function signedTrail(records = RECORDS, ...flags) {
  const space = workspace();
  const key = await space.keygen();
  space.write("manifest", manifestFor("SHA-384"));
  space.write("trail", records.slice(0, 5));
  await space.run("checkpoint", "trail", "--signing-key", "key", "--first", "--out", "five", ...flags);
  space.write("trail", records);
  return {
    ...space,
    prove: (event, ...args) => space.run("prove", "trail", "--event", event, "--checkpoint", "five", ...args),
    check: (input, ...args) => runMain(["verify-proof", "-", "--key", key, ...args], { cwd: space.cwd, input }),
  };
}

test("a proof is one record's canonical form, its RFC 6962 path and the checkpoint", async () => {
  const { prove, check, path } = await signedTrail();
  const { status, stdout } = await prove("e3");
  expect(status).toBe(0);
  expect(stdout.split("\n\n")[0].split("\n")).toEqual([
    "c2sp.org/tlog-proof@v1",
    `extra ${Buffer.from(canonical(RECORDS[2])).toString("base64")}`,
    "index 2",
    ...referencePath(
      2,
      RECORDS.slice(0, 5).map((record) => record.event_hash),
    ),
  ]);
  expect(stdout.endsWith(`\n\n${readFileSync(path("five"), "utf8")}`)).toBe(true);

  const checked = await check(stdout);
  expect(checked).toMatchObject({ status: 0, stderr: expect.stringContaining("record 3 of 5") });
  expect(JSON.parse(checked.stdout)).toEqual(JSON.parse(canonical(RECORDS[2])));
  expect(checked.stdout).not.toContain("\u202e");
});

test("verify-proof prints nothing of a proof that was altered, or that another key signed", async () => {
  const { prove, check, run, write, keygen } = await signedTrail();
  const lines = (await prove("e3")).stdout.split("\n");
  const extra = (text) => `extra ${Buffer.from(text).toString("base64")}`;
  for (const [index, line] of [
    [1, extra(canonical(RECORDS[3]))],
    [1, extra(JSON.stringify({ ...RECORDS[2], approved_by: "the board" }))],
    [2, "index 3"],
    [4, flipBit(lines[4])],
  ]) {
    expect(await check(lines.with(index, line).join("\n"))).toMatchObject({ status: 1, stdout: "" });
  }
  write("proof", lines.join("\n"));
  expect(await run("verify-proof", "proof", "--key", await keygen("other"))).toMatchObject({ status: 1, stdout: "" });
  expect(await run("verify-proof", "proof")).toMatchObject({ status: 2, stdout: "" });
});

test("prove says why it has no proof", async () => {
  const { prove, write, keygen } = await signedTrail();
  const refusal = (cause) => ({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
  expect(await prove("e9")).toEqual(refusal('"e9"'));
  expect(await prove("e6")).toEqual(refusal("covers only 5"));
  expect(await prove("e3", "--key", await keygen("other"))).toEqual(refusal("checkpoint-untrusted"));
  write("trail", edited(RECORDS, 3));
  expect(await prove("e3")).toEqual(refusal("hash-mismatch"));
  write("trail", makeRecords(7));
  expect(await prove("e3")).toEqual(refusal("checkpoint-mismatch"));
});

test("a proof from a trail with another hash needs that trail's manifest", async () => {
  const { prove, check, path } = await signedTrail(makeRecords(7, undefined, "sha384"), "--manifest", "manifest");
  expect((await prove("e5", "--manifest", "manifest", "--out", "proof")).stderr).toContain("sha-384");
  const proof = readFileSync(path("proof"));
  expect((await check(proof, "--manifest", "manifest")).status).toBe(0);
  expect(await check(proof)).toMatchObject({ status: 1, stderr: expect.stringContaining("manifest") });
});
