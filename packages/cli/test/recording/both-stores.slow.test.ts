import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { PASSWORD } from "../../../../scripts/postgres-server.js";
import { runMain, scratchDirectory } from "../run-cli.js";
import {
  describeWithServer,
  eventLines,
  idsOf,
  newDatabase,
  newDirectory,
  numbered,
  purposeOf,
  server,
  startRecord,
  verifiedRecords,
} from "./support.js";

async function recordFromEight(location, ...flags) {
  const names = numbered(8, "process");
  const writers = await Promise.all(
    names.map(async (name) => {
      const writer = startRecord([location, "--timeout", "100", ...flags]);
      // Ten at a time, so that the processes take many turns.
      const lines = numbered(100, name);
      const feed = () => writer.child.stdin[lines.length > 10 ? "write" : "end"](eventLines(lines.splice(0, 10)));
      writer.child.stdout.on("data", () => lines.length > 0 && feed());
      feed();
      expect(await writer.ended, writer.output.stderr).toBe(0);
      return writer;
    }),
  );
  const records = await verifiedRecords(location);
  expect(records).toHaveLength(800);
  for (const [index, name] of names.entries()) {
    const own = records.filter((record) => purposeOf(record).startsWith(name));
    expect(own.map(purposeOf)).toEqual(numbered(100, name));
    expect(idsOf(own)).toEqual(writers[index].ids());
  }
}

test("8 processes on one new directory give one chain with every record", async () => {
  await recordFromEight(newDirectory(), "--rotate-bytes", "20000");
});

describeWithServer("with PostgreSQL", () => {
  test("8 processes give one chain with every record", async () => {
    await recordFromEight(await newDatabase());
  });

  test("a granted role records into a named chain, and verify finds a superuser's deletion", async () => {
    const url = await server.createDatabase();
    await server.sql(url, "CREATE ROLE gateway LOGIN PASSWORD 'gateway-password'");
    expect((await runMain(["init", url, "--grant", "gateway"])).status).toBe(0);
    const asRole = url.replace(/postgres:[^/]*@/, "gateway:gateway-password@");
    expect((await runMain(["record", asRole, "--chain", "eu"], { input: eventLines(numbered(3)) })).status).toBe(0);
    expect((await verifiedRecords(asRole, "--chain", "eu")).map(purposeOf)).toEqual(numbered(3));
    await server.sql(
      url,
      "ALTER TABLE audit_record.records DISABLE TRIGGER ALL; DELETE FROM audit_record.records WHERE position = 2",
    );
    expect(await runMain(["verify", asRole, "--chain", "eu"])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/broken-link/),
    });
  });

  test("no password is printed, whether a command works or fails", async () => {
    const url = await newDatabase();
    const cwd = scratchDirectory();
    const inQuery = `${url.replace(`:${PASSWORD}`, "")}?password=${PASSWORD}`;
    const failing = [
      url.replace(PASSWORD, `${PASSWORD}-wrong`),
      url.replace(PASSWORD, `${PASSWORD}/x`),
      url.replace("postgres://", "postgres:/"),
    ];
    const runs = [
      ...["init", "record", "verify", "export"].flatMap((command) => [
        [0, command, url],
        ...failing.map((each) => [2, command, each]),
      ]),
      [0, "verify", "--json", inQuery],
      [2, "verify", `${inQuery}&sslmode=verify-full`],
      [2, "record", url, "--rotate-bytes", "1"],
      [2, "record", "trail", url],
      [2, "record", `--store=${url}`],
      [2, url],
      [2, "hash", url],
      [2, "verify", url, "--manifest", url],
      [2, "record", url, "--registry", inQuery],
    ];
    for (const [expected, ...args] of runs) {
      const { status, stdout, stderr } = await runMain(args, { cwd, input: eventLines(["p"]) });
      expect.soft(stdout + stderr, args.join(" ")).not.toContain(PASSWORD);
      expect.soft(status, args.join(" ")).toBe(expected);
    }
    expect(readdirSync(cwd)).toEqual([]);
  });
});
