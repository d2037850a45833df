import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateKeyPair } from "@audit-record/checkpoint";
import { expect, test } from "vitest";
import { flipBit, referenceRoot, signed } from "../../checkpoint/test/reference.js";
import { add, checkpointOf, history, latest, log, ORIGIN, requestFor, scratch, start } from "./setup.js";

test("a witness cosigns as C2SP says, and serves its latest checkpoint without strangers' lines", async () => {
  const { url, key } = await start();
  expect((await latest(url)).status).toBe(404);
  await add(url, requestFor(0, history(3)));
  const before = Math.floor(Date.now() / 1000);
  const { body } = await add(url, `${requestFor(3, history(7))}— stranger AAAAAAAA\n`);
  const seconds = Number(Buffer.from(body.split(" ")[2], "base64").readBigUInt64BE(4));
  expect(seconds).toBeGreaterThanOrEqual(before);
  expect(seconds).toBeLessThanOrEqual(Date.now() / 1000);
  expect(body).toBe(key.cosign(checkpointOf(history(7)), seconds));
  expect((await latest(url)).body).toBe(checkpointOf(history(7)) + body);
});

test("each refusal has the protocol's status, and changes nothing", async () => {
  const notices = [];
  const other = generateKeyPair("example.org/other");
  const { url } = await start({ logs: [log.verifierKey, other.verifierKey], onNotice: (text) => notices.push(text) });
  const root = referenceRoot(history(3));
  expect((await add(url, requestFor(0, history(3), [root]))).status).toBe(422);
  expect((await add(url, `old 0\n\n${signed(`${ORIGIN}\n0\n${root}\n`, log.signingKey)}`)).status).toBe(422);
  await add(url, requestFor(0, history(3)));
  const held = await latest(url);
  const next = requestFor(3, history(5));
  const refusals = [
    [400, ""],
    [400, Buffer.of(0xff)],
    [400, next.replace("old 3", "old 03")],
    [400, next.replaceAll("\n", "\r\n")],
    [400, requestFor(3, history(5), ["AAAA"])],
    [400, requestFor(3, history(5), Array(64).fill(root))],
    [400, requestFor(3, history(2), [])],
    [403, `old 3\n\n${checkpointOf(history(3), other)}`],
    [403, next.replace(/\S+\n$/, (encoded) => `${flipBit(encoded, 9)}\n`)],
    [404, `old 0\n\n${checkpointOf(history(3), log, "example.org/unknown")}`],
    [413, "x".repeat(128 * 1024 + 1)],
    [422, requestFor(3, history(3, "fork"))],
    [422, requestFor(3, history(5, "fork"))],
    [422, requestFor(3, history(5), [])],
  ];
  for (const [index, [status, body]] of refusals.entries())
    expect((await add(url, body)).status, `${index}`).toBe(status);
  expect(await add(url, requestFor(2, history(5, "fork")))).toEqual({
    status: 409,
    body: "3\n",
    type: "text/x.tlog.size",
  });
  expect(await latest(url)).toEqual(held);
  expect(notices.join()).toContain(referenceRoot(history(5, "fork")));
  expect((await add(url, next)).status).toBe(200);
});

test("of many histories sent at once, one is cosigned, and a restart remembers which", async () => {
  const first = await start();
  await add(first.url, requestFor(0, history(2)));
  const forks = Array.from({ length: 8 }, (_, index) => history(3 + index, `fork ${index}`));
  const answers = await Promise.all(forks.map((leaves) => add(first.url, requestFor(2, leaves))));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(409)]);
  await first.close();
  const { url } = await start({ key: first.key, stateDirectory: first.stateDirectory });
  const winner = answers.findIndex(({ status }) => status === 200);
  expect((await latest(url)).body).toBe(checkpointOf(forks[winner]) + answers[winner].body);
});

test.each([
  ["emptied", () => "", /is damaged/],
  ["edited", (text) => text.replace("\\n3\\n", "\\n2\\n"), /is damaged/],
  ["short of a trail", (text) => JSON.stringify({ ...JSON.parse(text), checkpoints: [] }), /is damaged/],
  ["of a later format", (text) => text.replace("witness/1", "witness/2"), /reads only audit-record-witness\/1/],
  ["deleted", undefined, /is missing/],
])("a witness does not start on state that is %s", async (_name, change, message) => {
  const { url, close, stateDirectory } = await start();
  await add(url, requestFor(0, history(3)));
  await close();
  const file = join(stateDirectory, "state.json");
  if (change) writeFileSync(file, change(readFileSync(file, "utf8")));
  else rmSync(file);
  await expect(start({ stateDirectory })).rejects.toThrow(message);
});

test("a witness that cannot save, or has lost its lock, does not cosign", async () => {
  const { url, stateDirectory } = await start();
  const draft = join(stateDirectory, "state.json.draft");
  mkdirSync(draft);
  expect((await add(url, requestFor(0, history(3)))).status).toBe(500);
  expect((await latest(url)).status).toBe(404);
  rmSync(draft, { recursive: true });
  expect((await add(url, requestFor(0, history(2)))).status).toBe(200);

  await expect(start({ stateDirectory })).rejects.toThrow(/another witness is running/);
  rmSync(join(stateDirectory, "lock"));
  const second = await start({ stateDirectory });
  expect((await add(second.url, requestFor(2, history(3)))).status).toBe(200);
  expect((await add(url, requestFor(2, history(3, "fork")))).status).toBe(500);
});

test("the frozen audit-record-witness/1 state and its key still open", async () => {
  const stateDirectory = scratch();
  cpSync(new URL("frozen/witness-1", import.meta.url), stateDirectory, { recursive: true });
  const signingKey = readFileSync(join(stateDirectory, "test-only.key"), "utf8");
  const { url } = await start({ stateDirectory, key: { signingKey } });
  expect((await latest(url)).body).toContain(`${ORIGIN}\n3\n${referenceRoot(history(3))}\n\n`);
  expect((await add(url, requestFor(3, history(5, "fork")))).status).toBe(422);
  expect((await add(url, requestFor(3, history(5)))).status).toBe(200);
});
