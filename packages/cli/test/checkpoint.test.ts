import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { referenceRoot, signatureLine, signed } from "../../checkpoint/test/reference.js";
import { CLI, runCli } from "./run-cli.js";
import { edited, jsonl, makeRecords, ORIGIN, workspace } from "./support/sample-trail.js";

const RECORDS = makeRecords(7);
const REWRITTEN = makeRecords(7, (position) => (position === 2 ? { outcome: "denied" } : {}));
const textOf = (records, origin = ORIGIN) =>
  `${origin}\n${records.length}\n${referenceRoot(records.map((record) => record.event_hash))}\n`;

/** A key, a trail of seven records, and a checkpoint of the first five that the command did not make. */
function signedTrail() {
  const space = workspace();
  const key = space.keygen();
  const secret = readFileSync(space.path("key"), "utf8").trim();
  space.write("trail", RECORDS);
  space.write("five", signed(textOf(RECORDS.slice(0, 5)), secret));
  const sign = (...args) => space.run("checkpoint", "--signing-key", "key", ...args);
  const verify = (...args) => {
    const { status, stdout } = space.run("verify", "--json", "--key", key, ...args);
    return { status, ...JSON.parse(stdout) };
  };
  return { ...space, key, secret, sign, verify };
}

describe("keygen", () => {
  test("writes an owner-only private key, and prints only its verifier key", () => {
    const { run, path } = workspace();
    const { status, stdout, stderr } = run("keygen", "--name", ORIGIN, "--out", "key");
    expect(status).toBe(0);
    const [, id, encoded] = /^example\.org\/trail\+([0-9a-f]{8})\+(\S{44})\n$/.exec(stdout);
    expect(hash("sha256", Buffer.concat([Buffer.from(`${ORIGIN}\n`), Buffer.from(encoded, "base64")]))).toMatch(id);
    expect(statSync(path("key")).mode & 0o777).toBe(0o600);
    expect(stdout + stderr).not.toContain(readFileSync(path("key"), "utf8").trim().slice(-44));
  });

  test("overwrites nothing, follows no link, and leaves no file for a bad name", () => {
    const { run, path, write } = workspace();
    write("taken", "mine");
    symlinkSync(path("target"), path("link"));
    for (const out of ["taken", "link", "-", "absent/key"]) {
      expect(run("keygen", "--name", ORIGIN, "--out", out)).toMatchObject({ status: 2, stdout: "" });
    }
    expect(run("keygen", "--name", "two words", "--out", "target").status).toBe(2);
    expect(readFileSync(path("taken"), "utf8")).toBe("mine");
    expect(existsSync(path("target"))).toBe(false);
  });
});

describe("checkpoint", () => {
  test("signs the origin, size and RFC 6962 root, however the trail is filed", () => {
    const { sign, write, secret } = signedTrail();
    const expected = { status: 0, stdout: signed(textOf(RECORDS), secret) };
    expect(sign("trail", "--first")).toMatchObject(expected);
    write("old.gz", gzipSync(jsonl(RECORDS.slice(0, 3))));
    write("new.json", JSON.stringify(RECORDS.slice(3), null, 2));
    expect(sign("new.json", "old.gz", "--previous", "five")).toMatchObject(expected);
  });

  test.each([
    ["an edited trail", edited(RECORDS, 6), "hash-mismatch"],
    ["a rewritten trail", REWRITTEN, "checkpoint-mismatch"],
    ["a cut trail", RECORDS.slice(0, 4), "checkpoint-mismatch"],
  ])("refuses %s, and leaves the previous checkpoint alone", (_, records, code) => {
    const { sign, write, path } = signedTrail();
    const before = readFileSync(path("five"), "utf8");
    write("trail", records);
    const result = sign("trail", "--previous", "five", "--out", "five");
    expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(code) });
    expect(readFileSync(path("five"), "utf8")).toBe(before);
  });

  test("refuses a previous checkpoint that is empty or another key's", () => {
    const { sign, run, write, keygen } = signedTrail();
    write("empty", "");
    expect(sign("trail", "--previous", "empty")).toMatchObject({ status: 1, stderr: expect.stringContaining("--out") });
    keygen("other");
    expect(run("checkpoint", "trail", "--signing-key", "other", "--previous", "five")).toMatchObject({
      status: 1,
      stdout: "",
    });
  });

  test("needs exactly one of --first and --previous, and the trail from its start", () => {
    const { sign } = signedTrail();
    for (const args of [[], ["--first", "--previous", "five"], ["--first", "--after", RECORDS[0].event_hash]]) {
      expect(sign("trail", ...args)).toMatchObject({ status: 2, stdout: "" });
    }
  });

  test("--out replaces the previous checkpoint, and no other file", () => {
    const { sign, path, write, secret } = signedTrail();
    mkdirSync(path("folder"));
    write("folder/a.jsonl", RECORDS);
    for (const out of ["five", "key", "folder/a.jsonl", "folder/latest"]) {
      expect(sign("folder", "--first", "--out", out)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(out),
      });
    }
    expect(sign("trail", "--previous", "five", "--out", "five")).toMatchObject({ status: 0, stdout: "" });
    expect(readFileSync(path("five"), "utf8")).toBe(signed(textOf(RECORDS), secret));
  });

  test("takes the key from standard input or as Windows saves it, and warns if others can read it", () => {
    const { sign, cwd, path, write, secret } = signedTrail();
    const stdout = signed(textOf(RECORDS), secret);
    expect(runCli(["checkpoint", "trail", "--first", "--signing-key", "-"], { cwd, input: secret }).stdout).toBe(
      stdout,
    );
    write("key", Buffer.from(`\ufeff${secret}\r\n`, "utf16le"));
    chmodSync(path("key"), 0o644);
    expect(sign("trail", "--first")).toMatchObject({ stdout, stderr: expect.stringContaining("chmod 600") });
  });
});

describe("verify --checkpoint", () => {
  test("accepts a trail that has grown, ignores a witness, and says how far it is anchored", () => {
    const { verify, run, key, keygen, path, write, secret } = signedTrail();
    keygen("witness", "witness.example");
    const text = textOf(RECORDS.slice(0, 6));
    write("six", signed(text, readFileSync(path("witness"), "utf8").trim()) + signatureLine(text, secret));
    expect(verify("trail", "--checkpoint", "six", "--checkpoint", "five")).toMatchObject({ status: 0, anchored: 6 });
    expect(run("verify", "trail", "--checkpoint", "five", "--key", key).stdout).toMatch(/Anchored +5 of 7 records/);
  });

  test("fails on a cut tail, a rewrite or a deleted segment, each of which passes without it", () => {
    const { verify, run, write, secret } = signedTrail();
    const twoSegments = [...RECORDS, ...makeRecords(2, (position) => ({ event_id: `f${position}` }))];
    write("nine", signed(textOf(twoSegments), secret));
    for (const [records, checkpoint] of [
      [RECORDS.slice(0, 4), "five"],
      [REWRITTEN, "five"],
      [twoSegments.slice(7), "nine"],
    ]) {
      write("trail", records);
      expect(run("verify", "trail").status).toBe(0);
      expect(verify("trail", "--checkpoint", checkpoint, "--integrity-only")).toMatchObject({
        status: 1,
        anchored: 0,
        findings: [{ code: "checkpoint-mismatch", file: checkpoint }],
      });
    }
  });

  test("does not trust a note that was changed, resaved or made for another origin", () => {
    const { verify, path, write, secret } = signedTrail();
    const note = readFileSync(path("five"), "utf8");
    const notes = [
      [note.replace("\n5\n", "\n4\n"), "changed or forged"],
      [note.replaceAll("\n", "\r\n"), "CRLF"],
      [note.replaceAll("\n", " \n").replace("\n \n", "\n\n"), "spaces"],
      [signed(textOf(RECORDS, "example.org/other"), secret), "origin"],
    ];
    for (const [index, [text]] of notes.entries()) write(`note${index}`, text);
    expect(verify("trail", ...notes.flatMap((_, index) => ["--checkpoint", `note${index}`]))).toMatchObject({
      status: 1,
      findings: notes.map(([, cause]) => ({ code: "checkpoint-untrusted", message: expect.stringContaining(cause) })),
    });
  });

  test("fails under a wrong key, without calling the trail altered", () => {
    const { run, keygen } = signedTrail();
    const { status, stdout } = run("verify", "trail", "--checkpoint", "five", "--key", keygen("other"));
    expect(status).toBe(1);
    expect(stdout).toMatch(/checkpoint-untrusted.*FAIL +Every hash and link holds/s);
  });

  test("cannot check with half the options, a missing file, or a part of a trail", () => {
    const { run, key } = signedTrail();
    for (const [cause, ...args] of [
      ["--key", "--checkpoint", "five"],
      ["--checkpoint", "--key", key],
      ["absent", "--checkpoint", "absent", "--key", key],
      ["key.pub", "--checkpoint", "five", "--key", "key.pub"],
      ["--after", "--checkpoint", "five", "--key", key, "--after", RECORDS[0].event_hash],
    ]) {
      expect(run("verify", "trail", ...args)).toEqual({
        status: 2,
        stdout: "",
        stderr: expect.stringContaining(cause),
      });
    }
  });
});

test("a private key in the wrong place is refused, and never printed", () => {
  const { run, key, secret } = signedTrail();
  for (const args of [
    ["verify", "trail", "--checkpoint", "five", "--key", secret],
    ["verify", "trail", "--checkpoint", "key", "--key", key],
    ["verify", "key", "--json"],
    ["checkpoint", "trail", "--first", "--signing-key", secret],
    ["verify-proof", "key", "--key", key],
    ["export", "key"],
    ["show", "key"],
  ]) {
    const { status, stdout, stderr } = run(...args);
    expect(status).not.toBe(0);
    expect(stdout + stderr).not.toContain(secret.slice(-20));
  }
});

test("the PostgreSQL driver loads after a key or a source has come from a pipe", () => {
  const { cwd, path, keygen } = workspace();
  keygen();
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

test("a mismatch names the order of segments as a cause, if there are several", () => {
  const { write, run, keygen } = workspace();
  const key = keygen();
  const other = makeRecords(2, (position) => ({ event_id: `f${position}` }));
  write("trail", [...RECORDS, ...other]);
  run("checkpoint", "trail", "--allow-segments", "--signing-key", "key", "--first", "--out", "note");
  const verify = (records) => {
    write("trail", records);
    return run("verify", "trail", "--allow-segments", "--checkpoint", "note", "--key", key).stdout;
  };
  expect(verify([...other, ...RECORDS])).toMatch(/checkpoint-mismatch.*order in which they were signed/s);
  expect(verify(makeRecords(9))).toMatch(/checkpoint-mismatch.*another trail\.\n/s);
});
