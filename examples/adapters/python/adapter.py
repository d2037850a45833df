"""The audit record contract in standard-library Python, sharing no code with the TypeScript packages.

As an adapter:  audit-record conformance -- python3 adapter.py
As a verifier:  audit-record conformance --verifier -- python3 adapter.py --verify {}
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import Any, Callable

from canonical import Refusal, canonical_form, event_hash, parse_object
from chain import check_manifest, emit, verify
from validate import Registry, is_supported

Message = dict[str, Any]

REPOSITORY_REGISTRY = Path(__file__).resolve().parent / "../../../registry/extensions"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--registry", type=Path, action="append", default=[], help="a directory of further entries")
    parser.add_argument("--verify", type=Path, metavar="FILE", help="judge a JSON Lines file and exit")
    options = parser.parse_args()
    registry = load_registry([REPOSITORY_REGISTRY, *options.registry])
    if not registry:
        parser.error(f"no entries in {REPOSITORY_REGISTRY.resolve()}; name a directory of them with --registry")
    if options.verify:
        return verify_file(options.verify, registry)
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line), registry)), flush=True)
    return 0


def answer(request: Message, registry: Registry) -> Message:
    operations: dict[str, Callable[[], Message | None]] = {
        "canonicalize": lambda: {"canonical": canonical_form(parse_object(request["record"]))},
        "hash": lambda: {"hash": event_hash(parse_object(request["record"]))},
        "verify": lambda: verify(request["records"], registry),
        "manifest": lambda: check_manifest(request["manifest"]),
        "emit": lambda: {"records": emit(request["events"], registry)},
    }
    if request["op"] == "hello":
        return {"name": "python-example", "version": "1", "ops": list(operations), "extensions": list(registry)}
    try:
        return {"ok": True, **(operations[request["op"]]() or {})}
    except Refusal as refusal:
        return {"ok": False, "reason": str(refusal)}


def verify_file(path: Path, registry: Registry) -> int:
    try:
        # Not splitlines(), which would also cut a record at U+2028.
        lines = path.read_bytes().decode("utf-8-sig").split("\n")
        verify([line for line in lines if line.strip(" \t\r")], registry)
    except (Refusal, UnicodeDecodeError, OSError) as error:
        print(f"{path}: {error}", file=sys.stderr)
        return 2 if isinstance(error, OSError) else 1
    return 0


def load_registry(directories: list[Path]) -> Registry:
    entries = [json.loads(path.read_bytes()) for directory in directories for path in sorted(directory.glob("*.json"))]
    return {entry["x-registration"]["type"]: entry for entry in entries if is_supported(entry)}


if __name__ == "__main__":
    sys.exit(main())
