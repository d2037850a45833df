// The dump is of tables written by version 0.1.0, and is never regenerated: if this fails, stores in use would fail too.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { recordAll, verifySnapshot } from "../../recorder/test/support/events.js";
import { initPostgresStore, postgresStore } from "../src/index.js";
import { snapshotPostgres } from "../src/internal.js";
import { describeWithServer, server } from "./database.js";

const CHAINS = [
  ["default", 4, "dfd9ddc549b112cd1a0a1612ca374ee09d5fd8db68f9295106b7c42be0a5866b"],
  ["eu-west", 1, "4e58f77fb79d04db73a4bce29b786322b83c189a9a58cd1b5d1082b2411fa3a4"],
  ["unnamed", 1, "df57bfe21a9743453488407d40e53917320f06f9ebf1f4d7a9dfb7c0031bdd20"],
];

describeWithServer("a restored dump of format 1", () => {
  test("verifies, can be appended to, and is still append-only", async () => {
    const url = await server.createDatabase();
    await server.sql(url, readFileSync(new URL("frozen/postgres-1.sql", import.meta.url), "utf8"));
    await initPostgresStore(url);
    for (const [chain, records, head] of CHAINS) {
      const verify = async () => verifySnapshot(await snapshotPostgres(url, { chain }));
      const before = await verify();
      expect(before).toMatchObject({ ok: true, records, head });
      expect(before.manifest.verification_procedure_ref.includes("example.org")).toBe(chain === "eu-west");
      await recordAll(postgresStore(url, { chain }), ["today"]);
      expect(await verify()).toMatchObject({ ok: true, records: records + 1, segments: 1 });
    }
    await expect(server.sql(url, "DELETE FROM audit_record.records")).rejects.toThrow(/append-only/);
  });
});
