import { once } from "node:events";
import { expect, test } from "vitest";
import { startCli } from "../run-cli.js";
import { MIRROR, newStore } from "./support.js";

const MIB = 1024 * 1024;

// The mirror stops reading when it cannot write, so this has a slow reader in both directions.
test("a reader that has stopped holds the writer back, and then gets every byte", async () => {
  const proxy = startCli(["proxy", "--store", newStore(), "--", ...MIRROR]);
  const start = '{"id":1,"method":"tools/call","params":{"name":"a","arguments":{"text":"';
  proxy.stdin.write(start);
  await once(proxy.stdout, "readable");

  const block = Buffer.alloc(MIB, "x");
  const isTaken = () =>
    new Promise((resolve) => {
      proxy.stdin.write(block, () => resolve(true));
      setTimeout(resolve, 1000, false);
    });
  let blocks = 1;
  while (blocks < 64 && (await isTaken())) blocks++;
  expect(blocks).toBeLessThan(8);

  proxy.stdin.end();
  let received = 0;
  for await (const chunk of proxy.stdout) received += chunk.length;
  expect(received).toBe(start.length + blocks * MIB);
});
