import { once } from "node:events";
import { expect, test } from "vitest";
import { startCli } from "./run-cli.js";
import { edited, makeRecords, workspace } from "./support/sample-trail.js";

async function runUnheard(args, cwd) {
  const child = startCli(args, { cwd });
  child.stderr.destroy();
  const [[status], stdout] = await Promise.all([once(child, "exit"), child.stdout.toArray()]);
  return { status, stdout: stdout.join("") };
}

test.each(["show", "export"])("%s still fails a broken trail with standard error closed", async (command) => {
  const { write, cwd } = workspace();
  write("trail", edited(makeRecords(3), 2));
  expect((await runUnheard([command, "trail"], cwd)).status).toBe(1);
});

test("keygen still succeeds with standard error closed", async () => {
  const result = await runUnheard(["keygen", "--name", "example.org/a", "--out", "key"], workspace().cwd);
  expect(result).toEqual({ status: 0, stdout: expect.stringMatching(/^example\.org\/a\+[0-9a-f]{8}\+\S+\n$/) });
});
