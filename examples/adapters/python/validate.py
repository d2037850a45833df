"""Whether one record conforms (REQ-1). Extensions are known only by their registry entries."""

from __future__ import annotations

import json
import re
from typing import Any

from canonical import Record, normalise, require
from formats import FORMATS, matches

Schema = dict[str, Any]
Registry = dict[str, Schema]

LAX_TO_STRICT = ["allowed", "deferred", "denied"]
CORE: dict[str, Schema] = {
    "event_id": {"type": "string", "minLength": 1},
    "occurred_at": {"type": "string", "format": "timestamp"},
    "principal_id": {"type": "string", "minLength": 1},
    "event_type": {"type": "string", "minLength": 1},
    "tool_name": {"type": ["string", "null"]},
    "outcome": {"type": "string", "enum": [*LAX_TO_STRICT, "error"]},
}
ANY_SCALAR: Schema = {"type": ["string", "boolean", "null"]}
JSON_TYPES: dict[type, str] = {str: "string", bool: "boolean", type(None): "null"}


def validate(record: Record, registry: Registry) -> None:
    """Raises Refusal unless the record, which must have a canonical form, conforms."""
    for name, schema in CORE.items():
        check_field(name, record[name], schema)
    require(record.get("anchor_witness") is None, "anchor_witness is reserved")
    extensions = record["extensions"]
    require(isinstance(extensions, dict) and extensions, "extensions must be an object with a member")
    for type_id, data in extensions.items():
        require(type_id in registry, f"{type_id!a} is not a registered extension")
        check_data(type_id, data, registry[type_id])
        for binding in bindings_of(registry[type_id]):
            check_binding(record["outcome"], data, binding, alone=len(extensions) == 1)


def is_supported(entry: Schema) -> bool:
    """Whether Python can read the entry's patterns. If not, the adapter does not claim to know the extension."""
    try:
        for schema in entry["properties"].values():
            matches(schema.get("pattern", ""), "")
    except re.error:
        return False
    return True


def check_data(type_id: str, data: Any, entry: Schema) -> None:
    require(isinstance(data, dict), f"{type_id} must be an object")
    for name in entry.get("required", []):
        require(name in data, f"{type_id} lacks {name}")
    for name, value in data.items():
        for needed in entry.get("dependentRequired", {}).get(name, []):
            require(needed in data, f"{type_id} has {name} but lacks {needed}")
        require(name and name.isascii() and name.isprintable(), f"{name!a} cannot name a field")
        check_field(name, value, entry["properties"].get(name, ANY_SCALAR))


def check_field(name: str, value: object, schema: Schema) -> None:
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    require(JSON_TYPES.get(type(value)) in types, f"{name} must be {' or '.join(types)}")
    require(value in schema.get("enum", [value]), f"{name} is not in its vocabulary")
    if not isinstance(value, str):
        return
    for text in (value, normalise(value)):
        length = len(text)
        require(schema.get("minLength", 0) <= length <= schema.get("maxLength", length), f"{name} has a wrong length")
        require("pattern" not in schema or matches(schema["pattern"], text), f"{name} does not match its pattern")
        require("format" not in schema or FORMATS[schema["format"]](text), f"{name} is no {schema.get('format')}")


def bindings_of(entry: Schema) -> list[Schema]:
    registration = entry["x-registration"]
    single = [registration["outcomeBinding"]] if "outcomeBinding" in registration else []
    return [*single, *registration.get("outcomeBindings", [])]


def check_binding(outcome: str, data: Record, binding: Schema, alone: bool) -> None:
    decision = data.get(binding["field"])
    if decision is None or outcome == "error":
        return
    word = normalise(decision) if isinstance(decision, str) else json.dumps(decision)
    permitted = binding["values"].get(word, binding.get("otherwise", LAX_TO_STRICT))
    laxer = LAX_TO_STRICT[: LAX_TO_STRICT.index(outcome)]
    stricter_than_permitted = not alone and any(other in permitted for other in laxer)
    require(outcome in permitted or stricter_than_permitted, f"{outcome} conflicts with {binding['field']} {word!a}")
