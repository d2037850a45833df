import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import type { StoreOptions } from "@audit-record/recorder";
import { checkAppendable, createManifest } from "@audit-record/recorder/internal";
import pg from "pg";
import { beginLocked, chainNamed, hasTables, readManifest } from "./chain.js";
import { Connection } from "./connection.js";
import { CREATE_TABLES, POSTGRES } from "./schema.js";
import type { PostgresStoreOptions } from "./store.js";
import { checkUrl } from "./url.js";

/** Options of {@link initPostgresStore}. */
export interface InitPostgresStoreOptions extends PostgresStoreOptions, StoreOptions {
  /** An existing role that gets the rights to insert records and to read, and no other. */
  grant?: string | undefined;
}

/**
 * Creates the tables, in the schema `audit_record`. This is the one step that needs an owner's rights. It does all or
 * nothing, and may be run again to name another chain or to grant another role.
 *
 * @throws `invalid-option`, `incompatible-store`, `unknown-store-format` or `store-unavailable`.
 * @example
 * ```ts
 * await initPostgresStore("postgres://owner@db.example.org/audit", { grant: "gateway" });
 * ```
 */
export async function initPostgresStore(url: string, options: InitPostgresStoreOptions = {}): Promise<void> {
  checkUrl(url);
  const { grant, verifierRef } = options;
  const chain = chainNamed(options.chain);
  const manifest = createManifest(POSTGRES, verifierRef);
  const connection = new Connection(url);
  try {
    await connection.query(beginLocked("init"));
    if (!(await hasTables(connection))) {
      await connection.query(CREATE_TABLES);
      await connection.query("INSERT INTO audit_record.store VALUES ($1, $2)", [POSTGRES.version, manifest]);
    }
    const { text, isOwn } = await readManifest(connection, chain);
    checkAppendable(text, POSTGRES, connection.place, isOwn ? verifierRef : undefined);
    if (!isOwn) {
      const own = verifierRef === undefined ? text : manifest;
      await connection.query("INSERT INTO audit_record.chains VALUES ($1, $2)", [chain, own]);
    }
    if (grant !== undefined) await grantInsertAndRead(connection, grant);
    await connection.query("COMMIT");
  } finally {
    connection.close();
  }
}

async function grantInsertAndRead(connection: Connection, role: string): Promise<void> {
  // Looked up as text, since GRANT would cut a long name short, and take "public" to mean everyone.
  const [found] = await connection.query<{ owns: boolean }>(
    `SELECT oid = (SELECT relowner FROM pg_catalog.pg_class WHERE oid = 'audit_record.records'::regclass) AS owns
     FROM pg_catalog.pg_roles WHERE rolname::text = $1::text`,
    [role],
  );
  if (found === undefined) {
    throw new AuditRecordError("invalid-option", `${connection.place} has no role ${quote(role)}. Create it first.`);
  }
  if (found.owns) {
    const message = `The role ${quote(role)} owns the tables, so it cannot be held to insert and read. Grant another role.`;
    throw new AuditRecordError("invalid-option", message);
  }
  const name = pg.escapeIdentifier(role);
  const tables = "audit_record.store, audit_record.chains, audit_record.records";
  // Default privileges may have given it more.
  await connection.query(`
    REVOKE ALL ON SCHEMA audit_record FROM ${name};
    REVOKE ALL ON ${tables} FROM ${name};
    GRANT USAGE ON SCHEMA audit_record TO ${name};
    GRANT SELECT ON ${tables} TO ${name};
    GRANT INSERT ON audit_record.records TO ${name}`);
}
