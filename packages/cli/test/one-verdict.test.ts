// Gives every kind of damaged trail to the command and to the library, in both orders, and compares all that they say.
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { checkpointAnchor, createCheckpoint, generateKeyPair } from "@audit-record/checkpoint";
import { allExtensions as extensions } from "@audit-record/extensions";
import { createRecorder, directoryStore } from "@audit-record/recorder";
import { assess, formatText } from "@audit-record/report";
import { verifyTrail } from "@audit-record/trail";
import { expect, onTestFinished, test } from "vitest";
import { chainOf, jsonLines, MANIFEST } from "../../chain/test/support/trail.js";
import { withLock } from "../../recorder/dist/directory/lock.js";
import { runMain, scratchDirectory } from "./run-cli.js";

const KEYS = generateKeyPair("example.org/one-verdict");
const FLAG_OF = {
  strict: "--strict",
  integrityOnly: "--integrity-only",
  allowSegments: "--allow-segments",
  recursive: "--recursive",
};

/** A store of eight records, and beside it a directory that is empty at first. */
async function makeTrail() {
  const root = scratchDirectory();
  const [store, other] = [join(root, "store"), join(root, "other")];
  const recorder = createRecorder({ store: directoryStore(store), extensions });
  for (let number = 1; number <= 8; number++) {
    const governance = { purpose_declared: `purpose ${number}`, session_id: null };
    const event = { principal_id: "alice", event_type: "tool_call", tool_name: "export", outcome: "allowed" };
    recorder.record({ ...event, extensions: { "caller-governance": governance } });
  }
  await recorder.close();
  mkdirSync(other);
  const file = join(store, "000000000001.jsonl");
  const lines = readFileSync(file, "utf8").split(/(?<=\n)/);
  const rewrite = (changed) => writeFileSync(file, changed.join(""));
  const edit = (from, to) => rewrite(lines.with(7, lines[7].replace(from, to)));
  const hashes = lines.map((line) => JSON.parse(line).event_hash);
  return { root, store, other, file, lines, hashes, rewrite, edit };
}

async function sign({ root, store, other }, options) {
  const verify = (observers) => verifyTrail([store, other], { extensions, ...options, ...observers });
  const { checkpoint } = await createCheckpoint(verify, { signingKey: KEYS.signingKey, previous: null });
  writeFileSync(join(root, "checkpoint"), checkpoint);
  return { ...options, checkpoint: join(root, "checkpoint") };
}

function addForeignSegment({ other }, changes = [{}]) {
  writeFileSync(join(other, "theirs.jsonl"), jsonLines(chainOf(changes)));
  writeFileSync(join(other, "manifest.json"), JSON.stringify(MANIFEST));
  return { allowSegments: true };
}

async function hideTail({ store, lines, hashes }) {
  const length = String(lines.slice(0, 5).join("").length).padStart(16, "0");
  writeFileSync(join(store, ".store/synced"), `000000000001.jsonl ${length} ${hashes[4]}\n`);
  symlinkSync("nowhere", join(store, "dangling"));
  await new Promise((locked) => {
    withLock(
      store,
      { shared: false, timeoutMs: 60_000 },
      () => new Promise((release) => locked(onTestFinished(release))),
    );
  });
}

// Each row: what is done to the trail (which may give options), the verdict, and the findings' codes.
const CASES = {
  "an honest trail": [() => {}, "unanchored", []],
  "a head": [({ hashes }) => ({ head: hashes[7] }), "anchored-by-head", []],
  "an older head": [({ hashes }) => ({ head: hashes[3] }), "partly-anchored", []],
  "a checkpoint": [sign, "anchored-by-checkpoint", []],
  "two segments under a checkpoint": [(t) => sign(t, addForeignSegment(t)), "anchored-by-checkpoint", []],
  "an edit": [({ edit }) => edit("alice", "eve"), "not-intact", ["hash-mismatch"]],
  "a deletion": [({ rewrite, lines }) => rewrite(lines.toSpliced(3, 1)), "not-intact", ["broken-link"]],
  "a lost start": [({ rewrite, lines }) => rewrite(lines.slice(1)), "not-intact", ["missing-start"]],
  "a torn end": [({ file }) => appendFileSync(file, '{"event_ha'), "not-intact", ["torn-tail"]],
  "a wiped store": [({ rewrite }) => rewrite([]), "not-intact", ["empty-trail"]],
  "NUL bytes": [({ rewrite, lines }) => rewrite(["\0\0\0\0", ...lines]), "not-intact", ["malformed"]],
  "dropped nulls": [({ edit }) => edit(',"session_id":null', ""), "not-intact", ["hash-mismatch"]],
  "a repeated key": [({ edit }) => edit("{", '{"outcome":"denied",'), "not-intact", ["duplicate-key"]],
  "a retry": [({ file, lines }) => appendFileSync(file, lines[7]), "not-intact", ["broken-link", "duplicate-event-id"]],
  "a planted segment": [(t) => void addForeignSegment(t), "not-intact", ["chain-restart"]],
  "a cut under a head": [
    (t) => t.rewrite(t.lines.slice(0, 5)) ?? { head: t.hashes[7] },
    "not-intact",
    ["head-not-found"],
  ],
  "a cut under a checkpoint": [
    (t) => sign(t).finally(() => t.rewrite(t.lines.slice(0, 5))),
    "not-intact",
    ["checkpoint-mismatch"],
  ],
  "a forged checkpoint": [
    (t) => sign(t).finally(() => writeFileSync(join(t.root, "checkpoint"), "x")),
    "untrusted-checkpoint",
    ["checkpoint-untrusted"],
  ],
  "an added field": [
    ({ edit }) => edit("{", '{"approved_by":"cfo",') ?? { integrityOnly: true },
    "not-intact",
    ["unprotected-field"],
  ],
  "an added witness": [
    ({ edit }) => edit("{", '{"anchor_witness":"cfo",') ?? { integrityOnly: true },
    "not-intact",
    ["invalid-core", "unprotected-field"],
  ],
  "padding, beside another's trail": [
    (t) => t.edit("alice", "alice ") ?? addForeignSegment(t),
    "not-intact",
    ["not-normalized"],
  ],
  "padding, with no manifest": [
    (t) => t.edit("alice", "alice ") ?? rmSync(join(t.store, "manifest.json")),
    "not-intact",
    ["not-normalized"],
  ],
  "padding, with no side directory": [
    (t) => t.edit("alice", "alice ") ?? rmSync(join(t.store, ".store"), { recursive: true }),
    "not-intact",
    ["not-normalized"],
  ],
  "padding in an archived file": [
    (t) => t.edit("alice", "alice ") ?? renameSync(t.file, join(t.other, "000000000001.jsonl")),
    "not-intact",
    ["not-normalized"],
  ],
  "padding in another's trail": [
    (t) => addForeignSegment(t, [{ principal_id: "bob ", column: "x" }]),
    "unanchored",
    ["not-normalized", "unprotected-field"],
  ],
  "an invalid record": [(t) => addForeignSegment(t, [{ outcome: "maybe" }]), "nonconforming", ["invalid-core"]],
  "a subdirectory": [(t) => cpSync(t.file, join(t.store, "old/copy")) ?? { strict: true }, "warnings", ["unread-file"]],
  "an edit in a subdirectory": [
    (t) => {
      t.rewrite(t.lines.slice(0, 7));
      mkdirSync(join(t.other, "later"));
      writeFileSync(join(t.other, "later/rest"), t.lines[7].replace("alice", "eve"));
      return { recursive: true };
    },
    "not-intact",
    ["hash-mismatch"],
  ],
  "a checksum list": [
    ({ other }) => writeFileSync(join(other, "SHA256SUMS"), "ab  x\n"),
    "unanchored",
    ["unread-file"],
  ],
  "a link to the current file": [({ file, other }) => symlinkSync(file, join(other, "current")), "unanchored", []],
  "an edit behind a held lock": [
    (t) => t.edit("alice", "eve") ?? hideTail(t),
    "unanchored",
    ["held-back", "unread-file"],
  ],
};

test.each(Object.entries(CASES))("%s gets one verdict and one list of limits", async (_, [damage, verdict, codes]) => {
  const trail = await makeTrail();
  const { checkpoint, ...options } = (await damage(trail)) ?? {};
  const flags = Object.entries(options).flatMap(([name, value]) => FLAG_OF[name] ?? [`--${name}`, value]);
  if (checkpoint) flags.push("--checkpoint", checkpoint, "--key", KEYS.verifierKey);
  const anchors = () =>
    checkpoint && [
      checkpointAnchor([{ file: checkpoint, text: readFileSync(checkpoint) }], { verifierKey: KEYS.verifierKey }),
    ];

  const ways = [
    [trail.store, trail.other],
    [trail.other, trail.store],
  ].map(async (sources, index) => {
    const page = join(trail.root, `${index}.html`);
    const [library, json, text] = await Promise.all([
      verifyTrail(sources, { extensions, ...options, anchors: anchors() }),
      runMain(["verify", ...sources, ...flags, "--json"]),
      runMain(["verify", ...sources, ...flags, "--html", page]),
    ]);
    return { library, json, text, html: readFileSync(page, "utf8") };
  });
  const results = await Promise.all(ways);

  const [{ library: report }] = results;
  const assessment = assess(report);
  expect([assessment.verdict, Object.keys(report.counts)]).toEqual([verdict, codes]);
  // Only the command names flags in its messages. The order of files with no records is no part of a verdict.
  const comparable = (each) => ({
    ...each,
    files: each.files.toSorted(),
    findings: each.findings.map((found) => ({ ...found, message: "" })),
  });
  const fromVerdictOn = (output) => output.slice(output.search(/^(PASS|FAIL)/m));
  for (const { library, json, text, html } of results) {
    expect(comparable(library)).toEqual(comparable(report));
    expect(comparable(JSON.parse(json.stdout))).toEqual(comparable(report));
    expect(assess(JSON.parse(json.stdout))).toEqual(assessment);
    expect([json.status, text.status]).toEqual(Array(2).fill(assessment.ok ? 0 : 1));
    expect(JSON.stringify(library.findings)).not.toMatch(/ --[a-z]/);
    expect(text.stdout).not.toMatch(/`[a-z]+[A-Z]\w+`/);

    expect(fromVerdictOn(text.stdout)).toBe(fromVerdictOn(formatText(report)));
    const inText = text.stdout.split("Limits:\n")[1]?.trim().split(/\n +/) ?? [];
    const onPage = [...html.matchAll(/<li data-limit="([^"]+)">(.*?)<\/li>/g)].map(([, code, message]) => ({
      code,
      message: message.replace(/&#(\d+);/g, (_, unit) => String.fromCharCode(unit)),
    }));
    expect(inText).toEqual(assessment.limits.map(({ message }) => message));
    expect(onPage).toEqual(assessment.limits);
    expect(html).toContain(`data-verdict="${verdict}"`);
  }
});

test("checkpoint, prove and export say what they left out", async () => {
  const { root, store, lines } = await makeTrail();
  mkdirSync(join(store, "archive"));
  writeFileSync(join(root, "key"), KEYS.signingKey, { mode: 0o600 });
  const signed = join(root, "signed");
  for (const args of [
    ["checkpoint", store, "--signing-key", join(root, "key"), "--first", "--out", signed],
    ["prove", store, "--checkpoint", signed, "--event", JSON.parse(lines[0]).event_id],
    ["export", store],
  ]) {
    expect(await runMain(args)).toMatchObject({ status: 0, stderr: expect.stringMatching(/not read/) });
  }
});

test("with no source, the default store is read and named", async () => {
  const { root, store } = await makeTrail();
  const env = { XDG_STATE_HOME: root };
  expect(await runMain(["verify"], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("default store"),
  });
  cpSync(store, join(root, "audit-record/trail"), { recursive: true });
  const { status, stdout, stderr } = await runMain(["verify", "--json"], { env });
  expect([status, JSON.parse(stdout).records]).toEqual([0, 8]);
  expect(stderr).toContain(join(root, "audit-record/trail"));
});

test("a directory of stores needs --each, whose status is that of the worst trail", async () => {
  const { root, store, other, edit } = await makeTrail();
  cpSync(store, other, { recursive: true });
  expect(await runMain(["verify", root])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--recursive.*--each/),
  });
  expect((await runMain(["verify", "--each", root, "--strict"])).status).toBe(0);
  writeFileSync(join(other, "rest.zip"), "PK\x03\x04");
  expect((await runMain(["verify", "--each", root])).status).toBe(2);
  edit("alice", "eve");
  const { status, stdout } = await runMain(["verify", "--each", root, "--json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    trails: [
      { name: "other", ok: false },
      { name: "store", ok: false, counts: { "hash-mismatch": 1 } },
    ],
  });
});
