--
-- PostgreSQL database dump
--

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: audit_record; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA audit_record;


--
-- Name: check_added(); Type: FUNCTION; Schema: audit_record; Owner: -
--

CREATE FUNCTION audit_record.check_added() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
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
  -- A hole that a superuser has left is not the head, and may not be filled.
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


--
-- Name: find_pruned(text, text[]); Type: FUNCTION; Schema: audit_record; Owner: -
--

CREATE FUNCTION audit_record.find_pruned(text, text[]) RETURNS text[]
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
  SELECT ARRAY(
    SELECT id FROM unnest($2) AS id
    WHERE EXISTS (SELECT FROM audit_record.pruned_ids WHERE chain = $1 AND fingerprint = audit_record.fingerprint(id))
  ) WHERE EXISTS (SELECT FROM audit_record.pruned_ids WHERE chain = $1)
$_$;


--
-- Name: fingerprint(text); Type: FUNCTION; Schema: audit_record; Owner: -
--

CREATE FUNCTION audit_record.fingerprint(id text) RETURNS bytea
    LANGUAGE sql STABLE
    AS $$ SELECT pg_catalog.substr(pg_catalog.sha256(pg_catalog.convert_to(id, 'UTF8')), 1, 16) $$;


--
-- Name: refuse_change(); Type: FUNCTION; Schema: audit_record; Owner: -
--

CREATE FUNCTION audit_record.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  RAISE EXCEPTION 'audit_record.% is append-only: % is refused', TG_TABLE_NAME, TG_OP
    USING ERRCODE = 'insufficient_privilege';
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: chains; Type: TABLE; Schema: audit_record; Owner: -
--

CREATE TABLE audit_record.chains (
    chain text NOT NULL COLLATE pg_catalog."C",
    manifest text NOT NULL
);


--
-- Name: pruned_ids; Type: TABLE; Schema: audit_record; Owner: -
--

CREATE TABLE audit_record.pruned_ids (
    chain text NOT NULL COLLATE pg_catalog."C",
    fingerprint bytea NOT NULL
);


--
-- Name: records; Type: TABLE; Schema: audit_record; Owner: -
--

CREATE TABLE audit_record.records (
    chain text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    record text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: store; Type: TABLE; Schema: audit_record; Owner: -
--

CREATE TABLE audit_record.store (
    format_version integer NOT NULL,
    manifest text NOT NULL
);


--
-- Data for Name: chains; Type: TABLE DATA; Schema: audit_record; Owner: -
--

COPY audit_record.chains (chain, manifest) FROM stdin;
default	{\n  "storage_mechanism": "audit-record PostgreSQL store: triggers refuse UPDATE, DELETE and TRUNCATE, and any row that does not link to its chain's head. A superuser or the tables' owner can get past them, which the hash chain shows unless its end is cut or rewritten.",\n  "chain_algorithm": "sha-256",\n  "canonical_form_version": "audit-record-contract/1",\n  "verification_procedure_ref": "https://github.com/notboatanchor/audit-record-contract",\n  "store_format": "audit-record-postgres/1"\n}\n
\.


--
-- Data for Name: pruned_ids; Type: TABLE DATA; Schema: audit_record; Owner: -
--

COPY audit_record.pruned_ids (chain, fingerprint) FROM stdin;
default	\\x247309719ddf9fb1cf65c4863095673f
default	\\x9845e37bc45ca72a5e046bda579e95c1
default	\\xbd315e91a4b8c44e3509adcf784cb5df
\.


--
-- Data for Name: records; Type: TABLE DATA; Schema: audit_record; Owner: -
--

COPY audit_record.records (chain, "position", record) FROM stdin;
default	4	{"event_hash":"21790a9f0781597ef8efa5e28e89d15c4477895f38eccac7cc8de1b0dd9ee15a","event_id":"01a2af1e-5696-7002-8b95-3072dfdc5756","event_type":"tool_call","extensions":{"caller-governance":{"purpose_declared":"sample"}},"occurred_at":"2026-12-25T21:32:10.774Z","outcome":"allowed","previous_hash":"8ff9d17ce892229ad6a2c0257a154d20c71c22f3f88e434d062f6344d40dbee6","principal_id":"alice","tool_name":"search"}
default	5	{"event_hash":"812648a95b869e1af80ce3200c2c3d3a180733b53a52d328abe0ae66829e52ab","event_id":"01a2af1e-5ae2-7000-9996-b847589e495a","event_type":"trail_pruned","extensions":{"caller-governance":{"purpose_declared":"pruned=3 last=8ff9d17ce892229ad6a2c0257a154d20c71c22f3f88e434d062f6344d40dbee6 peaks=+KtDu4QIyCleMp1PW52xyKtgbW3srBZVs7CcFNCfI6E=,1Zo/s6etykqF4NGaGKr45NDwKVJWCHEauVx/ufkDb1M="}},"occurred_at":"2026-12-25T21:32:11.874Z","outcome":"allowed","previous_hash":"21790a9f0781597ef8efa5e28e89d15c4477895f38eccac7cc8de1b0dd9ee15a","principal_id":"audit-record","tool_name":null}
\.


--
-- Data for Name: store; Type: TABLE DATA; Schema: audit_record; Owner: -
--

COPY audit_record.store (format_version, manifest) FROM stdin;
1	{\n  "storage_mechanism": "audit-record PostgreSQL store: triggers refuse UPDATE, DELETE and TRUNCATE, and any row that does not link to its chain's head. A superuser or the tables' owner can get past them, which the hash chain shows unless its end is cut or rewritten.",\n  "chain_algorithm": "sha-256",\n  "canonical_form_version": "audit-record-contract/1",\n  "verification_procedure_ref": "https://github.com/notboatanchor/audit-record-contract",\n  "store_format": "audit-record-postgres/1"\n}\n
\.


--
-- Name: chains chains_pkey; Type: CONSTRAINT; Schema: audit_record; Owner: -
--

ALTER TABLE ONLY audit_record.chains
    ADD CONSTRAINT chains_pkey PRIMARY KEY (chain);


--
-- Name: pruned_ids pruned_ids_pkey; Type: CONSTRAINT; Schema: audit_record; Owner: -
--

ALTER TABLE ONLY audit_record.pruned_ids
    ADD CONSTRAINT pruned_ids_pkey PRIMARY KEY (chain, fingerprint);


--
-- Name: records records_pkey; Type: CONSTRAINT; Schema: audit_record; Owner: -
--

ALTER TABLE ONLY audit_record.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (chain, "position");


--
-- Name: store store_pkey; Type: CONSTRAINT; Schema: audit_record; Owner: -
--

ALTER TABLE ONLY audit_record.store
    ADD CONSTRAINT store_pkey PRIMARY KEY (format_version);


--
-- Name: records_event_id; Type: INDEX; Schema: audit_record; Owner: -
--

CREATE UNIQUE INDEX records_event_id ON audit_record.records USING btree (chain, split_part(record, '"'::text, 8));


--
-- Name: chains append_only; Type: TRIGGER; Schema: audit_record; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON audit_record.chains FOR EACH STATEMENT EXECUTE FUNCTION audit_record.refuse_change();


--
-- Name: pruned_ids append_only; Type: TRIGGER; Schema: audit_record; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON audit_record.pruned_ids FOR EACH STATEMENT EXECUTE FUNCTION audit_record.refuse_change();


--
-- Name: records append_only; Type: TRIGGER; Schema: audit_record; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON audit_record.records FOR EACH STATEMENT EXECUTE FUNCTION audit_record.refuse_change();

ALTER TABLE audit_record.records ENABLE ALWAYS TRIGGER append_only;


--
-- Name: store append_only; Type: TRIGGER; Schema: audit_record; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON audit_record.store FOR EACH STATEMENT EXECUTE FUNCTION audit_record.refuse_change();


--
-- Name: records check_added; Type: TRIGGER; Schema: audit_record; Owner: -
--

CREATE TRIGGER check_added AFTER INSERT ON audit_record.records REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION audit_record.check_added();


--
-- PostgreSQL database dump complete
--

