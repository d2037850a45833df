import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import type { StoreOptions } from "@audit-record/recorder";
import { checkAppendable, createManifest } from "@audit-record/recorder/internal";
import { beginLocked, chainNamed, hasTables, readManifest } from "./chain.js";
import { Connection } from "./connection.js";
import { type Access, grantAccess } from "./roles.js";
import { CREATE_CHAIN_VIEWS, CREATE_TABLES, ENABLE_TRIGGERS_ALWAYS, POSTGRES } from "./schema.js";
import type { PostgresStoreOptions } from "./store.js";
import { checkUrl } from "./url.js";

/** Options of {@link initPostgresStore}. */
export interface InitPostgresStoreOptions extends PostgresStoreOptions, StoreOptions {
  /** An existing role that gets the rights to append to and read every chain, and no other. */
  grant?: string | undefined;
  /** An existing role that gets the right to read every chain, and no other. */
  grantRead?: string | undefined;
  /** An existing role that gets the rights to append to and read the chain that `chain` names, and no other. */
  grantChain?: string | undefined;
}

/**
 * Creates the tables, in the schema `audit_record`. This is the one step that needs an owner's rights. It does all or
 * nothing, and may be run again to name another chain, to grant another role, or to upgrade an earlier release's tables.
 *
 * @throws `invalid-option`, `incompatible-store`, `unknown-store-format` or `store-unavailable`.
 * @example
 * ```ts
 * await initPostgresStore("postgres://owner@db.example.org/audit", { grant: "gateway" });
 * ```
 */
export async function initPostgresStore(url: string, options: InitPostgresStoreOptions = {}): Promise<void> {
  checkUrl(url);
  const { verifierRef } = options;
  const grants = grantsOf(options);
  const chain = chainNamed(options.chain);
  const manifest = createManifest(POSTGRES, verifierRef);
  const connection = new Connection(url);
  try {
    await connection.query(beginLocked("init"));
    if (!(await hasTables(connection))) {
      await createSchema(connection);
      await connection.query(CREATE_TABLES);
      await connection.query("INSERT INTO audit_record.store VALUES ($1, $2)", [POSTGRES.version, manifest]);
    }
    const { text, isOwn } = await readManifest(connection, chain);
    checkAppendable(text, POSTGRES, connection.place, isOwn ? verifierRef : undefined);
    const isOwner = await upgradeIfOwner(connection);
    if (!isOwner && grants.length > 0) {
      throw new AuditRecordError(
        "invalid-option",
        `Only the owner of the tables in ${connection.place} can grant a role.`,
      );
    }
    if (!isOwn) {
      const own = verifierRef === undefined ? text : manifest;
      await connection.query("INSERT INTO audit_record.chains VALUES ($1, $2)", [chain, own]);
    }
    for (const [role, access] of grants) await grantAccess(connection, role, access, chain);
    await connection.query("COMMIT");
  } finally {
    connection.close();
  }
}

function grantsOf({ grant, grantRead, grantChain }: InitPostgresStoreOptions): [string, Access][] {
  const grants = new Map<string, Access>();
  const add = (role: string | undefined, access: Access): void => {
    if (role === undefined) return;
    if (grants.has(role)) throw new AuditRecordError("invalid-option", `The role ${quote(role)} is granted twice.`);
    grants.set(role, access);
  };
  add(grant, "write");
  add(grantRead, "read");
  add(grantChain, "chain");
  return [...grants];
}

// CREATE SCHEMA IF NOT EXISTS needs the right to create schemas, even when an administrator has already made this one.
async function createSchema(connection: Connection): Promise<void> {
  const existing = await connection.query("SELECT FROM pg_catalog.pg_namespace WHERE nspname = 'audit_record'");
  if (existing.length === 0) await connection.query("CREATE SCHEMA audit_record");
}

// Adds whatever the tables lack, if the role is their owner or a member of it, and says whether it is.
async function upgradeIfOwner(connection: Connection): Promise<boolean> {
  const [found] = await connection.query<{ owner: string; is_owner: boolean; has_views: boolean; fire: boolean }>(`
    SELECT pg_get_userbyid(relowner) AS owner, pg_has_role(relowner, 'USAGE') AS is_owner,
      to_regclass('audit_record.chain_roles') IS NOT NULL AS has_views,
      NOT EXISTS (
        SELECT FROM pg_catalog.pg_trigger WHERE tgenabled <> 'A' AND tgname IN ('append_only', 'check_added')
          AND tgrelid IN ('audit_record.records'::regclass, 'audit_record.chains'::regclass, 'audit_record.store'::regclass)
      ) AS fire
    FROM pg_catalog.pg_class WHERE oid = 'audit_record.records'::regclass`);
  if (!found?.is_owner) return false;
  if (!found.fire) await connection.query(ENABLE_TRIGGERS_ALWAYS);
  if (!found.has_views) {
    // A view reads with its owner's rights, so it must belong to the tables' owner even when a superuser upgrades.
    const [before] = await connection.query<{ role: string }>("SELECT current_setting('role') AS role");
    await connection.query("SELECT set_config('role', $1, true)", [found.owner]);
    await connection.query(CREATE_CHAIN_VIEWS);
    await connection.query("SELECT set_config('role', $1, true)", [before?.role]);
  }
  return true;
}
