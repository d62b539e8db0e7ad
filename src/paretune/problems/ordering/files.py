"""System files, in the format of Assunção, Colanzi, Vergilio and Pozo."""

from collections.abc import Iterator
from pathlib import Path

from paretune.core.errors import InputError
from paretune.io.text import read_text
from paretune.problems.ordering.system import (
    COSTS,
    HARD_KINDS,
    MOST_UNITS,
    MOST_WEIGHT,
    SOFT_KINDS,
    Pair,
    System,
)

_WEIGHT_SECTIONS = ("ATTRIBUTE", "METHOD", "METHODRETURNTYPE", "METHODPARAMTYPE")
_REQUIRED = ("DEPENDENCY", *_WEIGHT_SECTIONS, "END")
_SECTIONS = (*_REQUIRED[:-1], "ASPECTS", "END", "MAPPING")
_KINDS = {kind.lower(): kind for kind in HARD_KINDS + SOFT_KINDS}
_MOST_BYTES = 100 * 2**20


def _whole_number(word: str, what: str, least: int, most: int) -> int:
    if not (word.isdecimal() and len(word) < 20 and least <= int(word) <= most):
        raise InputError(f"{what} must be a whole number from {least} to {most}, not {word[:40]!r}.")
    return int(word)


class _Reader:
    """Takes the lines of a file that are not blank, one by one."""

    def __init__(self) -> None:
        self.size = 0
        self.sections: list[str] = []
        self.kinds: dict[Pair, str] = {}
        self.weights: dict[Pair, list[int]] = {}
        self.names: dict[int, str] = {}

    def read(self, line: str) -> None:
        words = line.split()
        if not self.size:
            self._dimension(words)
        elif len(words) == 1 and words[0].isalpha():
            self._heading(words[0].upper())
        elif not self.sections or self.sections[-1] == "END":
            raise InputError(f"Expected the heading {'MAPPING' if self.sections else 'DEPENDENCY'}.")
        elif self.sections[-1] == "DEPENDENCY":
            self._dependencies(words)
        elif self.sections[-1] == "MAPPING":
            self._name(line)
        elif self.sections[-1] == "ASPECTS":  # Aspects are ordered like any other unit.
            for word in words:
                self._unit(word)
        else:
            self._weights(words, _WEIGHT_SECTIONS.index(self.sections[-1]))

    def check_complete(self) -> None:
        missing = [section for section in _REQUIRED if section not in self.sections]
        if not self.size:
            raise InputError("The file is empty. A system starts with 'DIMENSION' and its number of units.")
        if missing:
            raise InputError(f"The file ends without {', '.join(missing)}. Was it cut short?")
        if self.names and len(self.names) < self.size:
            unnamed = min(set(range(self.size)) - set(self.names)) + 1
            raise InputError(f"MAPPING ends without a name for unit {unnamed}. Name every unit, or none.")

    def _dimension(self, words: list[str]) -> None:
        if len(words) != 2 or words[0].upper() != "DIMENSION":
            raise InputError("A system starts with 'DIMENSION' and its number of units, as in DIMENSION 45.")
        self.size = _whole_number(words[1], "DIMENSION", 2, MOST_UNITS)

    def _heading(self, section: str) -> None:
        if section not in _SECTIONS:
            raise InputError(f"{section[:40]!r} is not one of the sections {', '.join(_SECTIONS)}.")
        if section in self.sections:
            raise InputError(f"{section} appears for the second time. Join the two sections.")
        self.sections.append(section)

    def _unit(self, word: str) -> int:
        return _whole_number(word, "A unit", 1, self.size) - 1

    def _pairs(self, words: list[str], what: str) -> Iterator[tuple[Pair, str]]:
        unit = self._unit(words[0])
        if len(words) % 2 == 0:
            raise InputError(f"A row is a unit, then pairs of target and {what}. A pair is incomplete.")
        for target, value in zip(words[1::2], words[2::2], strict=True):
            yield (unit, self._unit(target)), value

    def _dependencies(self, words: list[str]) -> None:
        for pair, kind in self._pairs(words, "kind"):
            if kind.lower() not in _KINDS:
                raise InputError(f"{kind[:40]!r} is not one of the kinds {', '.join(_KINDS.values())}.")
            if self.kinds.get(pair) not in HARD_KINDS:
                self.kinds[pair] = _KINDS[kind.lower()]

    def _weights(self, words: list[str], cost: int) -> None:
        for pair, word in self._pairs(words, "weight"):
            weight = _whole_number(word, "A weight", 0, MOST_WEIGHT)
            self.weights.setdefault(pair, [0] * len(COSTS))[cost] = weight

    def _name(self, line: str) -> None:
        number, *name = line.split(maxsplit=1)
        unit = self._unit(number)
        if not name or unit in self.names:
            raise InputError(f"Unit {number} needs exactly one name, after its number.")
        self.names[unit] = name[0].strip()


def read_system(path: Path) -> System:
    reader, lines = _Reader(), read_text(path, _MOST_BYTES).rstrip().split("\n")
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                reader.read(line)
            if number == len(lines):
                reader.check_complete()
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    names = [reader.names.get(unit, str(unit + 1)) for unit in range(reader.size)]
    try:
        return System.of(names, reader.kinds, reader.weights)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _rows(system: System, values: list[object]) -> list[str]:
    rows = [[str(unit + 1)] for unit in range(system.size)]
    for (unit, target), value in zip(system.edges.tolist(), values, strict=True):
        if value:
            rows[unit].append(f"{target + 1} {value}")
    return ["\t".join(row) for row in rows]


def write_system(system: System, path: Path) -> None:
    lines = [f"DIMENSION {system.size}", "DEPENDENCY", *_rows(system, system.kinds.tolist())]
    for section, weights in zip(_WEIGHT_SECTIONS, system.weights.T.tolist(), strict=True):
        lines += [section, *_rows(system, weights)]
    lines += ["END", "MAPPING", *(f"{number}\t{name}" for number, name in enumerate(system.names, 1))]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
