import type { StoreKind } from "@audit-record/recorder/internal";

export const POSTGRES: StoreKind = {
  format: "audit-record-postgres",
  version: 1,
  mechanism:
    "audit-record PostgreSQL store: triggers refuse UPDATE, DELETE and TRUNCATE, and any row that does not link to its chain's head. A superuser or the tables' owner can get past them, which the hash chain shows unless its end is cut or rewritten.",
};

/**
 * Version 1 of the tables. A record's id and hashes have no columns of their own, which no hash would cover: they are
 * read from its text, where `event_hash` is the 4th field between quotes and `event_id` the 8th.
 *
 * No fork is possible at any isolation level, and with no lock: a row must link to the one at the position before,
 * and the primary key gives each position to one row.
 */
export const CREATE_TABLES = `
CREATE TABLE audit_record.store (
  format_version integer PRIMARY KEY,
  manifest text NOT NULL
);

CREATE TABLE audit_record.chains (
  chain text COLLATE "C" PRIMARY KEY,
  manifest text NOT NULL
);

CREATE TABLE audit_record.records (
  chain text COLLATE "C" NOT NULL,
  position bigint NOT NULL,
  record text COLLATE "C" NOT NULL,
  PRIMARY KEY (chain, position)
);

CREATE UNIQUE INDEX records_event_id ON audit_record.records (chain, split_part(record, '"', 8));

CREATE FUNCTION audit_record.refuse_change() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE EXCEPTION 'audit_record.% is append-only: % is refused', TG_TABLE_NAME, TG_OP
    USING ERRCODE = 'insufficient_privilege';
END $$;

-- This runs once for each statement. Its plan is cached, so a plan made while the table was small must not scan it.
CREATE FUNCTION audit_record.check_added() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  bad record;
BEGIN
  SELECT chain, position, CASE WHEN sealed THEN 'does not link to the head of its chain'
    ELSE 'is not a sealed record in canonical form, with event_hash first' END AS problem
  INTO bad
  FROM (
    SELECT chain, position, link,
      hash = encode(sha256(convert_to('{' || substr(record, 82), 'UTF8')), 'hex')
        AND starts_with(record, '{"event_hash":"' || hash || '","event_id":"')
        AND split_part(record, '"', 8) = event_id
        AND strpos(record, chr(10)) = 0 AS sealed
    FROM (
      SELECT chain, position, record, split_part(record, '"', 4) AS hash,
        fields ->> 'event_id' AS event_id, fields -> 'previous_hash' AS link
      FROM (SELECT *, record::jsonb AS fields FROM added OFFSET 0) parsed
    ) extracted OFFSET 0
  ) added_row
  WHERE (sealed AND link = CASE WHEN position = 1 THEN 'null' ELSE (
    SELECT to_jsonb(split_part(parent.record, '"', 4)) FROM audit_record.records parent
    WHERE parent.chain = added_row.chain AND parent.position = added_row.position - 1
  ) END) IS NOT TRUE
  LIMIT 1;
  -- Rows may be added only at the end, and not in a hole that a superuser has left by deleting.
  IF NOT FOUND THEN
    SELECT chain, first AS position, 'is not at the end of its chain' AS problem INTO bad
    FROM (SELECT chain, min(position) AS first, count(*) FROM added GROUP BY chain) run
    WHERE first + count - 1 <> (SELECT max(position) FROM audit_record.records WHERE chain = run.chain)
    LIMIT 1;
  END IF;
  IF FOUND THEN
    RAISE EXCEPTION 'row % of chain % %', bad.position, quote_literal(bad.chain), bad.problem
      USING ERRCODE = 'check_violation';
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER check_added AFTER INSERT ON audit_record.records
  REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION audit_record.check_added();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_record.records
  FOR EACH STATEMENT EXECUTE FUNCTION audit_record.refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_record.chains
  FOR EACH STATEMENT EXECUTE FUNCTION audit_record.refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_record.store
  FOR EACH STATEMENT EXECUTE FUNCTION audit_record.refuse_change();
`;

/**
 * What a role that is confined to one chain uses. These objects hold no record and change no table, so a release that
 * does not know them reads and writes the store as before, and the format is still version 1.
 *
 * They are views, and not row-level security policies. A reader turns `row_security` off, so that a policy which would
 * hide rows from it is an error, and that must stay true for every role.
 */
export const CREATE_CHAIN_VIEWS = `
CREATE TABLE audit_record.chain_roles (
  role_name name PRIMARY KEY,
  chain text COLLATE "C" NOT NULL
);

CREATE VIEW audit_record.own_chains WITH (security_barrier) AS
  SELECT chain, manifest FROM audit_record.chains
  WHERE chain IN (
    SELECT chain FROM audit_record.chain_roles JOIN pg_catalog.pg_roles ON rolname = role_name
    WHERE pg_catalog.pg_has_role(oid, 'USAGE')
  );

-- A query's own ORDER BY and function calls cannot pass a security barrier to reach an index. So this view is ordered
-- and has the id as a column, and the last row has a view of its own.
CREATE VIEW audit_record.own_records WITH (security_barrier) AS
  SELECT chain, position, record, split_part(record, '"', 8) AS event_id FROM audit_record.records
  WHERE array_position(ARRAY(SELECT chain FROM audit_record.own_chains), chain) IS NOT NULL
  ORDER BY chain, position
  WITH CHECK OPTION;

CREATE VIEW audit_record.own_heads WITH (security_barrier) AS
  SELECT own.chain, head.position, head.record FROM audit_record.own_chains own, LATERAL (
    SELECT position, record FROM audit_record.records WHERE chain = own.chain ORDER BY position DESC LIMIT 1
  ) head;

-- The check of a new row reads the table, which a confined role may not do.
ALTER FUNCTION audit_record.check_added() SECURITY DEFINER;
REVOKE ALL ON FUNCTION audit_record.check_added() FROM PUBLIC;

-- Default privileges must not let another role choose its own chain.
DO $$
DECLARE
  other text;
BEGIN
  FOR other IN
    SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_catalog.pg_class, aclexplode(relacl)
    WHERE oid = 'audit_record.chain_roles'::regclass AND grantee <> relowner
  LOOP
    EXECUTE 'REVOKE INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER ON audit_record.chain_roles FROM ' || other;
  END LOOP;
END $$;
`;

/** Makes the triggers fire under `session_replication_role = replica` too, which skips ordinary ones. */
export const ENABLE_TRIGGERS_ALWAYS = `
ALTER TABLE audit_record.records ENABLE ALWAYS TRIGGER check_added, ENABLE ALWAYS TRIGGER append_only;
ALTER TABLE audit_record.chains ENABLE ALWAYS TRIGGER append_only;
ALTER TABLE audit_record.store ENABLE ALWAYS TRIGGER append_only;
`;

/**
 * What the first pruning adds: a fingerprint of each removed record's id, because a dead writer's journal may still
 * hold the record and must not write it a second time. Writers reach the table only through `find_pruned`, which gives
 * null for a chain that was never pruned. A release that does not know these objects reads and writes as before.
 */
export const CREATE_PRUNED_IDS = `
-- A superuser who prunes must not become the owner of these.
SELECT set_config('role', tableowner, true) FROM pg_catalog.pg_tables
WHERE schemaname = 'audit_record' AND tablename = 'records';

CREATE TABLE audit_record.pruned_ids (
  chain text COLLATE "C" NOT NULL,
  fingerprint bytea NOT NULL,
  PRIMARY KEY (chain, fingerprint)
);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_record.pruned_ids
  FOR EACH STATEMENT EXECUTE FUNCTION audit_record.refuse_change();

CREATE FUNCTION audit_record.fingerprint(id text) RETURNS bytea LANGUAGE sql STABLE
  AS $$ SELECT pg_catalog.substr(pg_catalog.sha256(pg_catalog.convert_to(id, 'UTF8')), 1, 16) $$;

CREATE FUNCTION audit_record.find_pruned(text, text[]) RETURNS text[]
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
  SELECT ARRAY(
    SELECT id FROM unnest($2) AS id
    WHERE EXISTS (SELECT FROM audit_record.pruned_ids WHERE chain = $1 AND fingerprint = audit_record.fingerprint(id))
  ) WHERE EXISTS (SELECT FROM audit_record.pruned_ids WHERE chain = $1)
$$;

GRANT EXECUTE ON FUNCTION audit_record.find_pruned(text, text[]) TO PUBLIC;
`;
