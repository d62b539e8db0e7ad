"""Keeping credentials out of everything that is logged.

Text that only people read is masked. What a later job runs never is: there, a secret becomes {env:NAME}.
"""

import itertools
import os
import re
from collections.abc import Collection, Mapping
from typing import Any

from paretune.core.errors import InputError

HIDDEN = "***"
_SHORTEST = 4  # A shorter value would be found in any text.
_SECRET_NAME = (
    r"passw(?:or)?d|pwd|secret|token|credentials?|(?:api|access|private|licen[cs]e|secret|auth)[_-]?key"
)
_VALUE = r"""(?P<quote>\\?["'])(?P<quoted>(?:(?!(?P=quote))[^\n])+)(?P=quote)|(?P<bare>[^\s&'"]+)"""
_IN_URI = re.compile(r"(?<=://)[^/\s'\":@]*:(?P<bare>[^/\s'\"]+)(?=@)")
_IN_COMMAND = re.compile(
    rf"(?<![\w-])(?:(?P<flag>--?[\w.-]*?(?:{_SECRET_NAME}))(?:[=:]|\s+)"
    rf"|(?<![^\s'\"])/(?P<switch>[\w.-]*?(?:{_SECRET_NAME})):"  # as on Windows
    rf"|(?P<key>[\w.-]*?(?:{_SECRET_NAME}))(?:=|: +|\\?[\"']\s*:\s*(?=\\?[\"']))"  # also a header, or JSON
    r"|(?P<login>-u|--(?:proxy-)?user|--auth)(?:=|\s+)[\"']?[\w.@-]{2,}:(?!//)"
    r"|(?P<bearer>Bearer)\s+)"
    rf"(?!-|Bearer\s)(?:{_VALUE})",
    re.IGNORECASE,
)
_IN_TEXT = [
    re.compile(r"(?<=://)[^/\s'\"]+(?=@)"),
    re.compile(
        rf"(?:{_SECRET_NAME}|signature|[?&](?:sig|key))[\"']?\s*[=:]\s*[\"']?([^\s&'\"]+)", re.IGNORECASE
    ),
    re.compile(rf"(?:--[\w-]*(?:{_SECRET_NAME})|Bearer)\s+[\"']?([^\s'\"]+)", re.IGNORECASE),
]
_REFERENCE = re.compile(r"\{env:(\w+)\}")
_met: set[str] = set()  # the secrets that this process has come across
_tuned: set[str] = set()  # the current job's parameters, whose values are no secrets whatever their names


def _is_secret(name: object) -> bool:
    return bool(re.search(rf"(?:{_SECRET_NAME})$", str(name), re.IGNORECASE))


def _of_environment() -> dict[str, str]:
    """The name of each variable that seems to hold a secret, by its value."""
    pattern = re.compile(rf"(?:{_SECRET_NAME}|_key|_pass)(?![a-z]|_(?:file|path|dir))", re.IGNORECASE)
    found = (name for name in os.environ if pattern.search(name) and name not in ("PWD", "OLDPWD"))
    return {os.environ[name]: name for name in found if len(os.environ[name]) >= 6}


def _hide(match: re.Match) -> str:
    start = match.start(match.lastindex or 0)
    name = re.search(r"(?<!\S)([\w.]+)=$", match.string[max(start - 100, 0) : start])
    if _REFERENCE.search(match[0]) or (name and name[1].removeprefix("optimiser.") in _tuned):
        return match[0]
    return match[0][: start - match.start()] + HIDDEN


def redact(value: Any) -> Any:
    """A copy of text or plain data, for people to read, without passwords, tokens and the like."""
    secrets = {*_met, *_of_environment()}

    def masked(item: Any, key: object = "") -> Any:
        if isinstance(item, dict):
            return {name: masked(inner, name) for name, inner in item.items()}
        if isinstance(item, list):
            return list(map(masked, item))
        if not isinstance(item, str):
            return item
        # Only its quotes say where a secret with spaces ends, and a program may echo it without them.
        quoted = (match["quoted"] or "" for match in _IN_COMMAND.finditer(item))
        spaced = {text for text in quoted if " " in text.strip() and "{" not in text}
        for secret in sorted(secrets | spaced, key=lambda text: (-len(text), text)):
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


class _Variables:
    """The environment variables that stand for the secrets of some settings, one for each secret."""

    def __init__(self, settings: str) -> None:
        self._names = _of_environment()
        in_use = (name for secret, name in self._names.items() if secret in settings)
        self._taken = {*_REFERENCE.findall(settings), *in_use}

    def reference(self, secret: str, name: str) -> str:
        """What stands for a secret in a file. A placeholder, a path or a small number is none."""
        if "{" in secret or os.path.exists(secret) or re.fullmatch(r"[\d.]{1,5}|true|false|none", secret):  # noqa: PTH110
            return secret
        _met.update([secret] if len(secret) >= _SHORTEST else [])
        if secret not in self._names:
            name = re.sub(r"\W+", "_", name).strip("_").upper()
            name = "PASSWORD" if name == "PWD" else name  # The shell sets PWD.
            numbered = (f"{name}_{number}" if number > 1 else name for number in itertools.count(1))
            self._names[secret] = next(free for free in numbered if free not in self._taken)
            self._taken.add(self._names[secret])
        return f"{{env:{self._names[secret]}}}"

    def referring(self, text: str, is_command: bool) -> str:
        def refer(match: re.Match) -> str:
            part, names = "bare" if match["bare"] else "quoted", match.groupdict()
            name = names.get("flag") or names.get("switch") or names.get("key")
            name = name or ("token" if names.get("bearer") else "password")
            start, end = (place - match.start() for place in match.span(part))
            return match[0][:start] + self.reference(match[part], name) + match[0][end:]

        text = _IN_URI.sub(refer, _IN_COMMAND.sub(refer, text) if is_command else text)
        for secret, name in sorted(_of_environment().items(), key=lambda item: -len(item[0])):
            if secret in text:
                text = re.sub(rf"(?<![\w/]){re.escape(secret)}(?![\w/])", self.reference(secret, name), text)
        return text


def runnable(value: Any, tuned: Collection[str] = ()) -> Any:
    """Settings for a later job to run, with {env:NAME} for each secret. A `tuned` parameter is no secret."""
    variables = _Variables(str(value))
    _tuned.clear()
    _tuned.update(tuned)

    def safe(item: Any, key: str = "") -> Any:
        if isinstance(item, Mapping):
            return {name: safe(inner, str(name)) for name, inner in item.items()}
        if isinstance(item, list):
            return list(map(safe, item))
        if not isinstance(item, str) or key in tuned or item[-1:].isspace():  # Only a switch ends in a space.
            return item
        if item and _is_secret(key):
            return variables.reference(item, key)
        return variables.referring(item, key in ("command", "program"))

    return safe(value)
