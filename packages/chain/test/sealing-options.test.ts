import { expect, test, vi } from "vitest";
import { hashRecord, sealRecord } from "../src/index.js";
import { chainOf } from "./support/trail.js";

const [record] = chainOf([{}]);
const line = JSON.stringify(record);

test.each([{ algoritm: "sha-384" }, { hashAlgorithm: "sha-384" }, { alg: "sha-384" }])("refuses %j", (options) => {
  const refusal = expect.objectContaining({ code: "invalid-option", message: expect.stringContaining("algorithm") });
  expect(() => hashRecord(line, options)).toThrow(refusal);
  expect(() => sealRecord(record, { extensions: [], ...options })).toThrow(refusal);
});

test("refuses an algorithm's name in place of the options", () => {
  expect(() => hashRecord(line, "sha-384")).toThrow(/object of options/);
});

test("takes a verifier's options and the index from `map`, and warns once of anything else", () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const hashes = [0, { extensions: [], strict: true }, { colour: 1 }, { colour: 2 }].map(
    (options) => hashRecord(line, options).hash,
  );
  expect(hashes).toEqual(Array(4).fill(record.event_hash));
  expect(warn.mock.calls).toEqual([[expect.stringContaining("colour")]]);
  warn.mockRestore();
});
