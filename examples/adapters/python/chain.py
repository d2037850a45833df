"""Verifying a segment (REQ-4), recording one (REQ-5), and checking a manifest (REQ-7)."""

from __future__ import annotations

import json
import re
import uuid
from datetime import datetime, timezone

from canonical import Record, event_hash, normalise, parse_object, require
from validate import Registry, validate

EVENT_FIELDS = ("principal_id", "event_type", "tool_name", "outcome", "extensions")
MANIFEST_FIELDS = ("storage_mechanism", "chain_algorithm", "canonical_form_version", "verification_procedure_ref")
STRONG_HASH = re.compile(r"sha-?(256|384|512|512/256)|sha-?3-?(256|384|512)", re.ASCII | re.IGNORECASE)
CANONICAL_FORMS = ("audit-record-contract/1", "gif-audit/2")
ABSOLUTE_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S")
BARE_PATH = re.compile(r"\S*[/.]\S*")


def verify(texts: list[str], registry: Registry) -> None:
    require(texts, "there are no records")
    link = None
    ids: set[str] = set()
    for number, text in enumerate(texts, start=1):
        record = parse_object(text)
        digest = event_hash(record)
        validate(record, registry)
        require(record.get("event_hash") == digest, f"record {number} does not match its hash")
        require(record["previous_hash"] == link, f"record {number} does not link to the one before")
        event_id = normalise(record["event_id"])
        require(event_id not in ids, f"record {number} repeats an event_id")
        ids.add(event_id)
        link = digest


def emit(events: list[Record], registry: Registry) -> list[str]:
    link = None
    texts = []
    for event in events:
        record = {field: event[field] for field in EVENT_FIELDS}
        record["event_id"] = str(uuid.uuid4())
        record["occurred_at"] = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        record["previous_hash"] = link
        record["event_hash"] = link = event_hash(record)
        validate(record, registry)
        texts.append(json.dumps(record))
    return texts


def check_manifest(text: str) -> None:
    manifest = parse_object(text)
    for field in MANIFEST_FIELDS:
        value = manifest.get(field)
        require(isinstance(value, str) and value.strip(), f"{field} is not declared")
    require(STRONG_HASH.fullmatch(manifest["chain_algorithm"]), "chain_algorithm is weak or unknown")
    require(manifest["canonical_form_version"] in CANONICAL_FORMS, "canonical_form_version is unknown")
    reference = manifest["verification_procedure_ref"]
    require(ABSOLUTE_URI.match(reference) or BARE_PATH.fullmatch(reference), "verification_procedure_ref is prose")
