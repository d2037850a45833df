// Trails that the registered entries alone cannot judge.
import { expect, test } from "vitest";
import { verifyChain } from "../src/index.js";
import { brief, chainOf, extensions, linesOf, RELEASED } from "./support/trail.js";

const trial = (type, status, more = {}) => ({
  type,
  entry: { properties: {}, "x-registration": { status, eventTypes: { tool_call: "" } } },
  ...more,
});
const carrying = (...types) => ({ extensions: Object.fromEntries(types.map((type) => [type, {}])) });

test("each provisional type that a record carries gets one note, which does not fail a strict check", async () => {
  const added = [
    trial("early", "provisional"),
    trial("private", "registered", { provisional: true }),
    trial("settled", "registered"),
    trial("unused", "provisional"),
  ];
  // The trail is long enough for several ranges, and for the fast path to take most of its records.
  const changes = Array.from({ length: 3000 }, (_, index) => (index % 2 ? carrying("early", "settled") : {}));
  const lines = linesOf(chainOf([...changes, carrying("private")]));
  const report = await verifyChain(lines, { extensions: [...extensions, ...added], strict: true });
  expect(brief(report)).toEqual(["provisional-extension@2", "provisional-extension@3001"]);
  expect(report.findings.map(({ pointer, record }) => [pointer, record])).toEqual([
    ["/extensions/early", 2],
    ["/extensions/private", 3001],
  ]);
  expect(report).toMatchObject({ ok: true, conforming: true, counts: { "provisional-extension": 2 } });
});

test("an unknown word suggests an upgrade, and a newer entry accepts it with a note", async () => {
  const withSeverity = (severity) =>
    linesOf(chainOf([{ extensions: { "runtime-security": { ...RELEASED, severity } } }]));
  const messagesOf = async (severity) =>
    (await verifyChain(withSeverity(severity), { extensions })).findings.map(({ message }) => message);
  expect(await messagesOf("critical")).toEqual([expect.stringContaining("upgrade")]);
  expect(await messagesOf(true)).toEqual([expect.not.stringContaining("upgrade")]);

  const newer = { ...structuredClone(extensions[2]), supersedes: true };
  newer.entry.properties.severity.enum.push("critical");
  const report = await verifyChain(withSeverity("critical"), { extensions: [...extensions, newer] });
  expect([report.ok, brief(report)]).toEqual([true, ["provisional-extension@1"]]);
});
