import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { add, history, latest, log, requestFor } from "../../witness/test/setup.js";
import { runMain, scratchDirectory, startCli } from "./run-cli.js";

async function prepare() {
  const directory = scratchDirectory();
  const [key, logs, state] = ["witness.key", "logs", "state"].map((name) => join(directory, name));
  await runMain(["keygen", "--witness", "--name", "witness.example", "--out", key]);
  writeFileSync(logs, `\ufeff# Billing\r\n${log.verifierKey}\r\n`);
  return {
    key,
    logs,
    args: ["witness", "--listen", "127.0.0.1:0", "--signing-key", key, "--logs", logs, "--state", state],
  };
}

function serve(args) {
  const child = startCli(args);
  let said = "";
  return new Promise((resolve, reject) => {
    child.on("close", () => reject(new Error(said)));
    child.stderr.on("data", (chunk) => {
      said += chunk;
      const url = /listening on (\S+)\n/.exec(said)?.[1];
      if (url) resolve({ child, url });
    });
  });
}

test("a witness that is killed in mid-request forgets nothing that it cosigned, and admits no second process", async () => {
  const { args } = await prepare();
  let { child, url } = await serve(args);
  expect(await runMain(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(/another witness is running/) });
  let size = 0;
  for (const delay of [0, 3, 8]) {
    expect((await add(url, requestFor(size, history(size + 3)))).status).toBe(200);
    size += 3;
    const exited = once(child, "exit");
    setTimeout(() => child.kill("SIGKILL"), delay);
    while ((await add(url, requestFor(size, history(size + 1))).catch(() => ({}))).status === 200) size++;
    await exited;

    ({ child, url } = await serve(args));
    const remembered = Number((await latest(url)).body.split("\n")[1]);
    expect([size, size + 1]).toContain(remembered);
    size = remembered;
    expect((await add(url, requestFor(size, history(size + 1, "fork")))).status).toBe(422);
  }
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a key in the wrong role is refused with its file and line", async () => {
  const { key, logs, args } = await prepare();
  const other = await runMain(["keygen", "--witness", "--name", "other.example", "--out", `${key}2`]);
  writeFileSync(logs, `\n${other.stdout}`);
  expect(await runMain(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(/logs:2: .*a witness's key/) });
  writeFileSync(key, log.signingKey);
  expect(await runMain(args)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/witness.key: .*a trail's key/),
  });
});
