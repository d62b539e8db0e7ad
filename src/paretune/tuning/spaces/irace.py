"""irace's parameter files: lines of `name "switch" type (domain) | condition`, then optional sections."""

import re
from pathlib import Path
from typing import Any

from paretune.base.errors import InputError
from paretune.base.files import read_text
from paretune.tuning.spaces.expression import Expression
from paretune.tuning.spaces.parameter import Parameter

_DIGITS = 4  # irace's own default
_TYPES = {"r": "real", "i": "integer", "o": "ordinal", "c": "categorical"}
_QUOTED = r""""[^"]*"|'[^']*'"""
_LINE = re.compile(
    rf"(?P<name>[\w.]+)\s+(?P<switch>{_QUOTED})\s+(?P<type>[rioc])(?P<log>\s*,\s*log)?\s*"
    rf"\((?P<domain>(?:{_QUOTED}|[^)\"'])*)\)\s*(?:\|\s*(?P<condition>.+))?",
    re.IGNORECASE,
)


def _without_comment(line: str) -> str:
    return re.sub(rf"({_QUOTED})|#.*", lambda match: match[1] or "", line).strip()


def _parameter(line: str) -> dict[str, Any]:
    if not (match := _LINE.fullmatch(line)):
        raise InputError(
            'Expected name "switch" type (domain) | condition, with a type of r, i, o, c, r,log or i,log.'
        )
    items = [item.strip() for item in re.findall(rf"\s*(?:{_QUOTED})|[^,]+", match["domain"]) if item.strip()]
    items = [item[1:-1] if item[0] in "\"'" else item for item in items]
    kind = _TYPES[match["type"].lower()]
    domain = {"range" if kind in ("real", "integer") else "values": items}
    parameter = {"type": kind, **domain, "log": bool(match["log"]), "condition": match["condition"]}
    Parameter.checked(parameter | {"name": match["name"]}, f"{match['name']}.")
    return {match["name"]: parameter | {"switch": match["switch"][1:-1]}}


def read_irace(path: Path) -> dict[str, Any]:
    """The same content as a space's YAML file has."""
    parameters: dict[str, Any] = {}
    forbidden, section, digits = [], "", _DIGITS
    for number, line in enumerate(map(_without_comment, read_text(path).splitlines()), 1):
        try:
            if line.lower() in ("[forbidden]", "[global]"):
                section = line.lower()
            elif line and section == "[forbidden]":
                forbidden.append(Expression(line).text)
            elif line and section == "[global]":
                if not (match := re.fullmatch(r"digits\s*=\s*(\d\d?)", line)):
                    raise InputError("The only global setting is 'digits = N'.")
                digits = int(match[1])
            elif line:
                if (parameter := _parameter(line)).keys() & parameters:
                    raise InputError(f"'{min(parameter)}' is defined twice.")
                parameters |= parameter
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return {
        "parameters": {name: spec | {"digits": digits} for name, spec in parameters.items()},
        "forbidden": forbidden,
    }
