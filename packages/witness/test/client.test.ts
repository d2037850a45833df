import { once } from "node:events";
import { createServer } from "node:http";
import { parseWitnessPolicy } from "@audit-record/checkpoint";
import { expect, onTestFinished, test, vi } from "vitest";
import { referenceConsistency, referenceWitness } from "../../checkpoint/test/witness-reference.js";
import { collectCosignatures } from "../src/index.js";
import { add, checkpointOf, history, latest, requestFor, start } from "./setup.js";

function collect(leaves, witnesses, needed, options = {}) {
  const lines = witnesses.map(({ verifierKey, url }, index) => `witness w${index} ${verifierKey} ${url}\n`);
  const names = witnesses.map((_, index) => `w${index}`).join(" ");
  return collectCosignatures(checkpointOf(leaves), {
    witnessPolicy: parseWitnessPolicy(`${lines.join("")}group g ${needed} ${names}\nquorum g\n`),
    proveFrom: async (oldSize) => ({ ok: true, proof: referenceConsistency(oldSize, leaves) }),
    ...options,
  });
}

async function fakeWitness(answer) {
  const key = referenceWitness("fake.example");
  const server = createServer((_request, response) => answer(response, key));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { verifierKey: key.verifierKey, url: `http://127.0.0.1:${server.address().port}/` };
}

test("a missed quorum spoils no later run, in which each witness is met at its own size", async () => {
  const [a, b] = [await start(), await start()];
  expect((await collect(history(3), [a, b], "all")).ok).toBe(true);
  const down = await fakeWitness((response) => response.destroy());
  expect(await collect(history(5), [a, down], "all")).toMatchObject({ ok: false, failures: [{ witness: "w1" }] });
  for (const size of [11, 11]) {
    expect(await collect(history(size), [a, b], "all")).toMatchObject({ ok: true, failures: [] });
  }
});

test("a cut or rewritten trail is named as such", async () => {
  const witness = await start();
  await add(witness.url, requestFor(0, history(5)));
  const failureOf = async (leaves) => (await collect(leaves, [witness], 1)).failures[0].message;
  expect(await failureOf(history(4))).toMatch(/has cosigned 5 records, and this checkpoint covers 4/);
  expect(await failureOf(history(5, "fork"))).toMatch(/another history/);
  expect(await failureOf(history(6, "fork"))).toMatch(/another history/);
});

test("the others cosign while one witness is silent, and its silence ends", async () => {
  const good = await start();
  const slow = await fakeWitness(async (response) => {
    await vi.waitUntil(async () => (await latest(good.url)).status === 200, { timeout: 8000 });
    response.writeHead(503).end("busy");
  });
  expect(await collect(history(3), [slow, good], 1)).toMatchObject({
    ok: true,
    failures: [{ witness: "w0", message: 'It answered with the status 503: "busy"' }],
  });
  const silent = await fakeWitness((response) => response.write("—"));
  expect((await collect(history(3), [silent], 1, { timeoutMs: 50 })).failures[0].message).toMatch(/within 0.05 s/);
});

const note = checkpointOf(history(3));

test.each([
  [/another history/, (response) => response.writeHead(409).end("3\n")],
  [/not a decimal number/, (response) => response.writeHead(409).end("-1\n")],
  [/status 307/, (response) => response.writeHead(307, { Location: "/elsewhere" }).end()],
  [/larger than 128 KiB/, (response) => response.end("x".repeat(200_000))],
  [/not a list of signature lines/, (response) => response.end()],
  [/no cosignature by the key/, (response) => response.end(referenceWitness("fake.example").cosign(note, 1))],
  [/is false/, (response, key) => response.end(key.cosign(checkpointOf(history(2)), 1))],
  [/in the future/, (response, key) => response.end(key.cosign(note, 2 ** 40))],
])("a bad answer leaves the checkpoint as it was: %s", async (message, answer) => {
  expect(await collect(history(3), [await fakeWitness(answer)], 1)).toEqual({
    ok: false,
    checkpoint: note,
    cosigners: [],
    failures: [{ witness: "w0", message: expect.stringMatching(message) }],
  });
});

test("only one line of an answer is kept, so a witness cannot plant a false one in another's name", async () => {
  const good = await start();
  const planted = good.key.cosign(checkpointOf(history(2)), 1);
  const noisy = await fakeWitness((response, key) => response.end(planted + key.cosign(note, 1) + key.cosign(note, 2)));
  const result = await collect(history(3), [noisy, good], "all");
  expect(result.ok).toBe(true);
  expect(result.checkpoint.match(/^— /gm)).toHaveLength(3);
});
