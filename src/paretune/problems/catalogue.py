"""From what users write in `problems` to Problems."""

import inspect
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from paretune.base.errors import InputError, unknown
from paretune.base.redaction import from_environment
from paretune.external import user_code
from paretune.io.mappings import read_mapping
from paretune.io.paths import expanded, files_in
from paretune.problems import bbob
from paretune.problems.ordering import bundled, published
from paretune.problems.own import FunctionProblem, Instance, ProgramProblem
from paretune.problems.problem import Problem
from paretune.problems.pymoo_problem import PYMOO_NAMES, PymooProblem, build_named, is_pymoo_problem

MAX_PROBLEMS = 10_000
SETS = {
    "bundled": list(bundled.FILES),
    "published": list(published.NAMES),
    "bbob-biobj": [f"bbob-biobj-{function}" for function in bbob.FUNCTIONS],
}


def _build(make: Callable[..., Problem], subject: Any, options: dict[str, Any]) -> Problem:
    try:
        return make(subject, **options)
    except TypeError as error:
        wrong = re.search(r"unexpected keyword argument '(.+?)'", str(error))
        reason = f"It has no option '{wrong[1]}'" if wrong else f"One of {options} has the wrong type"
        raise InputError(f"Cannot set up the problem {subject}. {reason}.") from error


def _test_order(path: Path, **options: Any) -> Problem:
    from paretune.problems.ordering.problem import OrderProblem

    return OrderProblem.from_file(path, **options)


def _from_pymoo(given: Any, options: dict[str, Any]) -> Problem | None:
    """`given` is one of pymoo's names, or a user's class, instance or `module:object`."""
    arguments = {PYMOO_NAMES.get(key, key): value for key, value in options.items()}
    name, maximise, noisy = (
        arguments.pop("name", None),
        arguments.pop("maximise", ()),
        arguments.pop("noisy", False),
    )
    if isinstance(given, str) and ":" not in given:
        problem = build_named(given.lower(), arguments)
        return problem and PymooProblem(problem, name or given.lower(), arguments, None, maximise, noisy)
    problem = user_code.load(given)
    if inspect.isclass(problem):
        with_secrets = {key: from_environment(value) for key, value in arguments.items()}
        problem = _build(lambda cls, **keywords: cls(**keywords), problem, with_secrets)
    elif arguments:
        raise InputError(
            f"{user_code.name_of(given)} is built already, so it takes no '{next(iter(arguments))}'."
        )
    return PymooProblem(problem, name or user_code.name_of(given), arguments, given, maximise, noisy)


def _from_code(given: Any, options: dict[str, Any]) -> Problem | None:
    code = user_code.load(given)
    if isinstance(code, Problem):
        code.sources += tuple(user_code.source_files(given)) if isinstance(given, str) else ()
        return code
    if is_pymoo_problem(code):
        return _from_pymoo(given, options)
    return _build(FunctionProblem, given, options) if callable(code) else None


def _from_name(name: str, options: dict[str, Any]) -> Problem | None:
    lowered = name.lower()
    if lowered in bundled.FILES or lowered in published.NAMES:
        file = bundled.FILES.get(lowered) or published.fetch(lowered)
        return _build(_test_order, file, {"name": lowered} | options)
    if match := re.fullmatch(r"bbob-biobj-f?(\d+)", lowered):
        return _build(bbob.BbobProblem, int(match[1]), options)
    if re.fullmatch(r"[\w.]+:[\w.]+", name):
        return _from_code(name, options)
    return _from_pymoo(name, options) if re.fullmatch(r"[\w-]+", name) else None


def name_apart(problems: Sequence[Problem]) -> None:
    """Give files of one name the shortest ends of their paths that differ, such as train/a and test/a."""
    by_name = defaultdict(list)
    for problem in problems:
        by_name[problem.name].append(problem)
    for name, alike in (item for item in by_name.items() if len(item[1]) > 1):
        files = [Path(os.path.abspath(p.file)) for p in alike if p.file and p.file.stem == name]  # noqa: PTH100
        for depth, ending in product(range(1, max((len(f.parts) for f in files), default=0)), (False, True)):
            names = ["/".join((file if ending else file.with_suffix("")).parts[-depth:]) for file in files]
            if len(set(names) - by_name.keys()) == len(alike):
                break
        else:
            raise InputError(f"Two problems are named '{name}'. Rename one, or give it a 'name'.")
        for problem, longer in zip(alike, names, strict=True):
            problem.name = longer


class Catalogue:
    """`note` is told of each file and folder that is read.

    For an optimiser that `reads_instances`, files and unknown names are passed on unread. For one that
    `takes_only_instances`, all names are.
    """

    def __init__(
        self, note: Callable[[str], Path], reads_instances: bool, takes_only_instances: bool
    ) -> None:
        self._note, self._reads_instances, self._only_instances = note, reads_instances, takes_only_instances

    def resolve(self, given: Any, options: Mapping[str, Any]) -> list[Problem]:
        problems: dict[tuple[str, str], Problem] = {}
        for problem in self._expand(given, dict(options)):
            problems.setdefault((problem.name, problem.identity), problem)
            if len(problems) > MAX_PROBLEMS:
                raise InputError(f"A job can have at most {MAX_PROBLEMS:,} problems.")
        if not problems:
            raise InputError(f"problems={given} names no problem.")
        name_apart(chosen := list(problems.values()))
        return chosen

    def _expand(self, given: Any, options: dict[str, Any]) -> Iterator[Problem]:
        if isinstance(given, list | tuple):
            for item in given:
                yield from self._expand(item, options)
        elif isinstance(given, Mapping):
            options = options | dict(given)
            if "program" in options:
                yield _build(ProgramProblem, options.pop("program"), options)
            elif "problem" in options:
                yield from self._expand(options.pop("problem"), options)
            else:
                raise InputError(f"The problem {dict(given)} needs the key 'problem' or 'program'.")
        elif isinstance(given, str | Path | int):
            yield from self._expand_text(str(given), options)
        elif problem := _from_code(given, options):
            yield problem
        else:
            raise InputError(
                f"{given!r} is not a problem. Give a name, a file, a function or a pymoo problem."
            )

    def _expand_text(self, text: str, options: dict[str, Any]) -> Iterator[Problem]:
        path = expanded(text)
        if text in SETS and not (self._reads_instances and path.exists()):
            yield from self._expand(SETS[text], options)
        elif self._only_instances and not path.exists():
            system = text in bundled.FILES or text in published.NAMES
            reference = str(bundled.FILES.get(text) or published.fetch(text)) if system else text
            yield _build(Instance, reference, {"name": text} | options)
        elif not (path.is_file() or self._only_instances) and (problem := _from_name(text, options)):
            yield problem
        elif text and path.is_dir():
            for file in files_in(self._note(text)):
                if file.stem.lower() != "readme":
                    yield from self._expand_text(str(file), options)
        elif self._reads_instances:
            yield _build(Instance, str(self._note(text)) if path.is_file() else text, options)
        elif path.is_file() and path.suffix.lower() in {".yaml", ".yml"}:
            for problem in self._expand({"name": path.stem} | read_mapping(self._note(text)), options):
                problem.file = path
                yield problem
        elif path.is_file():
            yield _build(_test_order, self._note(text), options)
        else:
            known = [*SETS, *bundled.FILES, *published.NAMES, "bbob-biobj-1", "zdt1", "dtlz2", "wfg4"]
            others = " Other pymoo names, a file, a folder or module:object also work."
            raise InputError(f"{unknown('problem', text, known)}{others}")
