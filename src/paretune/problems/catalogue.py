"""From what users write in `problems` to Problems."""

import copy
import inspect
import logging
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from paretune.core.errors import InputError, unknown
from paretune.core.problem import Problem
from paretune.external import user_code
from paretune.io.mappings import read_mapping
from paretune.io.paths import expanded, files_in
from paretune.io.secrets import from_environment
from paretune.problems import bbob, jmetal
from paretune.problems.ordering import bundled, published
from paretune.problems.own import FunctionProblem, Instance, ProgramProblem, mark_as_users
from paretune.problems.pymoo_problem import PYMOO_NAMES, PymooProblem, build_named, is_pymoo_problem

log = logging.getLogger(__name__)
MAX_PROBLEMS = 10_000
SETS = {
    "bundled": list(bundled.FILES),
    "published": list(published.NAMES),
    "bbob-biobj": [f"bbob-biobj-{function}" for function in bbob.FUNCTIONS],
    "zdt": [f"zdt{number}" for number in (1, 2, 3, 4, 6)],
    "dtlz": [f"dtlz{number}" for number in range(1, 8)],
    "wfg": [f"wfg{number}" for number in range(1, 10)],
}
_COMPILED = {*SETS["zdt"], *SETS["dtlz"], *SETS["wfg"]}


def _build(make: Callable[..., Problem], subject: Any, options: dict[str, Any]) -> Problem:
    try:
        return make(subject, **options)
    except TypeError as error:
        wrong = re.search(r"unexpected keyword argument '(.+?)'", str(error))
        reason = f"It has no option '{wrong[1]}'" if wrong else f"Its options {options} don't fit: {error}"
        raise InputError(f"Cannot set up the problem {subject}. {reason}.") from error


def _test_order(path: Path, **options: Any) -> Problem:
    from paretune.problems.ordering.problem import OrderProblem

    return OrderProblem.from_file(path, **options)


def _from_library(given: Any, name: str, options: dict[str, Any], code: Any) -> Problem | None:
    """`given` is one of pymoo's names, or a class or an instance of pymoo or jMetalPy.

    `code` names a user's.
    """
    options = dict(options)
    is_jmetal = jmetal.is_jmetal_problem(given)
    ours = ("name", "maximise", "noisy", *["variables"] * (not is_jmetal))
    shape = {"name": name} | {key: options.pop(key) for key in ours if key in options}
    theirs = jmetal.JMETAL_NAMES if is_jmetal else PYMOO_NAMES
    arguments = {theirs.get(key, key): value for key, value in options.items()}
    original = build_named(given, arguments) if isinstance(given, str) else _instance(given, arguments)
    adapter: Callable[..., Problem] = jmetal.JmetalProblem if is_jmetal else PymooProblem
    if isinstance(given, str) and given in _COMPILED and "variables" not in shape:
        from paretune.problems.benchmarks.problem import BenchmarkProblem  # It imports numba.

        adapter = BenchmarkProblem
    return None if original is None else adapter(original, options=arguments, code=code, **shape)


def _from_jmetal(name: str, options: dict[str, Any]) -> Iterator[Problem]:
    for cls in (classes := jmetal.named_classes(name)):
        try:
            yield from filter(None, [_from_library(cls, cls.__name__, options, None)])
        except jmetal.BrokenError as error:
            if len(classes) == 1:
                raise
            log.warning("%s. It is left out of the suite.", error)


def _instance(given: Any, arguments: dict[str, Any]) -> Any:
    if inspect.isclass(given):
        with_secrets = {key: from_environment(value) for key, value in arguments.items()}
        return _build(lambda cls, **keywords: cls(**keywords), given, with_secrets)
    if arguments:
        raise InputError(
            f"{user_code.name_of(given)} is built already, so it takes no '{next(iter(arguments))}'."
        )
    return given


def _from_code(given: Any, options: dict[str, Any]) -> Problem | None:
    code = user_code.load(given)
    if isinstance(code, Problem) or (inspect.isclass(code) and issubclass(code, Problem)):
        arguments = {key: value for key, value in options.items() if key != "name"}
        problem = copy.copy(_instance(code, arguments))
        problem.name = options.get("name", problem.name)
        if not type(problem).__module__.startswith("paretune."):
            mark_as_users(problem, given, repr(sorted(arguments.items())))
        elif isinstance(given, str):
            problem.sources += tuple(user_code.source_files(given))
        return problem
    if is_pymoo_problem(code) or jmetal.is_jmetal_problem(code):
        return _from_library(code, user_code.name_of(given), options, given)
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
    return _from_library(lowered, lowered, options, None) if re.fullmatch(r"[\w-]+", name) else None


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
                f"{given!r} is not a problem. Give a name, a file, a function, "
                "or a problem of pymoo or jMetalPy."
            )

    def _expand_text(self, text: str, options: dict[str, Any]) -> Iterator[Problem]:
        path = expanded(text)
        if text in SETS and not (self._reads_instances and path.exists()):
            yield from self._expand(SETS[text], options)
        elif text.startswith("jmetal:") and not self._only_instances:
            yield from _from_jmetal(text.removeprefix("jmetal:"), options)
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


def make_problem(problem: Any, **options: Any) -> Problem:
    """One problem, to evaluate or to run an optimiser on without a job.

    Args:
        problem: An entry of the key `problems`, such as a name, a file, a function or a mapping.
        **options: Those of `problem_options`, such as `variables`, `objectives` and `maximise`.

    Examples:
        >>> def pipe(width, metal):
        ...     return {"cost": width * {"iron": 1, "steel": 3}[metal], "flow": width**2}
        >>> variables = {"width": [1.0, 4.0], "metal": ["iron", "steel"]}
        >>> problem = make_problem(pipe, variables=variables, objectives=["cost", "flow"], maximise=["flow"])
        >>> problem.evaluate([[2.0, 1]])[0].tolist()
        [[6.0, -4.0]]
    """
    first, *others = Catalogue(expanded, False, False).resolve(problem, options)
    if others:
        raise InputError(
            f"{problem} stands for {1 + len(others)} problems. Name one of them, such as {first.name}."
        )
    return first
