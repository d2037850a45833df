import { expect, onTestFinished, test } from "vitest";
import { chainOf } from "../packages/chain/test/support/trail.js";
import { runCli } from "../packages/cli/test/run-cli.js";
import { skipWithoutPostgres, startPostgres } from "../scripts/postgres-server.js";
import { blocksOf } from "./support/pages.js";

test.skipIf(skipWithoutPostgres())("the manual's query exports a table with the reference's columns", async () => {
  const data = { flagged: false, invoked_by_principal_id: null, purpose_declared: 'café "audit" \\', session_id: "s" };
  const records = chainOf(
    [null, "export"].map((tool_name) => ({ tool_name, extensions: { "caller-governance": data } })),
  );
  const rows = records.map((record) => ({ ...record, ...data, persona_id: record.principal_id }));
  const server = await startPostgres();
  onTestFinished(() => server.remove());
  const url = await server.createDatabase();
  await server.sql(
    url,
    `CREATE SCHEMA gif;
     CREATE TABLE gif.audit_events AS SELECT * FROM json_to_recordset($$${JSON.stringify(rows.toReversed())}$$) AS row(
       event_id text, occurred_at timestamptz, persona_id text, event_type text, tool_name text, outcome text,
       flagged boolean, invoked_by_persona_id uuid, purpose_declared text, session_id text,
       previous_hash text, event_hash text)`,
  );

  const query = blocksOf("docs/verifying.md").find(({ language }) => language === "sql").code;
  const { stdout } = runCli(["verify", "-", "--json", "--strict"], { input: await server.sql(url, query) });
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, records: 2, head: records[1].event_hash });
});
