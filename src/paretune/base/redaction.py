"""Keeping credentials out of everything that is logged."""

import os
import re
from typing import Any

HIDDEN = "***"
_SECRET_NAME = r"passw(?:or)?d|secret|token|credentials?|signature|(?:api|access|private)[_-]?key"
_PATTERNS = [
    re.compile(r"(?<=://)[^/\s'\"]+(?=@)"),
    re.compile(rf"(?:{_SECRET_NAME}|[?&](?:sig|key|pwd))[\"']?\s*[=:]\s*[\"']?([^\s&'\"]+)", re.IGNORECASE),
    re.compile(rf"(?:--[\w-]*(?:{_SECRET_NAME})|Bearer)\s+([^\s'\"]+)", re.IGNORECASE),
]


def _is_secret(name: object) -> bool:
    return bool(re.search(rf"(?:{_SECRET_NAME}|(?<=_)key|(?<=_)pass)(?![a-z])", str(name), re.IGNORECASE))


def _hide(match: re.Match) -> str:
    return match[0][: match.start(match.lastindex or 0) - match.start()] + HIDDEN


def redact(value: Any) -> Any:
    """A copy of text or plain data without passwords, tokens and the environment's secrets."""
    if isinstance(value, dict):
        return {
            key: HIDDEN if _is_secret(key) and isinstance(item, str) else redact(item)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [redact(item) for item in value]
    if not isinstance(value, str):
        return value
    for name, secret in os.environ.items():
        if len(secret) >= 6 and secret in value and _is_secret(name):
            value = value.replace(secret, HIDDEN)
    for pattern in _PATTERNS:
        value = pattern.sub(_hide, value)
    return value
