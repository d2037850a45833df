import { AuditRecordError } from "@audit-record/core";
import type { Store } from "@audit-record/recorder";
import { checkAppendable } from "@audit-record/recorder/internal";
import { appendBatch, type Writer } from "./append.js";
import { ALL_CHAINS, chainNamed, readManifest, type Tables } from "./chain.js";
import { Connection, locateDatabase } from "./connection.js";
import { POSTGRES } from "./schema.js";
import { checkUrl, describeUrl } from "./url.js";

// This is longer than the wait for the lock. Past it the server is taken to be gone, and a new connection is tried.
const QUERY_TIMEOUT_MS = 20_000;

/** Options of {@link postgresStore}. */
export interface PostgresStoreOptions {
  /** The chain's name, `default` unless given. Chains are independent, and one begins with its first record. */
  chain?: string | undefined;
}

/**
 * A store in a PostgreSQL database that {@link initPostgresStore} has prepared. Any number of hosts may write to one
 * chain. It uses one connection, which it makes when needed and which does not keep an idle process alive.
 *
 * @throws `invalid-option`.
 * @example
 * ```ts
 * const store = postgresStore("postgres://gateway@db.example.org/audit", { chain: "eu-west" });
 * ```
 */
export function postgresStore(url: string, options: PostgresStoreOptions = {}): Store {
  checkUrl(url);
  const chain = chainNamed(options.chain);
  const writer: Writer = { chain, tables: ALL_CHAINS, committed: undefined, attempted: undefined };
  let current: Connection | undefined;
  let lastOperation: Promise<unknown> = Promise.resolve();
  let timesClosed = 0;

  async function attempt(operation: (connection: Connection) => Promise<void>): Promise<void> {
    if (current?.broken) current.close();
    const kept = current?.broken ? undefined : current;
    const connection = kept ?? new Connection(url, { queryTimeoutMs: QUERY_TIMEOUT_MS });
    current = connection;
    try {
      connection.keepProcessAlive(true);
      if (kept === undefined) writer.tables = await checkWritable(connection, chain);
      await operation(connection);
      connection.keepProcessAlive(false);
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  // A connection runs one transaction at a time.
  function inTurn(operation: (connection: Connection) => Promise<void>): Promise<void> {
    const timesClosedBefore = timesClosed;
    const result = lastOperation.then(() => {
      if (timesClosed === timesClosedBefore) return attempt(operation);
      throw new AuditRecordError("store-unavailable", `Cannot use ${describeUrl(url)}: the store was closed.`);
    });
    lastOperation = result.catch(() => {});
    return result;
  }

  return {
    identity: `${locateDatabase(url)}#${chain}`,
    open: () => inTurn(async () => {}),
    append: (batch) => inTurn((connection) => appendBatch(connection, writer, batch)),
    async close(): Promise<void> {
      timesClosed++;
      current?.close();
      await lastOperation;
      writer.committed = writer.attempted = undefined;
    },
  };
}

// Returns the relations through which the role writes.
async function checkWritable(connection: Connection, chain: string): Promise<Tables> {
  const { text, tables } = await readManifest(connection, chain);
  checkAppendable(text, POSTGRES, connection.place);
  const [rights] = await connection.query<{ insert: boolean }>(
    "SELECT has_table_privilege($1::text, 'INSERT') AS insert",
    [tables.records],
  );
  if (rights?.insert) return tables;
  const message = `Cannot write to ${connection.place}: the role may not insert. Have the owner grant it that right with "audit-record init".`;
  throw new AuditRecordError("store-unavailable", message);
}
