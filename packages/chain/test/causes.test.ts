// Exports and shippers damage trails in a few well-known ways. Each still fails, and the finding names the cause.
import { expect, test } from "vitest";
import { verifyChain } from "../src/index.js";
import { brief, chainOf, extensions, linesOf } from "./support/trail.js";

const verify = (records, options) => verifyChain(linesOf(records), { extensions, ...options });
const links = (report) => brief(report).filter((each) => !each.startsWith("duplicate-event-id"));
const [a, b, c, d] = chainOf(4);

test.each([
  ["a batch", [a, b, c, b, c, d], ["broken-link/repeat@4"]],
  ["the last record", [a, b, b], ["broken-link/repeat@3"]],
  ["the first record", [a, a, b], ["broken-link/repeat@2"]],
  ["the whole trail", [a, b, a, b], ["broken-link/repeat@3"]],
])("%s, delivered twice, is a repeat under any options", async (_, records, expected) => {
  expect(links(await verify(records))).toEqual(expected);
  for (const options of [{ allowSegments: true, integrityOnly: true }, { anyOrder: true }]) {
    const report = await verify(records, options);
    expect(report.ok).toBe(false);
    expect(new Set(links(report).map((each) => each.split("@")[0]))).toEqual(new Set(["broken-link/repeat"]));
  }
});

test("a changed copy is no repeat", async () => {
  expect(links(await verify([a, b, { ...b, outcome: "denied" }]))).toEqual(["hash-mismatch@3", "broken-link/fork@3"]);
});

const governance = (fields) => ({ extensions: { "caller-governance": { purpose_declared: "audit", ...fields } } });

test("dropped nulls are named, and an edit beside them is still called an edit", async () => {
  const records = chainOf([
    {},
    governance({ session_id: null, output_disposition: null }),
    governance({ invoked_by_principal_id: null }),
    governance({ invoked_by_principal_id: null }),
  ]);
  const dropped = records.map((record) =>
    JSON.stringify(record, (key, value) => (value === null && key !== "previous_hash" ? undefined : value)),
  );
  const { ok, findings } = await verify(dropped.with(3, dropped[3].replace("alice", "eve")));
  expect(ok).toBe(false);
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringMatching(
      /session_id.*output_disposition are put back as null|output_disposition.*session_id are put back as null/,
    ),
    expect.stringMatching(/invoked_by_principal_id is put back as null/),
    expect.stringMatching(/changed after sealing/),
  ]);
});

test("the doubled backslashes of COPY are named, whether or not the line is still JSON", async () => {
  const records = chainOf([{ tool_name: 'say "hi"' }, { tool_name: "C:\\bin" }]);
  const { findings } = await verify(linesOf(records).map((line) => line.replaceAll("\\", "\\\\")));
  expect(findings).toMatchObject([
    { code: "malformed", message: expect.stringContaining("COPY") },
    { code: "hash-mismatch", message: expect.stringContaining("COPY") },
  ]);
});
