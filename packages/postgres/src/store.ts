import { AuditRecordError } from "@audit-record/core";
import type { Store } from "@audit-record/recorder";
import { checkAppendable } from "@audit-record/recorder/internal";
import { appendBatch } from "./append.js";
import { chainNamed, readManifest } from "./chain.js";
import { Connection } from "./connection.js";
import { POSTGRES } from "./schema.js";
import { checkUrl, describeUrl } from "./url.js";

// Longer than the wait for the lock. Past it the server is taken to be gone, and a new connection is tried.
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
  let current: Connection | undefined;
  let last: Promise<unknown> = Promise.resolve();
  let closings = 0;

  async function attempt(operation: (connection: Connection) => Promise<void>): Promise<void> {
    if (current?.broken) current.close();
    const kept = current?.broken ? undefined : current;
    const connection = kept ?? new Connection(url, { queryTimeoutMs: QUERY_TIMEOUT_MS });
    current = connection;
    try {
      connection.hold(true);
      if (kept === undefined) await checkWritable(connection, chain);
      await operation(connection);
      connection.hold(false);
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  // A connection runs one transaction at a time.
  function inTurn(operation: (connection: Connection) => Promise<void>): Promise<void> {
    const closingsBefore = closings;
    const result = last.then(() => {
      if (closings === closingsBefore) return attempt(operation);
      throw new AuditRecordError("store-unavailable", `Cannot use ${describeUrl(url)}: the store was closed.`);
    });
    last = result.catch(() => {});
    return result;
  }

  return {
    open: () => inTurn(async () => {}),
    append: (batch) => inTurn((connection) => appendBatch(connection, chain, batch)),
    async close(): Promise<void> {
      closings++;
      current?.close();
      await last;
    },
  };
}

async function checkWritable(connection: Connection, chain: string): Promise<void> {
  checkAppendable((await readManifest(connection, chain)).text, POSTGRES, connection.place);
  const [rights] = await connection.query<{ insert: boolean }>(
    "SELECT has_table_privilege('audit_record.records', 'INSERT') AS insert",
  );
  if (rights?.insert) return;
  const message = `Cannot write to ${connection.place}: the role may not insert. Have the owner run "audit-record init --grant ROLE".`;
  throw new AuditRecordError("store-unavailable", message);
}
