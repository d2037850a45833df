import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import pg from "pg";
import type { Connection } from "./connection.js";

/** What a role may do: append to and read every chain, read every chain, or append to and read one chain. */
export type Access = "write" | "read" | "chain";

const TABLES = "audit_record.store, audit_record.chains, audit_record.records";
const VIEWS = "audit_record.own_chains, audit_record.own_records, audit_record.own_heads";

// `forbidden` lists the rights on the records table that would defeat the limit, however the role came by them.
const RIGHTS: Record<Access, { granted: string[]; forbidden?: string }> = {
  write: { granted: [`SELECT ON ${TABLES}`, "INSERT ON audit_record.records"] },
  read: { granted: [`SELECT ON ${TABLES}, audit_record.chain_roles`], forbidden: "INSERT" },
  chain: {
    granted: [`SELECT ON audit_record.store, ${VIEWS}`, "INSERT ON audit_record.own_records"],
    forbidden: "SELECT, INSERT",
  },
};

// Finds a role that $1 is, or can become, and that could remove the triggers or the tables. Before PostgreSQL 16, a
// role with CREATEROLE can make itself a member of any other.
const FIND_POWER = `
  SELECT rolname AS name, CASE
    WHEN other.oid = relowner THEN 'owns the tables'
    WHEN other.oid = nspowner THEN 'owns their schema'
    WHEN rolsuper THEN 'is a superuser'
    WHEN rolname IN ('pg_execute_server_program', 'pg_write_server_files') THEN 'can change the server''s files'
    WHEN rolcreaterole AND current_setting('server_version_num')::integer < 160000 THEN 'can join the owning role'
  END AS power
  FROM pg_catalog.pg_roles other, pg_catalog.pg_class JOIN pg_catalog.pg_namespace ON pg_namespace.oid = relnamespace
  WHERE pg_class.oid = 'audit_record.records'::regclass AND pg_has_role($1::name, other.oid, 'MEMBER')
  ORDER BY rolname = $1::name DESC, 1`;

const FIND_WIDER_RIGHTS = `
  SELECT rolname AS name FROM pg_catalog.pg_roles
  WHERE pg_has_role($1::name, oid, 'MEMBER') AND (
    has_any_column_privilege(oid, 'audit_record.records', $2)
    OR has_any_column_privilege(oid, 'audit_record.chain_roles', 'INSERT, UPDATE')
    OR $3 AND rolname IN (SELECT role_name FROM audit_record.chain_roles)
  )
  ORDER BY rolname = $1::name, 1`;

/**
 * Gives a role one kind of access, in place of whatever rights it held directly on the store.
 *
 * @throws `invalid-option` if the role does not exist, or could do more than that access allows.
 */
export async function grantAccess(connection: Connection, role: string, access: Access, chain: string): Promise<void> {
  const refuse = (reason: string): never => {
    throw new AuditRecordError("invalid-option", `The role ${quote(role)} ${reason}`);
  };
  // The name is compared as text, because GRANT would cut a long one short and take "public" to mean everyone.
  const found = await connection.query("SELECT FROM pg_catalog.pg_roles WHERE rolname::text = $1::text", [role]);
  if (found.length === 0) {
    throw new AuditRecordError("invalid-option", `${connection.place} has no role ${quote(role)}. Create it first.`);
  }
  const memberships = await connection.query<{ name: string; power: string | null }>(FIND_POWER, [role]);
  const powerful = memberships.find(({ power }) => power !== null);
  if (powerful !== undefined) {
    const through = powerful.name === role ? "" : `is a member of ${quote(powerful.name)}, which `;
    refuse(`${through}${powerful.power}, so it could delete records. Grant another role.`);
  }

  const name = pg.escapeIdentifier(role);
  const { granted, forbidden } = RIGHTS[access];
  await connection.query(`
    REVOKE ALL ON SCHEMA audit_record FROM ${name};
    REVOKE ALL ON ${TABLES}, audit_record.chain_roles, ${VIEWS} FROM ${name};
    GRANT USAGE ON SCHEMA audit_record TO ${name};
    ${granted.map((right) => `GRANT ${right} TO ${name}`).join(";")}`);
  await connection.query("DELETE FROM audit_record.chain_roles WHERE role_name = $1", [role]);
  if (access === "chain") await connection.query("INSERT INTO audit_record.chain_roles VALUES ($1, $2)", [role, chain]);

  // In a schema that belongs to someone else, the GRANT above only warns.
  const usable = await connection.query("SELECT WHERE has_schema_privilege($1::name, 'audit_record', 'USAGE')", [role]);
  if (usable.length === 0) {
    refuse(`may not use the schema. Have the schema's owner run: GRANT USAGE ON SCHEMA audit_record TO ${name}`);
  }
  if (forbidden === undefined) return;
  const [wider] = await connection.query<{ name: string }>(FIND_WIDER_RIGHTS, [role, forbidden, access === "read"]);
  if (wider !== undefined) {
    const source = wider.name === role ? "another grant" : `${quote(wider.name)} or PUBLIC`;
    refuse(`would keep wider rights on the records, through ${source}. Take those away, or grant another role.`);
  }
}
