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
    LANGUAGE plpgsql SECURITY DEFINER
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
-- Name: chain_roles; Type: TABLE; Schema: audit_record; Owner: -
--

CREATE TABLE audit_record.chain_roles (
    role_name name NOT NULL,
    chain text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: chains; Type: TABLE; Schema: audit_record; Owner: -
--

CREATE TABLE audit_record.chains (
    chain text NOT NULL COLLATE pg_catalog."C",
    manifest text NOT NULL
);


--
-- Name: own_chains; Type: VIEW; Schema: audit_record; Owner: -
--

CREATE VIEW audit_record.own_chains WITH (security_barrier='true') AS
 SELECT chains.chain,
    chains.manifest
   FROM audit_record.chains
  WHERE (chains.chain IN ( SELECT chain_roles.chain
           FROM (audit_record.chain_roles
             JOIN pg_roles ON ((pg_roles.rolname = chain_roles.role_name)))
          WHERE pg_has_role(pg_roles.oid, 'USAGE'::text)));


--
-- Name: records; Type: TABLE; Schema: audit_record; Owner: -
--

CREATE TABLE audit_record.records (
    chain text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    record text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: own_heads; Type: VIEW; Schema: audit_record; Owner: -
--

CREATE VIEW audit_record.own_heads WITH (security_barrier='true') AS
 SELECT own.chain,
    head."position",
    head.record
   FROM audit_record.own_chains own,
    LATERAL ( SELECT records."position",
            records.record
           FROM audit_record.records
          WHERE (records.chain = own.chain)
          ORDER BY records."position" DESC
         LIMIT 1) head;


--
-- Name: own_records; Type: VIEW; Schema: audit_record; Owner: -
--

CREATE VIEW audit_record.own_records WITH (security_barrier='true') AS
 SELECT records.chain,
    records."position",
    records.record,
    split_part(records.record, '"'::text, 8) AS event_id
   FROM audit_record.records
  WHERE (array_position(ARRAY( SELECT own_chains.chain
           FROM audit_record.own_chains), records.chain) IS NOT NULL)
  ORDER BY records.chain, records."position"
  WITH CASCADED CHECK OPTION;


--
-- Name: store; Type: TABLE; Schema: audit_record; Owner: -
--

CREATE TABLE audit_record.store (
    format_version integer NOT NULL,
    manifest text NOT NULL
);


--
-- Data for Name: chain_roles; Type: TABLE DATA; Schema: audit_record; Owner: -
--

COPY audit_record.chain_roles (role_name, chain) FROM stdin;
laptop	eu-west
\.


--
-- Data for Name: chains; Type: TABLE DATA; Schema: audit_record; Owner: -
--

COPY audit_record.chains (chain, manifest) FROM stdin;
default	{\n  "storage_mechanism": "audit-record PostgreSQL store: triggers refuse UPDATE, DELETE and TRUNCATE, and any row that does not link to its chain's head. A superuser or the tables' owner can get past them, which the hash chain shows unless its end is cut or rewritten.",\n  "chain_algorithm": "sha-256",\n  "canonical_form_version": "audit-record-contract/1",\n  "verification_procedure_ref": "https://github.com/notboatanchor/audit-record-contract",\n  "store_format": "audit-record-postgres/1"\n}\n
eu-west	{\n  "storage_mechanism": "audit-record PostgreSQL store: triggers refuse UPDATE, DELETE and TRUNCATE, and any row that does not link to its chain's head. A superuser or the tables' owner can get past them, which the hash chain shows unless its end is cut or rewritten.",\n  "chain_algorithm": "sha-256",\n  "canonical_form_version": "audit-record-contract/1",\n  "verification_procedure_ref": "https://example.org/verifier",\n  "store_format": "audit-record-postgres/1"\n}\n
\.


--
-- Data for Name: records; Type: TABLE DATA; Schema: audit_record; Owner: -
--

COPY audit_record.records (chain, "position", record) FROM stdin;
default	1	{"event_hash":"9c802640cb9cf9bd34f3f0ad78ba7756cdcb360437f6e298119566c9a3d570ca","event_id":"01a2ad20-b293-7000-99ab-5bc574ecf261","event_type":"tool_call","extensions":{"caller-governance":{"purpose_declared":"month end","sources_touched":"[\\"crm\\",\\"ledger\\"]"}},"occurred_at":"2026-12-25T12:15:30.963Z","outcome":"deferred","previous_hash":null,"principal_id":"svc-billing","tool_name":"export"}
default	2	{"event_hash":"c7f0e04e820e167709e32ea531d40b050afaecbbf591a32cb06fdffb09240987","event_id":"01a2ad20-b293-7000-99ab-5bc574ecf261.c8aa37d096975315","event_type":"tool_call","extensions":{"caller-governance":{"purpose_declared":"month end"}},"occurred_at":"2026-12-25T12:15:33.371Z","outcome":"allowed","previous_hash":"9c802640cb9cf9bd34f3f0ad78ba7756cdcb360437f6e298119566c9a3d570ca","principal_id":"svc-billing","tool_name":"export"}
default	3	{"event_hash":"11ec1440cd6c74bd57a84a154552dbedba6c2995cea5767281b0af46fa13f91a","event_id":"01a2ad20-bbfd-7000-984b-35b199f9de6e","event_type":"tool_call","extensions":{"caller-governance":{"flagged":true,"purpose_declared":"clôture \\"été\\" \\\\ 月次 📦\\\\u000asecond line"}},"occurred_at":"2026-12-25T12:15:33.373Z","outcome":"allowed","previous_hash":"c7f0e04e820e167709e32ea531d40b050afaecbbf591a32cb06fdffb09240987","principal_id":"svc-billing","tool_name":null}
default	4	{"event_hash":"dfd9ddc549b112cd1a0a1612ca374ee09d5fd8db68f9295106b7c42be0a5866b","event_id":"01a2ad20-bc30-7000-9bcc-1187fbf1daca","event_type":"tool_call","extensions":{"admission-control":{"clearance_decision":"admitted","server_id":"files.example.org"},"caller-governance":{"purpose_declared":"month end"},"runtime-security":{"drift_status":"none","policy_id":"example.org/tool-drift@1","quarantine_decision":"release","severity":"info"}},"occurred_at":"2026-12-25T12:15:33.424Z","outcome":"denied","previous_hash":"11ec1440cd6c74bd57a84a154552dbedba6c2995cea5767281b0af46fa13f91a","principal_id":"svc-billing","tool_name":"export"}
eu-west	1	{"event_hash":"4e58f77fb79d04db73a4bce29b786322b83c189a9a58cd1b5d1082b2411fa3a4","event_id":"01a2ad20-c48c-7000-9106-f74f7a739bc6","event_type":"tool_call","extensions":{"caller-governance":{"purpose_declared":"named by init"}},"occurred_at":"2026-12-25T12:15:35.564Z","outcome":"allowed","previous_hash":null,"principal_id":"svc-billing","tool_name":"export"}
unnamed	1	{"event_hash":"df57bfe21a9743453488407d40e53917320f06f9ebf1f4d7a9dfb7c0031bdd20","event_id":"01a2ad20-cc13-7000-95ab-b71491eb9e14","event_type":"tool_call","extensions":{"caller-governance":{"purpose_declared":"begun by its first record"}},"occurred_at":"2026-12-25T12:15:37.491Z","outcome":"allowed","previous_hash":null,"principal_id":"svc-billing","tool_name":"export"}
\.


--
-- Data for Name: store; Type: TABLE DATA; Schema: audit_record; Owner: -
--

COPY audit_record.store (format_version, manifest) FROM stdin;
1	{\n  "storage_mechanism": "audit-record PostgreSQL store: triggers refuse UPDATE, DELETE and TRUNCATE, and any row that does not link to its chain's head. A superuser or the tables' owner can get past them, which the hash chain shows unless its end is cut or rewritten.",\n  "chain_algorithm": "sha-256",\n  "canonical_form_version": "audit-record-contract/1",\n  "verification_procedure_ref": "https://github.com/notboatanchor/audit-record-contract",\n  "store_format": "audit-record-postgres/1"\n}\n
\.


--
-- Name: chain_roles chain_roles_pkey; Type: CONSTRAINT; Schema: audit_record; Owner: -
--

ALTER TABLE ONLY audit_record.chain_roles
    ADD CONSTRAINT chain_roles_pkey PRIMARY KEY (role_name);


--
-- Name: chains chains_pkey; Type: CONSTRAINT; Schema: audit_record; Owner: -
--

ALTER TABLE ONLY audit_record.chains
    ADD CONSTRAINT chains_pkey PRIMARY KEY (chain);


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

ALTER TABLE audit_record.chains ENABLE ALWAYS TRIGGER append_only;


--
-- Name: records append_only; Type: TRIGGER; Schema: audit_record; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON audit_record.records FOR EACH STATEMENT EXECUTE FUNCTION audit_record.refuse_change();

ALTER TABLE audit_record.records ENABLE ALWAYS TRIGGER append_only;


--
-- Name: store append_only; Type: TRIGGER; Schema: audit_record; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON audit_record.store FOR EACH STATEMENT EXECUTE FUNCTION audit_record.refuse_change();

ALTER TABLE audit_record.store ENABLE ALWAYS TRIGGER append_only;


--
-- Name: records check_added; Type: TRIGGER; Schema: audit_record; Owner: -
--

CREATE TRIGGER check_added AFTER INSERT ON audit_record.records REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION audit_record.check_added();

ALTER TABLE audit_record.records ENABLE ALWAYS TRIGGER check_added;


--
-- Name: SCHEMA audit_record; Type: ACL; Schema: -; Owner: -
--

GRANT USAGE ON SCHEMA audit_record TO laptop;


--
-- Name: FUNCTION check_added(); Type: ACL; Schema: audit_record; Owner: -
--

REVOKE ALL ON FUNCTION audit_record.check_added() FROM PUBLIC;


--
-- Name: TABLE own_chains; Type: ACL; Schema: audit_record; Owner: -
--

GRANT SELECT ON TABLE audit_record.own_chains TO laptop;


--
-- Name: TABLE own_heads; Type: ACL; Schema: audit_record; Owner: -
--

GRANT SELECT ON TABLE audit_record.own_heads TO laptop;


--
-- Name: TABLE own_records; Type: ACL; Schema: audit_record; Owner: -
--

GRANT SELECT,INSERT ON TABLE audit_record.own_records TO laptop;


--
-- Name: TABLE store; Type: ACL; Schema: audit_record; Owner: -
--

GRANT SELECT ON TABLE audit_record.store TO laptop;


--
-- PostgreSQL database dump complete
--


