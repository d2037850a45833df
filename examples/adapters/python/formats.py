"""The forms that a string field can be required to have (REQ-1.5, REQ-1.6, REQ-1.14 to REQ-1.17)."""

from __future__ import annotations

import calendar
import ipaddress
import json
import re
from typing import Callable

from canonical import Refusal, normalise, quoted

# [0-9], because \d also matches the digits of other scripts.
TIMESTAMP = re.compile(r"([0-9]{4})-(0[1-9]|1[0-2])-([0-9]{2})T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]\.[0-9]{3}Z")
DIGEST = re.compile(r"[^: ][^:]*:[0-9a-fA-F]+")
# RFC 3986. Every part may hold these characters; a percent sign is checked apart.
URI_PLAIN = r"-A-Za-z0-9._~!$&'()*+,;="
URI = re.compile(
    rf"[A-Za-z][-A-Za-z0-9+.]*:"
    rf"(//([{URI_PLAIN}%:]*@)?(\[(?P<ipv6>[0-9A-Fa-f:.]+)\]|\[[vV][0-9A-Fa-f]+\.[{URI_PLAIN}:]+\]|[{URI_PLAIN}%]*)"
    rf"(:[0-9]*)?(/[{URI_PLAIN}%:@/]*)?|(?!//)[{URI_PLAIN}%:@/]*)"
    rf"(\?[{URI_PLAIN}%:@/?]*)?(#[{URI_PLAIN}%:@/?]*)?"
)
ECMASCRIPT_SPACE = r"\t-\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"


def is_timestamp(text: str) -> bool:
    match = TIMESTAMP.fullmatch(text)
    if not match:
        return False
    year, month, day = (int(part) for part in match.group(1, 2, 3))
    # The calendar repeats every 400 years, and Python's has no year 0.
    return 1 <= day <= calendar.monthrange(2000 + year % 400, month)[1]


def is_digest(text: str) -> bool:
    return DIGEST.fullmatch(text) is not None


def is_string_set(text: str) -> bool:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError):
        return False
    if not isinstance(items, list) or not items or not all(is_name(item) for item in items):
        return False
    return text == "[" + ",".join(quoted(item) for item in sorted(set(items))) + "]"


def is_word_set(text: str) -> bool:
    words = text.split()
    return all(is_name(word) for word in words) and text == " ".join(sorted(set(words)))


def is_uri(text: str) -> bool:
    match = URI.fullmatch(text)
    if not match or re.search("%(?![0-9A-Fa-f]{2})", text):
        return False
    try:
        ipaddress.IPv6Address(match["ipv6"] or "::")
    except ValueError:
        return False
    return True


def matches(pattern: str, text: str) -> bool:
    """Applies an entry's pattern, which is in ECMAScript's dialect. Property escapes are not supported."""
    translated = re.sub(r"\[(?:\\.|[^\]])*\]|\\.|\.|\(\?<(?![=!])", lambda token: translate(token[0]), pattern)
    return re.search(translated, text, re.ASCII) is not None


def translate(token: str) -> str:
    if token.startswith("["):
        return re.sub(r"\\.", lambda escape: ECMASCRIPT_SPACE if escape[0] == r"\s" else escape[0], token)
    spelled_otherwise = {
        ".": r"[^\n\r\u2028\u2029]",
        r"\s": f"[{ECMASCRIPT_SPACE}]",
        r"\S": f"[^{ECMASCRIPT_SPACE}]",
        "(?<": "(?P<",
    }
    return spelled_otherwise.get(token, token)


def is_name(item: object) -> bool:
    try:
        return isinstance(item, str) and item != "" and normalise(item) == item
    except Refusal:
        return False


FORMATS: dict[str, Callable[[str], bool]] = {
    "timestamp": is_timestamp,
    "digest": is_digest,
    "string-set": is_string_set,
    "word-set": is_word_set,
    "uri": is_uri,
}
