import { expect, test } from "vitest";
import { numbered, recordAll } from "../../recorder/test/support/events.js";
import { drain, killedWhileWriting } from "../../recorder/test/support/journal.js";
import { postgresStore } from "../src/index.js";
import { describeWithServer, newStore } from "./database.js";

describeWithServer("a drainer", () => {
  test.each([
    [0, []],
    [2, ["vanished-records"]],
  ])("says whether records have vanished, when %i were deleted and others written since", async (deleted, codes) => {
    const { url, sql, lines } = await newStore();
    await recordAll(postgresStore(url), numbered(3));
    const journal = await killedWhileWriting(postgresStore(url));
    await sql("ALTER TABLE audit_record.records DISABLE TRIGGER ALL");
    await sql("DELETE FROM audit_record.records WHERE position > $1", [3 - deleted]);
    await recordAll(postgresStore(url), numbered(4));
    const { drained, errors } = await drain(postgresStore(url), journal);
    expect([drained, errors.map(({ code }) => code)]).toEqual([1, codes]);
    expect((await lines()).filter((line) => line.includes("cause=vanished-records"))).toHaveLength(codes.length);
  });
});
