import { expect, test } from "vitest";
import { verifyChain } from "../src/index.js";
import { brief, canonicalOf, chainOf, extensions, linesOf, seal } from "./support/trail.js";

const verify = (records, options) => verifyChain(linesOf(records), { extensions, ...options });
const all = chainOf(5);
const [a, b, c, d, e] = all;
const other = chainOf(2, { prefix: "o", from: 10 });
const [twin] = chainOf(1, { prefix: "twin", previous: b.event_hash, from: 2 });

test.each([
  ["a deleted record", [a, b, d, e], ["broken-link/gap@3"]],
  ["a record edited and sealed again", [a, seal({ ...b, outcome: "denied" }), c], ["broken-link/gap@3"]],
  ["two neighbours swapped", [a, c, b, d, e], ["broken-link/out-of-order@2"]],
  ["a second child", [a, b, c, twin], ["broken-link/fork@4"]],
  ["an inserted record", [a, b, twin, c, d], ["broken-link/fork@4"]],
  ["an edited link", [a, b, { ...c, previous_hash: a.event_hash }, d], ["hash-mismatch@3"]],
  ["an edited hash", [a, { ...b, event_hash: "0".repeat(64) }, c], ["hash-mismatch@2"]],
  ["a deleted first record", [b, c], ["missing-start@1"]],
  ["a second start", [a, b, ...other], ["chain-restart@3"]],
  ["two faults", [a, c, e], ["broken-link/gap@2", "broken-link/gap@3"]],
  ["no record", ["", " \r"], ["empty-trail"]],
])("%s", async (_, records, findings) => {
  const report = await verify(records);
  expect(brief(report)).toEqual(findings);
  expect(report).toMatchObject({ ok: false, consistent: false, conforming: true, anchored: 0 });
});

test.each([
  ["a number in the first record", [{ ...a, previous_hash: 0 }, b, c], ["no-canonical-form@1"]],
  ["an array", [a, { ...b, previous_hash: [a.event_hash] }, c], ["no-canonical-form@2"]],
  ["a hash and a line feed", [a, { ...b, previous_hash: `${a.event_hash}\n` }, c], ["no-canonical-form@2"]],
])("a link that is %s is not also taken for a deletion", async (_, records, findings) => {
  for (const anyOrder of [false, true]) {
    const report = await verify(records, { anyOrder });
    expect(brief(report)).toEqual(findings);
    expect(report.consistent).toBe(false);
  }
});

test("a deletion is found before a record whose other field has no canonical form", async () => {
  expect(brief(await verify([a, { ...c, tool_name: 1 }, d]))).toEqual(["no-canonical-form@2", "broken-link/gap@2"]);
});

test("a stream that cannot be read again does not tell why a link is broken", async () => {
  expect(brief(await verifyChain(linesOf([a, c]).values(), { extensions }))).toEqual(["broken-link/unknown@2"]);
});

test("segments and an empty trail pass only when allowed", async () => {
  const report = await verify([...all, ...other], { allowSegments: true });
  expect(report).toMatchObject({ ok: true, records: 7, segments: 2, head: other[1].event_hash });
  expect(await verify([], { allowEmpty: true })).toMatchObject({ ok: true, records: 0, segments: 0, head: null });
  expect((await verify([a, b, other[1]], { allowSegments: true })).consistent).toBe(false);
});

test("a part passes only after the right hash", async () => {
  expect((await verify([c, d], { after: b.event_hash })).ok).toBe(true);
  for (const part of [[d, e], all]) expect((await verify(part, { after: b.event_hash })).consistent).toBe(false);
});

test("a head anchors its own segment, up to itself", async () => {
  const anchored = async (records, head) => (await verify(records, { allowSegments: true, head })).anchored;
  expect(await anchored(all, c.event_hash)).toBe(3);
  expect(await anchored([...all, ...other], other[0].event_hash)).toBe(1);
  expect(await anchored([a, b, c, e], c.event_hash)).toBe(0);
});

test("observers get each record in chain order", async () => {
  const hashes = [];
  const forms = [];
  const onRecord = ({ canonical }) => void forms.push(canonical);
  await verify([d, a, e, c, b], { anyOrder: true, onHash: (hash) => hashes.push(hash), onRecord });
  expect(hashes).toEqual(all.map(({ event_hash }) => event_hash));
  expect(forms).toEqual(all.map(canonicalOf));
});

test("a repeated id is found across a long trail, and no other id is taken for one", async () => {
  const records = chainOf([...Array(20_000).fill({}), { event_id: "e7" }]);
  expect((await verify(records)).findings).toMatchObject([
    { code: "duplicate-event-id", record: 20_001, event_id: "e7" },
  ]);
});

test.each([
  ["one string", () => verifyChain("{}", { extensions })],
  ["parsed records", () => verifyChain([a], { extensions })],
  ["no extensions", () => verifyChain([], {})],
  ["part of a hash", () => verify(all, { head: a.event_hash.slice(0, 12) })],
])("%s is misuse", (_, call) => expect(call()).rejects.toMatchObject({ code: "invalid-option" }));
