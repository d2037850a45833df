// The fixture is a checkpoint of examples/trails/intact.jsonl that OpenSSL stamped. It must verify for good.
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { timestampAnchor } from "../dist/timestamp/index.js";

const read = (path) => readFileSync(new URL(path, import.meta.url));
const stored = (name) => read(`fixtures/timestamp/${name}`);

test("a stored checkpoint and its timestamp still verify", async () => {
  // By then the certificate has long expired.
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2040-01-01") });
  onTestFinished(() => void vi.useRealTimers());
  const anchor = await timestampAnchor([{ text: stored("latest"), token: stored("latest.tsr") }], {
    verifierKey: stored("billing.pub").toString().trim(),
    timestampRoots: stored("root.pem").toString(),
  });
  const lines = read("../../../examples/trails/intact.jsonl").toString().trim().split("\n");
  for (const line of lines) anchor.onHash(JSON.parse(line).event_hash);
  expect(anchor.finish()).toMatchObject({ anchored: 6, findings: [], vouching: { since: "2026-12-25T21:33:43.000Z" } });
});
