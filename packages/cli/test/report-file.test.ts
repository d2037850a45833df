import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { edited, jsonl, makeRecords, manifestFor, workspace } from "./support/sample-trail.js";

const RECORDS = makeRecords(3);

test("--html changes neither the output nor the exit status, and overwrites no trail or key", async () => {
  const { write, run, path, keygen } = workspace();
  write("trail", edited(RECORDS, 2));
  expect(await run("verify", "trail", "--json", "--html", "page")).toEqual(await run("verify", "trail", "--json"));
  expect(readFileSync(path("page"), "utf8")).toContain("first break is at record 2");
  write("other", RECORDS);
  await keygen();
  for (const file of ["trail", "other", "key", "absent/page", "."]) {
    expect(await run("verify", "trail", "--html", file)).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(file),
    });
  }
  expect(readFileSync(path("other"), "utf8")).toBe(jsonl(RECORDS));
});

test("an output may replace an earlier one of its kind, but no other evidence", async () => {
  const { write, run, path, keygen } = workspace();
  write("trail", RECORDS);
  write("public", `${await keygen()}\n`);
  write("manifest", manifestFor("sha-256"));
  await run("checkpoint", "trail", "--signing-key", "key", "--first", "--out", "note");
  const prove = ["prove", "trail", "--event", "e1", "--checkpoint", "note", "--out"];
  for (const _ of ["new", "again"]) expect((await run(...prove, "proof")).status).toBe(0);
  write("older-note", readFileSync(path("note")));
  for (const [command, file, kind] of [
    [["verify", "trail", "--html"], "note", "a checkpoint"],
    [["verify", "trail", "--html"], "proof", "a proof"],
    [["verify", "trail", "--html"], "public", "a verifier key"],
    [["verify", "trail", "--html"], "manifest", "a manifest"],
    [prove, "older-note", "a checkpoint"],
  ]) {
    const before = readFileSync(path(file), "utf8");
    expect(await run(...command, file)).toMatchObject({ status: 2, stderr: expect.stringContaining(kind) });
    expect(readFileSync(path(file), "utf8")).toBe(before);
  }
});

test("a trail is not called whole when a head could not show that part of it is gone", async () => {
  const { write, run, path, keygen } = workspace();
  const last = makeRecords(2, (position) => ({ event_id: `f${position}` }));
  const head = ["--head", last[1].event_hash];
  const check = async (records, ...flags) => {
    write("trail", records);
    const { stdout } = await run("verify", "trail", "--html", "page", ...flags);
    expect(stdout).toContain("Anchored  all");
    return { stdout, page: readFileSync(path("page"), "utf8") };
  };
  const key = await keygen();
  write("trail", RECORDS);
  await run("checkpoint", "trail", "--signing-key", "key", "--first", "--out", "note");
  const signed = ["--checkpoint", "note", "--key", key];

  // Any number of segments may have stood before the head's own.
  for (const { stdout, page } of [
    await check(last, "--allow-segments", ...head),
    await check([...RECORDS, ...last], "--allow-segments", ...head, ...signed),
  ]) {
    expect(stdout).toContain("segments together");
    expect(page).toContain("may not be the whole trail");
    expect(page).toContain("a whole segment could have been removed");
  }
  expect((await check(last.slice(1), "--after", last[0].event_hash, ...head)).page).toContain(
    "may not be the whole trail",
  );
  expect((await check(RECORDS, "--allow-segments", ...signed)).page).toContain("Passed: the trail is intact</h2>");
});
