// The plain way to chain records in PostgreSQL: one locked transaction for each event on standard input. It checks
// nothing, and its table has no trigger, so that the comparison does not flatter the store.
import { hash, randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import pg from "pg";

const client = new pg.Client(process.argv[2]);
await client.connect();
for await (const line of createInterface({ input: process.stdin })) {
  const event = { ...JSON.parse(line), event_id: randomUUID(), occurred_at: new Date().toISOString() };
  await client.query("BEGIN; SELECT pg_advisory_xact_lock(1)");
  const { rows } = await client.query("SELECT event_hash FROM records ORDER BY position DESC LIMIT 1");
  const record = JSON.stringify({ ...event, previous_hash: rows[0]?.event_hash ?? null });
  const values = [event.event_id, hash("sha256", record), record];
  await client.query("INSERT INTO records (event_id, event_hash, record) VALUES ($1, $2, $3)", values);
  await client.query("COMMIT");
}
await client.end();
