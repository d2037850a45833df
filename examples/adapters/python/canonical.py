"""Reading a record, and its canonical form and hash (REQ-2, REQ-3)."""

from __future__ import annotations

import hashlib
import json
import re
import unicodedata
from typing import Any, NoReturn

Record = dict[str, Any]

PROTECTED = (
    "event_id",
    "occurred_at",
    "principal_id",
    "event_type",
    "tool_name",
    "outcome",
    "extensions",
    "previous_hash",
)
MAX_UTF16_UNITS = 8192
MAX_DEPTH = 64

# The json module joins a surrogate pair into one character, so any surrogate left over is unpaired.
BAD_IN_VALUE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
BAD_IN_KEY = re.compile(r"[\x00-\x1f\ud800-\udfff]")


class Refusal(Exception):
    """The input breaks a rule; the message says which."""


def event_hash(record: Record) -> str:
    return hashlib.sha256(canonical_form(record).encode("utf-8")).hexdigest()


def canonical_form(record: Record) -> str:
    for field in PROTECTED:
        require(field in record, f"{field} is missing")
    return serialise({field: record[field] for field in PROTECTED}, depth=0)


def parse_object(text: str) -> Record:
    try:
        # int() refuses very long numbers, which an ignored field may hold.
        value = json.loads(text, object_pairs_hook=without_repeats, parse_constant=not_json, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"not JSON: {error}") from error
    require(isinstance(value, dict), "not a JSON object")
    return dict(value)


def normalise(text: str) -> str:
    require(not BAD_IN_VALUE.search(text), "a string holds a control character or an unpaired surrogate")
    normal = unicodedata.normalize("NFC", text).strip(" ")
    require(len(normal.encode("utf-16-le")) // 2 <= MAX_UTF16_UNITS, "a string is too long")
    return normal


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refusal(reason)


def serialise(value: object, depth: int) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return quoted(normalise(value))
    if not isinstance(value, dict):
        raise Refusal("numbers and arrays have no canonical form")
    require(depth <= MAX_DEPTH, "objects are nested too deeply")
    require(not any(BAD_IN_KEY.search(key) for key in value), "a key cannot be written literally")
    # Python compares strings by code point, which is the order wanted.
    return "{" + ",".join(f"{quoted(key)}:{serialise(value[key], depth + 1)}" for key in sorted(value)) + "}"


def without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    members = dict(pairs)
    require(len(members) == len(pairs), "a key is repeated")
    return members


def not_json(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a JSON value")
