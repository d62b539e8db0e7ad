"""Keeping credentials out of everything that is logged.

Text that only people read is masked. What a later job runs never is: there, a secret becomes {env:NAME}.
"""

import os
import re
from collections.abc import Collection, Mapping
from typing import Any

from paretune.base.errors import InputError

HIDDEN = "***"
_SHORTEST = 4  # A shorter value would be found in any text.
_SECRET_NAME = (
    r"passw(?:or)?d|secret|token|credentials?|(?:api|access|private|licen[cs]e|secret|auth)[_-]?key"
)
_VALUE = r"""(?P<quote>["'])(?P<quoted>[^"']+)(?P=quote)|(?P<bare>[^\s&'"]+)"""
_IN_URI = re.compile(r"(?<=://)[^/\s'\":@]*:(?P<bare>[^/\s'\"]+)(?=@)")
_IN_COMMAND = re.compile(
    rf"(?<![\w-])(?:(?P<flag>--?[\w.-]*?(?:{_SECRET_NAME}))(?:=|\s+)|(?P<key>[\w.-]*?(?:{_SECRET_NAME}))=|Bearer\s+)"
    rf"(?!-)(?:{_VALUE})",
    re.IGNORECASE,
)
_IN_TEXT = [
    re.compile(r"(?<=://)[^/\s'\"]+(?=@)"),
    re.compile(
        rf"(?:{_SECRET_NAME}|signature|[?&](?:sig|key|pwd))[\"']?\s*[=:]\s*[\"']?([^\s&'\"]+)", re.IGNORECASE
    ),
    re.compile(rf"(?:--[\w-]*(?:{_SECRET_NAME})|Bearer)\s+[\"']?([^\s'\"]+)", re.IGNORECASE),
]
_REFERENCE = re.compile(r"\{env:(\w+)\}")
_met: set[str] = set()  # the secrets that this process has come across


def _is_secret(name: object) -> bool:
    return bool(re.search(rf"(?:{_SECRET_NAME})$", str(name), re.IGNORECASE))


def _of_environment() -> dict[str, str]:
    """The name of each variable that seems to hold a secret, by its value."""
    pattern = re.compile(rf"(?:{_SECRET_NAME}|_key|_pass)(?![a-z]|_(?:file|path|dir))", re.IGNORECASE)
    return {value: name for name, value in os.environ.items() if len(value) >= 6 and pattern.search(name)}


def _hide(match: re.Match) -> str:
    if _REFERENCE.search(match[0]):
        return match[0]
    return match[0][: match.start(match.lastindex or 0) - match.start()] + HIDDEN


def redact(value: Any) -> Any:
    """A copy of text or plain data, for people to read, without passwords, tokens and the like."""
    secrets = sorted({*_met, *_of_environment()}, key=len, reverse=True)

    def masked(item: Any, key: object = "") -> Any:
        if isinstance(item, dict):
            return {name: masked(inner, name) for name, inner in item.items()}
        if isinstance(item, list):
            return list(map(masked, item))
        if not isinstance(item, str):
            return item
        for secret in secrets:
            item = item.replace(secret, HIDDEN)
        for pattern in _IN_TEXT:
            item = pattern.sub(_hide, item)
        return HIDDEN if _is_secret(key) and not _REFERENCE.fullmatch(item) else item

    return masked(value)


def from_environment(value: Any) -> Any:
    """Text with each {env:NAME} filled in. Anything else passes through."""

    def secret(match: re.Match) -> str:
        if match[1] not in os.environ:
            raise InputError(
                f"{match[0]} needs the environment variable {match[1]}. Set it, and repeat the command."
            )
        _met.update([os.environ[match[1]]] if len(os.environ[match[1]]) >= _SHORTEST else [])
        return os.environ[match[1]]

    return _REFERENCE.sub(secret, value) if isinstance(value, str) else value


def _reference(secret: str, name: str) -> str:
    """What stands for a secret in a file. A placeholder, a path or a small number is none."""
    if "{" in secret or os.path.exists(secret) or re.fullmatch(r"[\d.]{1,5}|true|false|none", secret):  # noqa: PTH110
        return secret
    _met.update([secret] if len(secret) >= _SHORTEST else [])
    variable = _of_environment().get(secret) or re.sub(r"\W+", "_", name).strip("_").upper()
    return f"{{env:{variable}}}"


def _referring(text: str, is_command: bool) -> str:
    def refer(match: re.Match) -> str:
        part, names = "bare" if match["bare"] else "quoted", match.groupdict()
        name = names.get("flag") or names.get("key") or ("token" if "key" in names else "password")
        start, end = (place - match.start() for place in match.span(part))
        return match[0][:start] + _reference(match[part], name) + match[0][end:]

    text = _IN_URI.sub(refer, _IN_COMMAND.sub(refer, text) if is_command else text)
    for secret, name in sorted(_of_environment().items(), key=lambda item: -len(item[0])):
        if secret in text:
            text = re.sub(rf"(?<![\w/]){re.escape(secret)}(?![\w/])", _reference(secret, name), text)
    return text


def runnable(value: Any, tuned: Collection[str] = (), key: str = "") -> Any:
    """Settings for a later job to run, with {env:NAME} for each secret. A `tuned` parameter is no secret."""
    if isinstance(value, Mapping):
        return {name: runnable(item, tuned, str(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [runnable(item, tuned) for item in value]
    if not isinstance(value, str) or key in tuned or value[-1:].isspace():  # Only a switch ends in a space.
        return value
    return (
        _reference(value, key)
        if value and _is_secret(key)
        else _referring(value, key in ("command", "program"))
    )
