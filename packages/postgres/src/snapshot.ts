import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import type { Snapshot } from "@audit-record/recorder/internal";
import { chainNamed, readManifest } from "./chain.js";
import { Connection } from "./connection.js";
import { type Row, rowToLines } from "./row-line.js";
import type { PostgresStoreOptions } from "./store.js";
import { checkUrl } from "./url.js";

// A policy that would hide rows becomes an error, and a slow reader of the output is not cut off.
const BEGIN = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL row_security = off;
  SET LOCAL idle_in_transaction_session_timeout = 0`;
const MOST_ROWS = 2000;
const PAGE_SIZE = 4 * 1024 * 1024;

/** A chain as of one moment, as JSON Lines that can be read any number of times until the snapshot is closed. */
export async function snapshotPostgres(url: string, options: PostgresStoreOptions = {}): Promise<Snapshot> {
  checkUrl(url);
  const chain = chainNamed(options.chain);
  const connection = new Connection(url);
  try {
    await connection.query(BEGIN);
    const manifest = await readManifest(connection, chain);
    if (!manifest.isOwn) await checkChainExists(connection, chain);
    let cursors = 0;
    const name = `${connection.place} (chain ${chain})`;
    const open = (): AsyncIterable<Uint8Array> => readChain(connection, chain, `reading_${++cursors}`);
    return { sources: [{ name, open }], manifest: manifest.text, close: async () => connection.close() };
  } catch (error) {
    connection.close();
    throw error;
  }
}

// A misspelt name must not look like an empty trail.
async function checkChainExists(connection: Connection, chain: string): Promise<void> {
  const rows = await connection.query("SELECT FROM audit_record.records WHERE chain = $1 LIMIT 1", [chain]);
  if (rows.length > 0) return;
  const known = await connection.query<{ chain: string }>(`
    WITH RECURSIVE used (chain) AS (
      SELECT min(chain) FROM audit_record.records
      UNION ALL
      SELECT (SELECT min(chain) FROM audit_record.records WHERE chain > used.chain) FROM used WHERE chain IS NOT NULL
    )
    SELECT chain FROM used WHERE chain IS NOT NULL UNION SELECT chain FROM audit_record.chains ORDER BY 1 LIMIT 21`);
  const names = known.map((row, index) => (index < 20 ? quote(row.chain) : "…")).join(", ");
  throw new AuditRecordError("unknown-chain", `${connection.place} has no chain ${quote(chain)}. It has: ${names}.`);
}

async function* readChain(connection: Connection, chain: string, cursor: string): AsyncGenerator<Uint8Array> {
  await connection.query(
    `DECLARE ${cursor} NO SCROLL CURSOR FOR
     SELECT position, record FROM audit_record.records WHERE chain = $1 ORDER BY position`,
    [chain],
  );
  let before: Row | undefined;
  for (let count = 8; ; ) {
    const rows = await connection.query<Row>(`FETCH ${count} FROM ${cursor}`);
    if (rows.length === 0) return;
    let text = "";
    for (const row of rows) {
      text += rowToLines(row, before);
      before = row;
    }
    yield Buffer.from(text);
    count = Math.min(MOST_ROWS, Math.ceil((PAGE_SIZE * rows.length) / text.length));
  }
}
