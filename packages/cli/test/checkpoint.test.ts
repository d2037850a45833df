import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { referenceRoot, signatureLine, signed } from "../../checkpoint/test/reference.js";
import { CLI, runMain } from "./run-cli.js";
import { edited, jsonl, makeRecords, ORIGIN, workspace } from "./support/sample-trail.js";

const RECORDS = makeRecords(7);
const REWRITTEN = makeRecords(7, (position) => (position === 2 ? { outcome: "denied" } : {}));
const textOf = (records, origin = ORIGIN) =>
  `${origin}\n${records.length}\n${referenceRoot(records.map((record) => record.event_hash))}\n`;

/** A key, a trail of seven records, and a checkpoint of the first five that the command did not make. */
async function signedTrail() {
  const space = workspace();
  const key = await space.keygen();
  const secret = readFileSync(space.path("key"), "utf8").trim();
  space.write("trail", RECORDS);
  space.write("five", signed(textOf(RECORDS.slice(0, 5)), secret));
  const sign = (...args) => space.run("checkpoint", "--signing-key", "key", ...args);
  const verify = async (...args) => {
    const { status, stdout } = await space.run("verify", "--json", "--key", key, ...args);
    return { status, ...JSON.parse(stdout) };
  };
  return { ...space, key, secret, sign, verify };
}

describe("keygen", () => {
  test("writes an owner-only private key, and prints only its verifier key", async () => {
    const { run, path } = workspace();
    const { status, stdout, stderr } = await run("keygen", "--name", ORIGIN, "--out", "key");
    expect(status).toBe(0);
    const [, id, encoded] = /^example\.org\/trail\+([0-9a-f]{8})\+(\S{44})\n$/.exec(stdout);
    expect(hash("sha256", Buffer.concat([Buffer.from(`${ORIGIN}\n`), Buffer.from(encoded, "base64")]))).toMatch(id);
    expect(statSync(path("key")).mode & 0o777).toBe(0o600);
    expect(stdout + stderr).not.toContain(readFileSync(path("key"), "utf8").trim().slice(-44));
  });

  test("overwrites nothing, follows no link, and leaves no file for a bad name", async () => {
    const { run, path, write } = workspace();
    write("taken", "mine");
    symlinkSync(path("target"), path("link"));
    for (const out of ["taken", "link", "-", "absent/key"]) {
      expect(await run("keygen", "--name", ORIGIN, "--out", out)).toMatchObject({ status: 2, stdout: "" });
    }
    expect((await run("keygen", "--name", "two words", "--out", "target")).status).toBe(2);
    expect(readFileSync(path("taken"), "utf8")).toBe("mine");
    expect(existsSync(path("target"))).toBe(false);
  });
});

describe("checkpoint", () => {
  test("signs the origin, size and RFC 6962 root, however the trail is filed", async () => {
    const { sign, write, secret } = await signedTrail();
    const expected = { status: 0, stdout: signed(textOf(RECORDS), secret) };
    expect(await sign("trail", "--first")).toMatchObject(expected);
    write("old.gz", gzipSync(jsonl(RECORDS.slice(0, 3))));
    write("new.json", JSON.stringify(RECORDS.slice(3), null, 2));
    expect(await sign("new.json", "old.gz", "--previous", "five")).toMatchObject(expected);
  });

  test.each([
    ["an edited trail", edited(RECORDS, 6), "hash-mismatch"],
    ["a rewritten trail", REWRITTEN, "checkpoint-mismatch"],
    ["a cut trail", RECORDS.slice(0, 4), "checkpoint-mismatch"],
  ])("refuses %s, and leaves the previous checkpoint alone", async (_, records, code) => {
    const { sign, write, path } = await signedTrail();
    const before = readFileSync(path("five"), "utf8");
    write("trail", records);
    const result = await sign("trail", "--previous", "five", "--out", "five");
    expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(code) });
    expect(readFileSync(path("five"), "utf8")).toBe(before);
  });

  test("refuses a previous checkpoint that is empty or another key's", async () => {
    const { sign, run, write, keygen } = await signedTrail();
    write("empty", "");
    expect(await sign("trail", "--previous", "empty")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--out"),
    });
    await keygen("other");
    expect(await run("checkpoint", "trail", "--signing-key", "other", "--previous", "five")).toMatchObject({
      status: 1,
      stdout: "",
    });
  });

  test("needs exactly one of --first and --previous, and the trail from its start", async () => {
    const { sign } = await signedTrail();
    for (const args of [[], ["--first", "--previous", "five"], ["--first", "--after", RECORDS[0].event_hash]]) {
      expect(await sign("trail", ...args)).toMatchObject({ status: 2, stdout: "" });
    }
  });

  test("--out replaces the previous checkpoint, and no other file", async () => {
    const { sign, path, write, secret } = await signedTrail();
    mkdirSync(path("folder"));
    write("folder/a.jsonl", RECORDS);
    for (const out of ["five", "key", "folder/a.jsonl", "folder/latest"]) {
      expect(await sign("folder", "--first", "--out", out)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(out),
      });
    }
    expect(await sign("trail", "--previous", "five", "--out", "five")).toMatchObject({ status: 0, stdout: "" });
    expect(readFileSync(path("five"), "utf8")).toBe(signed(textOf(RECORDS), secret));
  });

  test("takes the key from standard input or as Windows saves it, and warns if others can read it", async () => {
    const { sign, cwd, path, write, secret } = await signedTrail();
    const stdout = signed(textOf(RECORDS), secret);
    expect(
      (await runMain(["checkpoint", "trail", "--first", "--signing-key", "-"], { cwd, input: secret })).stdout,
    ).toBe(stdout);
    write("key", Buffer.from(`\ufeff${secret}\r\n`, "utf16le"));
    chmodSync(path("key"), 0o644);
    expect(await sign("trail", "--first")).toMatchObject({ stdout, stderr: expect.stringContaining("chmod 600") });
  });
});

describe("verify --checkpoint", () => {
  test("accepts a trail that has grown, ignores a witness, and says how far it is anchored", async () => {
    const { verify, run, key, keygen, path, write, secret } = await signedTrail();
    await keygen("witness", "witness.example");
    const text = textOf(RECORDS.slice(0, 6));
    write("six", signed(text, readFileSync(path("witness"), "utf8").trim()) + signatureLine(text, secret));
    expect(await verify("trail", "--checkpoint", "six", "--checkpoint", "five")).toMatchObject({
      status: 0,
      anchored: 6,
    });
    expect((await run("verify", "trail", "--checkpoint", "five", "--key", key)).stdout).toMatch(
      /Anchored +5 of 7 records/,
    );
  });

  test("fails on a cut tail, a rewrite or a deleted segment, each of which passes without it", async () => {
    const { verify, run, write, secret } = await signedTrail();
    const twoSegments = [...RECORDS, ...makeRecords(2, (position) => ({ event_id: `f${position}` }))];
    write("nine", signed(textOf(twoSegments), secret));
    for (const [records, checkpoint] of [
      [RECORDS.slice(0, 4), "five"],
      [REWRITTEN, "five"],
      [twoSegments.slice(7), "nine"],
    ]) {
      write("trail", records);
      expect((await run("verify", "trail")).status).toBe(0);
      expect(await verify("trail", "--checkpoint", checkpoint, "--integrity-only")).toMatchObject({
        status: 1,
        anchored: 0,
        findings: [{ code: "checkpoint-mismatch", file: checkpoint }],
      });
    }
  });

  test("does not trust a note that was changed, resaved or made for another origin", async () => {
    const { verify, path, write, secret } = await signedTrail();
    const note = readFileSync(path("five"), "utf8");
    const notes = [
      [note.replace("\n5\n", "\n4\n"), "changed or forged"],
      [note.replaceAll("\n", "\r\n"), "CRLF"],
      [note.replaceAll("\n", " \n").replace("\n \n", "\n\n"), "spaces"],
      [signed(textOf(RECORDS, "example.org/other"), secret), "origin"],
    ];
    for (const [index, [text]] of notes.entries()) write(`note${index}`, text);
    expect(await verify("trail", ...notes.flatMap((_, index) => ["--checkpoint", `note${index}`]))).toMatchObject({
      status: 1,
      findings: notes.map(([, cause]) => ({ code: "checkpoint-untrusted", message: expect.stringContaining(cause) })),
    });
  });

  test("fails under a wrong key, without calling the trail altered", async () => {
    const { run, keygen } = await signedTrail();
    const { status, stdout } = await run("verify", "trail", "--checkpoint", "five", "--key", await keygen("other"));
    expect(status).toBe(1);
    expect(stdout).toMatch(/checkpoint-untrusted.*FAIL +Every hash and link holds/s);
  });

  test("cannot check with half the options, a missing file, or a part of a trail", async () => {
    const { run, key } = await signedTrail();
    for (const [cause, ...args] of [
      ["--key", "--checkpoint", "five"],
      ["--checkpoint", "--key", key],
      ["absent", "--checkpoint", "absent", "--key", key],
      ["key.pub", "--checkpoint", "five", "--key", "key.pub"],
      ["--after", "--checkpoint", "five", "--key", key, "--after", RECORDS[0].event_hash],
    ]) {
      expect(await run("verify", "trail", ...args)).toEqual({
        status: 2,
        stdout: "",
        stderr: expect.stringContaining(cause),
      });
    }
  });
});

test("a private key in the wrong place is refused, and never printed", async () => {
  const { run, key, secret } = await signedTrail();
  for (const args of [
    ["verify", "trail", "--checkpoint", "five", "--key", secret],
    ["verify", "trail", "--checkpoint", "key", "--key", key],
    ["verify", "key", "--json"],
    ["checkpoint", "trail", "--first", "--signing-key", secret],
    ["verify-proof", "key", "--key", key],
    ["export", "key"],
    ["show", "key"],
  ]) {
    const { status, stdout, stderr } = await run(...args);
    expect(status).not.toBe(0);
    expect(stdout + stderr).not.toContain(secret.slice(-20));
  }
});

test("the PostgreSQL driver loads after a key or a source has come from a pipe", async () => {
  const { cwd, path, keygen } = workspace();
  await keygen();
  // No server listens there, so to get as far as connecting is success.
  const store = `postgres:///db?host=${encodeURIComponent(path("no-socket"))}`;
  // The test runner's NODE_PATH would hide the fault.
  const env = { ...process.env, NODE_PATH: "" };
  for (const args of [
    ["checkpoint", store, "--signing-key", "-", "--first", "--out", "latest"],
    ["verify", "/dev/stdin", store],
  ]) {
    const { stderr } = spawnSync("sh", ["-c", 'cat key | "$@"', "sh", process.execPath, CLI, ...args], { cwd, env });
    expect(String(stderr)).toContain("no-socket");
  }
});

test("a mismatch names the order of segments as a cause, if there are several", async () => {
  const { write, run, keygen } = workspace();
  const key = await keygen();
  const other = makeRecords(2, (position) => ({ event_id: `f${position}` }));
  write("trail", [...RECORDS, ...other]);
  await run("checkpoint", "trail", "--allow-segments", "--signing-key", "key", "--first", "--out", "note");
  const verify = async (records) => {
    write("trail", records);
    return (await run("verify", "trail", "--allow-segments", "--checkpoint", "note", "--key", key)).stdout;
  };
  expect(await verify([...other, ...RECORDS])).toMatch(/checkpoint-mismatch.*order in which they were signed/s);
  expect(await verify(makeRecords(9))).toMatch(/checkpoint-mismatch.*another trail\.\n/s);
});
