"""A folder of fronts. Its paths say whose runs they are, and on which problem."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paretune.core.errors import InputError
from paretune.io.paths import files_in
from paretune.io.point_sets import Choice, PointSets, only_sheet, parse_point_sets
from paretune.io.result_tables import Columns, Result, Results, read_results_table
from paretune.io.tables import PARQUET, find_header, read_parquet
from paretune.io.text import uncompressed

_JMETAL_FRONT = re.compile(r"FUN(?![A-Za-z]).*")
_NO_DATA = re.compile(
    r"(readme|licen[cs]e|qualityindicatorsummary)\b.*|thumbs\.db|desktop\.ini|~\$.*"
    r"|.*\.(png|jpe?g|svg|eps|pdf|html?|md|rst|tex|docx?|py|pyc|ipynb|r|m|jl|sh|bat|ps1|log|json|ya?ml|toml|bak)",
    re.IGNORECASE,
)
_RUN = re.compile(r"(run|seed|rep|trial|r)?[_\-. ]?\d+", re.IGNORECASE)
_NAME_AND_RUN = re.compile(r"(.+?)[_\-. ]((?:run|seed|rep|trial|r)[_\-. ]?\d+)", re.IGNORECASE)
_NAME_AND_NUMBER = re.compile(r"(.+)[_\-. ]\d+")
_NO_RUN = re.compile(
    r"(ref(erence)?|true)([_\-. ]?(pareto|front|set|pf|points?))*|(.* )?copy( .*)?", re.IGNORECASE
)
_VARIABLES = re.compile(r"(?<![a-z])x(?![a-z])")


class _Place(NamedTuple):
    player: tuple[str, ...]  # with the folders above it
    problem: str | None  # None where the whole folder is one problem
    run: str | None  # None for a file of several runs


def _stem(file: Path) -> str:
    name = uncompressed(file)
    return name.name if name.suffix[1:].isdigit() else name.stem


def _reason_to_leave_out(file: Path, jmetal_folders: set[Path], stems: set[tuple[Path, str]]) -> str | None:
    if len(file.parts) > 2:  # Higher up, these may be names of players or problems.
        stem = _stem(file).lower()
        if _NO_RUN.fullmatch(stem):
            return "a copy or a reference front"
        if _VARIABLES.search(stem) and (file.parent, _VARIABLES.sub("f", stem)) in stems:
            return "the variables of a run"
    if any(re.fullmatch(r"HIST(\W.*)?", folder) for folder in file.parts[:-1]):
        return "a snapshot during a run"
    if _JMETAL_FRONT.fullmatch(file.name):
        return None
    if file.parent in jmetal_folders or re.fullmatch(r"(VAR|TIME)(?![A-Za-z]).*", file.name):
        return "not one of jMetal's FUN files"
    return "not a file of points" if _NO_DATA.fullmatch(file.name) else None


def _place(file: Path, holds_one_set: bool) -> _Place:
    *above, _ = file.parts
    stem = _stem(file)
    if len(above) > 2 and _RUN.fullmatch(above[-1]):  # a folder per run
        return _Place(tuple(above[:-2]), above[-2], above[-1])
    if len(above) > 1 and _RUN.fullmatch(above[-1]) and not above[-1].isdigit():
        return _Place(tuple(above[:-1]), None if _JMETAL_FRONT.fullmatch(file.name) else stem, above[-1])
    if len(above) > 1:
        return _Place(tuple(above[:-1]), above[-1], uncompressed(file).name)
    if above and (_JMETAL_FRONT.fullmatch(file.name) or _RUN.fullmatch(stem)):
        return _Place(tuple(above), None, uncompressed(file).name)
    name, run = match.groups() if holds_one_set and (match := _NAME_AND_RUN.fullmatch(stem)) else (stem, None)
    return _Place(tuple(above), name, run) if above else _Place((name,), None, run)


def _check_are_runs(places: dict[Path, _Place], folder: Path) -> None:
    """Where each file is a run, refuse one that stands out from its numbered neighbours."""
    neighbours: dict[Path, list[Path]] = {}
    for file, place in places.items():
        if place.run == uncompressed(file).name:
            neighbours.setdefault(file.parent, []).append(file)
    for files in neighbours.values():
        forms = {file: re.sub(r"\d+", "0", _stem(file).lower()) for file in files}
        usual, count = Counter(forms.values()).most_common(1)[0]
        if 1 < count < len(files) <= 3 * count:
            odd, run = (
                next(f for f in files if (forms[f] == usual) == is_usual) for is_usual in (False, True)
            )
            raise InputError(
                f"{folder / odd} is named unlike {run.name} beside it, so one of them may be no run. "
                "Move it away, or name the runs alike."
            )
        for stem in (stem for stem, times in Counter(map(_stem, files)).items() if times > 1):
            raise InputError(f"{folder / files[0].parent} has {stem} twice, with two endings. Remove one.")


def _check_is_plain(places: dict[Path, _Place], points: dict[Path, PointSets], folder: Path) -> None:
    """Refuse names that could be read in two ways."""
    advice = "Lay the folder out as player/problem/FILE, with one run per file."
    numbered = Counter(
        (file.parent, match[1])
        for file, place in places.items()
        if place.run is None
        and len(points[file].sets) == 1
        and (match := _NAME_AND_NUMBER.fullmatch(_stem(file)))
    )
    for above, name in (key for key, count in numbered.items() if count > 1):
        raise InputError(
            f"{folder / above} has numbered files of '{name}', which may or may not be its runs. {advice}"
        )
    flat = {place.player[0] for file, place in places.items() if len(file.parts) == 1 and place.run}
    halves = [re.split(r"[_\-. ]", name, maxsplit=1) for name in flat]
    if (
        len(flat) > 3
        and all(len(two) == 2 for two in halves)
        and all(len(set(h)) < len(h) for h in zip(*halves, strict=True))
    ):
        raise InputError(
            f"In {folder}, a name such as '{min(flat)}' may hold both a player and a problem. {advice}"
        )


def _runs(places: dict[Path, _Place], points: dict[Path, PointSets], folder: Path) -> Iterator[Result]:
    owners = {place.player for place in places.values()}
    shared = {player[:-1] for player in owners if len(player) > 1}
    first_names: dict[str | None, list[str]] = {}
    orders: dict[tuple[str | None, ...], list[str]] = {}
    for file, place in places.items():
        # Folders above the players' count only if they differ.
        player = "/".join(place.player if len(shared) > 1 else place.player[-1:])
        sets, names, is_sure = points[file]
        usual = first_names.setdefault(place.problem, names) if names and is_sure else names
        if set(names) != set(usual) and set(names) & set(usual):
            raise InputError(f"{folder / file} has the columns {names}, and other runs have {usual}.")
        if (order := orders.setdefault((place.problem, *sorted(names)), names)) != names:
            sets = [one[:, [names.index(name) for name in order]] for one in sets]
        problem = place.problem or folder.resolve().name
        runs = {place.run: np.vstack(sets)} if place.run else {str(n): one for n, one in enumerate(sets, 1)}
        yield from (Result(problem, player, run, one if one.shape[1] else None) for run, one in runs.items())


def read_folder(folder: Path, note: Callable[[Path], Path], columns: Columns) -> Results:
    """player/problem/FILE holds one run. player/problem.EXT, or player.EXT for one problem, holds several."""
    files = [file.relative_to(folder) for file in files_in(folder, "**/*")]
    jmetal_folders = {file.parent for file in files if _JMETAL_FRONT.fullmatch(file.name)}
    is_nested = any(len(file.parts) > 1 for file in files)
    stems = {(file.parent, _stem(file).lower()) for file in files}
    choice = Choice(columns.objectives, columns.violation, columns.ignore)
    results, points = Results([], {}, []), {}
    for file in files:
        if reason := _reason_to_leave_out(file, jmetal_folders, stems):
            results.left_out.append(f"{file.as_posix()} ({reason})")
            continue
        is_table = file.suffix.lower() in PARQUET and columns.fit(list(read_parquet(folder / file)))
        text = None if is_table else only_sheet(folder / file)
        if text is None or (
            re.search("[a-df-z]", text[:1000], re.IGNORECASE) and find_header(text, columns.fit)
        ):
            table = read_results_table(note(folder / file), columns)
            results.runs.extend(table.runs)
            results.maximised.update(table.maximised)
            results.left_out.extend(table.left_out)
        elif is_nested and len(file.parts) == 1 and not re.search(r"^[-+.\s\"]*\d", text, re.MULTILINE):
            results.left_out.append(f"{file.name} (no rows of numbers)")
        else:
            points[file] = parse_point_sets(text, note(folder / file), choice)
    places = {file: _place(file, len(own.sets) == 1) for file, own in points.items()}
    _check_is_plain(places, points, folder)
    _check_are_runs(places, folder)
    results.runs.extend(_runs(places, points, folder))
    return results
