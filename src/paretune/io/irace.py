"""irace's parameter files: lines of `name "switch" type (domain) | condition`, then optional sections."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paretune.core.errors import InputError
from paretune.io.text import read_text

_TYPES = {"r": "real", "i": "integer", "o": "ordinal", "c": "categorical"}
_QUOTED = r""""[^"]*"|'[^']*'"""
_START = re.compile(
    rf"(?P<name>[\w.]+)\s+(?P<switch>{_QUOTED})\s+(?P<type>[rioc])(?P<log>\s*,\s*log)?\s*\(", re.IGNORECASE
)
_EXPECTED = 'Expected name "switch" type (domain) | condition, with a type of r, i, o, c, r,log or i,log.'


def _without_comment(line: str) -> str:
    return re.sub(rf"({_QUOTED})|#.*", lambda match: match[1] or "", line).strip()


def _domain(text: str) -> tuple[list[str], str]:
    """The items up to the closing bracket, and the text after it. An item may have brackets of its own."""
    items, depth = [""], 0
    for token in re.finditer(rf"{_QUOTED}|.", text):
        if depth == 0 and token[0] == ")":
            bare = filter(None, map(str.strip, items))
            return [item[1:-1] if re.fullmatch(_QUOTED, item) else item for item in bare], text[token.end() :]
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        items = [*items, ""] if depth == 0 and token[0] == "," else [*items[:-1], items[-1] + token[0]]
    raise InputError(_EXPECTED)


def _parameter(line: str) -> tuple[str, dict[str, Any]]:
    if not (start := _START.match(line)):
        raise InputError(_EXPECTED)
    items, rest = _domain(line[start.end() :])
    if not (condition := re.fullmatch(r"\s*(?:\|\s*(.+))?", rest)):
        raise InputError(_EXPECTED)
    kind = _TYPES[start["type"].lower()]
    domain = {"range" if kind in ("real", "integer") else "values": items}
    details = {"log": bool(start["log"]), "condition": condition[1], "switch": start["switch"][1:-1]}
    return start["name"], {"type": kind, **domain, **details}


def read_irace(
    path: Path, check_parameter: Callable[[str, dict[str, Any]], object], check_rule: Callable[[str], object]
) -> tuple[dict[str, Any], int | None]:
    """The same content as a space's YAML file has, and the file's `digits`. A failing check gets its line."""
    parameters: dict[str, Any] = {}
    forbidden, section, digits = [], "", None
    for number, line in enumerate(map(_without_comment, read_text(path).split("\n")), 1):
        try:
            if line.lower() in ("[forbidden]", "[global]"):
                section = line.lower()
            elif line and section == "[forbidden]":
                check_rule(line)
                forbidden.append(line)
            elif line and section == "[global]":
                if not (match := re.fullmatch(r"digits\s*=\s*(\d\d?)L?", line)):
                    raise InputError("The only global setting is 'digits = N'.")
                digits = int(match[1])
            elif line:
                name, entry = _parameter(line)
                if name in parameters:
                    raise InputError(f"'{name}' is defined twice.")
                check_parameter(name, entry)
                parameters[name] = entry
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return {"parameters": parameters, "forbidden": forbidden}, digits
