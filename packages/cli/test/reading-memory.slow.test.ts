import { expect, test } from "vitest";
import { runCli } from "./run-cli.js";
import { makeRecords, workspace } from "./support/sample-trail.js";

const withHeap = (megabytes) => ({ ...process.env, NODE_OPTIONS: `--max-old-space-size=${megabytes}` });

test("export keeps nothing for each bad line", () => {
  const { write, cwd } = workspace();
  write("trail", "{}\n".repeat(500_000));
  const { status, stderr } = runCli(["export", "trail", "--out", "copy"], { cwd, env: withHeap(80) });
  expect([status, stderr]).toEqual([1, expect.stringContaining("499,990 more findings")]);
});

test("show takes a record with 200,000 errors", () => {
  const { write, cwd } = workspace();
  const extensions = Object.fromEntries(Array.from({ length: 200_000 }, (_, index) => [`t${index}`, {}]));
  write(
    "trail",
    makeRecords(1, () => ({ extensions })),
  );
  expect(runCli(["show", "trail"], { cwd, env: withHeap(512) })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^!1 /m),
    stderr: expect.stringContaining("Do not rely on this output"),
  });
});
