import { createHash } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { allExtensions as extensions } from "@audit-record/extensions";
import { createRecorder, directoryStore } from "@audit-record/recorder";
import { verifyTrail } from "@audit-record/trail";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { checkEvidence, eraseEvidence, keepEvidence, readEvidence } from "../src/index.js";

const NOT_KEPT = { payload_commitment: null, payload_state: "not-kept", payload_redacted: false };

function setUp(options = {}) {
  const root = mkdtempSync(join(tmpdir(), "evidence-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [directory, trail] = [join(root, "evidence"), join(root, "trail")];
  const errors = [];
  const open = () =>
    keepEvidence({ directory, pseudonyms: true, onError: ({ code }) => errors.push(code), ...options });
  const files = () =>
    readdirSync(directory, { recursive: true })
      .map((name) => join(directory, name))
      .filter((path) => statSync(path).isFile());
  const holding = (text) => files().filter((path) => readFileSync(path).includes(text));

  /** Keeps a payload, and gives a function that records its event. */
  function keep(name, text, keeper = open()) {
    const owner = keeper.identify(name);
    const data = keeper.keep(Buffer.from(text), owner);
    return async () => {
      const recorder = createRecorder({ store: directoryStore(trail), extensions });
      const event = { principal_id: owner.id, event_type: "tool_call", tool_name: "write", outcome: "allowed" };
      const { eventId } = recorder.record({ ...event, extensions: { "call-evidence": data } });
      expect(await recorder.close({ timeoutMs: 100_000 })).toBe(true);
      return eventId;
    };
  }
  const readRecords = (onRecord) => verifyTrail([trail], { extensions, onRecord });
  const erase = (selector) => eraseEvidence({ directory, stores: [directoryStore(trail)], readRecords, ...selector });
  async function verify(more) {
    const check = checkEvidence(directory);
    return check.finish(await verifyTrail([trail], { extensions, onRecord: check.onRecord, ...more }));
  }
  return { root, directory, trail, errors, open, files, holding, keep, erase, verify };
}

describe("keeping", () => {
  test("a commitment is the hash of a fresh salt and the bytes, in files that only their owner can read", () => {
    const { open, holding, directory } = setUp({ redact: ["pin"] });
    const keeper = open();
    const kept = [1, 2].map(() => keeper.keep(Buffer.from('{"a":1e400,"PIN":7}'), keeper.identify("ann")));
    const contents = holding("1e400").map((path) => readFileSync(path));
    expect(contents.map((bytes) => bytes.subarray(32).toString())).toEqual(['{"a":1e400}', '{"a":1e400}']);
    const hashes = contents.map((bytes) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`);
    expect(kept.map((data) => data.payload_commitment).sort()).toEqual(hashes.sort());
    expect(kept[0]).toMatchObject({ payload_state: "whole", payload_redacted: true });
    for (const name of [".", ...readdirSync(directory, { recursive: true })]) {
      expect(statSync(join(directory, name)).mode & 0o077).toBe(0);
    }
  });

  test("keepers share pseudonyms, and spellings that a record cannot tell apart are one name", () => {
    const { open, directory } = setUp();
    const { id } = open().identify("Zoe\u0308 ");
    expect(open().identify("Zoë").id).toBe(id);
    expect(open().identify("Zoe").id).not.toBe(id);
    expect(readEvidence(directory).nameOf(id)).toBe("Zoë");
    expect(readEvidence(directory).pseudonymsOf("Zoe\u0308")).toEqual([id]);
  });

  test("the limits are shared by all keepers, and erasing makes room", async () => {
    const { keep, errors, verify, erase } = setUp({ maxPayloadBytes: 4, maxBytes: 8192 });
    for (const text of ["1234", "12345", "1"]) await keep("ann", text)();
    expect(errors).toEqual(["evidence-full"]);
    expect(await verify({ strict: true })).toMatchObject({ ok: true, evidence: { whole: 1, cut: 1, not_kept: 1 } });
    await erase({ before: new Date(Date.now() + 1000) });
    await keep("ann", "1")();
    expect((await verify()).evidence).toMatchObject({ whole: 1, erased: 2, missing: 0 });
  });

  test("a directory with another use is left alone, and no name stands in for a pseudonym", () => {
    const { open, directory, errors, files } = setUp();
    mkdirSync(directory);
    writeFileSync(join(directory, "notes.txt"), "");
    const keeper = open();
    const owner = keeper.identify("ann");
    expect(owner.id).toMatch(/^pseudonym:[0-9a-f]{32}$/);
    for (const _ of [1, 2, 3]) expect(keeper.keep(Buffer.from("1"), owner)).toEqual(NOT_KEPT);
    expect(errors).toEqual(["evidence-failed", "evidence-failed"]);
    expect(files()).toHaveLength(1);
  });

  test("a misspelt option is refused", () => {
    expect(() => setUp({ redacts: ["pin"] }).open()).toThrow(/redacts/);
  });
});

describe("checking and erasing", () => {
  test("a changed payload fails, and a deleted one stays reported after an erasure of its owner", async () => {
    const { keep, holding, erase, verify } = setUp();
    const changed = await keep("bob", '"CHANGED"')();
    const deleted = await keep("ann", '"DELETED"')();
    await keep("ann", '"ERASED"')();
    rmSync(holding("DELETED")[0]);
    expect(await erase({ principal: "ann" })).toEqual({ payloads: 1, unrecorded: 0, pseudonyms: 1 });
    expect(await verify()).toMatchObject({ ok: true, evidence: { whole: 1, erased: 1, missing: 1 } });
    expect((await verify({ strict: true })).ok).toBe(false);

    writeFileSync(holding("CHANGED")[0], "!", { flag: "a" });
    const report = await verify();
    expect(report).toMatchObject({ ok: false, consistent: true });
    expect(report.findings.filter(({ code }) => code.startsWith("evidence"))).toMatchObject([
      { code: "evidence-mismatch", severity: "error", event_id: changed },
      { code: "evidence-missing", severity: "warning", event_id: deleted },
    ]);
  });

  test("an event or a time selects nothing else", async () => {
    const { keep, erase, holding } = setUp();
    await keep("ann", '"OLDEST"')();
    const now = Date.now();
    await vi.waitUntil(() => Date.now() > now);
    const event = await keep("ann", '"MIDDLE"')();
    await keep("ann", '"NEWEST"')();
    const left = () => ["OLDEST", "MIDDLE", "NEWEST"].filter((text) => holding(text).length > 0);
    await erase({ before: new Date(now + 1) });
    expect(left()).toEqual(["MIDDLE", "NEWEST"]);
    await erase({ event });
    expect(left()).toEqual(["NEWEST"]);
    await expect(erase({ event: "../format" })).rejects.toThrow("No record has");
  });

  test("a payload whose record arrives after the erasure is accounted for", async () => {
    const { keep, erase, verify, holding } = setUp();
    await keep("bob", "1")();
    const record = keep("ann-lee", '"WAITING"');
    expect(await erase({ principal: "ann-lee" })).toMatchObject({ payloads: 1, unrecorded: 1 });
    await record();
    expect([...holding("WAITING"), ...holding("ann-lee")]).toEqual([]);
    expect(await verify({ strict: true })).toMatchObject({ ok: true, evidence: { erased: 1 } });
  });

  test("an erasure that cannot be recorded destroys nothing, and its list excuses no loss", async () => {
    const { keep, erase, verify, holding } = setUp();
    await keep("ann-lee", '"SECRET"')();
    const fail = () => Promise.reject(new Error("disk full"));
    const stores = [{ open: fail, append: fail, close: async () => {} }];
    await expect(erase({ principal: "ann-lee", stores, idleTimeoutMs: 20 })).rejects.toThrow("nothing was destroyed");
    expect((await verify()).evidence).toMatchObject({ whole: 1, not_yet_erased: 0 });
    rmSync(holding("SECRET")[0]);
    expect((await verify()).evidence).toMatchObject({ missing: 1, erased: 0 });
  });

  test("an erasure that stops after its record is reported, and a second run finishes it", async () => {
    const { keep, erase, verify, holding, trail, directory, root } = setUp();
    for (const text of ['"FIRST"', '"SECOND"']) await keep("ann-lee", text)();
    // The copy is the directory as a kill would leave it, just after the record became durable.
    const store = directoryStore(trail);
    const append = (batch) =>
      store.append(batch).then(() => cpSync(directory, join(root, "copy"), { recursive: true }));
    await erase({ principal: "ann-lee", stores: [{ open: () => store.open(), close: () => store.close(), append }] });
    cpSync(join(root, "copy"), directory, { recursive: true });
    rmSync(holding("FIRST")[0]);
    expect(await verify({ strict: true })).toMatchObject({ ok: false, evidence: { erased: 1, not_yet_erased: 1 } });
    await erase({ principal: "ann-lee" });
    expect([...holding("SECOND"), ...holding("ann-lee")]).toEqual([]);
    expect(await verify({ strict: true })).toMatchObject({ ok: true, evidence: { erased: 2, not_yet_erased: 0 } });
  });

  test("a record's text never becomes a path", () => {
    const { open, directory } = setUp();
    open();
    const record = (payload_commitment) => ({
      principal_id: "..",
      extensions: { "call-evidence": { payload_commitment } },
    });
    expect(readEvidence(directory).payloadOf(record("sha256:../../format"))).toEqual({ state: "none" });
    expect(readEvidence(directory).payloadOf(record(`sha256:${"0".repeat(64)}`))).toEqual({ state: "missing" });
  });
});

describe("audit-record-evidence/1", () => {
  test("the frozen sample opens, takes new payloads and can be erased", async () => {
    const { root, directory, keep, erase, verify, holding } = setUp();
    cpSync(fileURLToPath(new URL("fixtures/format-1", import.meta.url)), root, { recursive: true });
    const payloads = [];
    const reader = readEvidence(directory);
    const check = await verify({ strict: true });
    expect(check).toMatchObject({ ok: true, evidence: { whole: 1, erased: 1, missing: 0 } });
    await verify({
      onRecord({ value }) {
        const { bytes } = reader.payloadOf(value);
        if (bytes) payloads.push([reader.nameOf(value.principal_id), Buffer.from(bytes).toString()]);
      },
    });
    expect(payloads).toEqual([["user-1", '{"path":"kept.txt"}']]);
    await keep("user-1", "1")();
    expect(await erase({ principal: "user-1" })).toEqual({ payloads: 2, unrecorded: 0, pseudonyms: 1 });
    expect(holding("user-1")).toEqual([]);
  });

  test("a later format is refused", () => {
    const { open, directory } = setUp();
    open();
    writeFileSync(join(directory, "format"), "audit-record-evidence/2\n");
    expect(() => readEvidence(directory)).toThrow("audit-record-evidence/2");
  });
});
