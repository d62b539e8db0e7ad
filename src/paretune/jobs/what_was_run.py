"""A job's set-up in a few lines, for its page."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from paretune.core.problem import Problem
from paretune.installation.package import GROUPS, choices, conf
from paretune.io.secrets import redact
from paretune.jobs.config import JobConfig, keys_of
from paretune.report.cells import counted
from paretune.workspace.plain import plain

_LONGEST = 400  # characters of a value
_MOST_LISTED = 60
# These are shown even at their defaults. The command's other keys are shown where they were changed.
_LABELS = {
    "optimiser": "Optimiser",
    "players": "Players",
    "results": "Results made elsewhere",
    "surrogates": "Surrogates",
    "landscape": "Study",
    "features": "Features",
    "sample": "Sample",
    "tuner": "Tuner",
    "space": "Parameter space",
    "budget": "Tuning budget, in runs",
    "problems": "Problems",
    "test_problems": "Test problems",
    "evaluations": "Evaluations per run",
    "runs": "Runs on each problem",
    "indicators": "Indicators",
    "seed": "Seed",
}
_WHEN_NOT_GIVEN = {
    "landscape": "The study that ships with paretune, of the 55 bbob-biobj problems. None was given.",
    "space": "the optimiser's usual one",
    "budget": "what the tuner's plan takes",
}
_NOT_FOR_RESULTS = ("evaluations", "runs", "seed")  # Ours say nothing of runs that were made elsewhere.


def _text(value: Any, *, nested: bool = False) -> str:
    """Without the empty entries of mappings."""
    if isinstance(value, Mapping):
        entries = ((name, _text(item, nested=True)) for name, item in value.items())
        text = ", ".join(f"{name}={item}" for name, item in entries if item)
        return f"{{{text}}}" if nested and text else text
    if isinstance(value, list):
        text = ", ".join(_text(item, nested=True) for item in value)
        return f"[{text}]" if nested and text else text
    return "" if value is None else str(value)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more


def _component(group: str, settings: Mapping[str, Any]) -> str:
    """Its kind, with the keys that are not at their defaults. An evolution's population always matters."""
    kind = settings.get("kind", "")
    usual = conf(group, kind) if kind in choices(group) else {}
    evolves = group == "optimiser" and kind != "surrogate_rvea"
    shown = {
        name: value
        for name, value in settings.items()
        if name != "kind" and (value != usual.get(name) or (evolves and name == "population"))
    }
    return f"{kind} with {keys}" if (keys := _text(shown)) else kind


def _problems(problems: Sequence[Problem]) -> str:
    """A line for each size of problem."""
    by_size: dict[str, list[str]] = {}
    for problem in problems:
        counts = {
            "variable": len(problem.variables),
            "objective": problem.objectives,
            "constraint": len(problem.constraint_names),
        }
        size = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
        by_size.setdefault(size, []).append(problem.name)
    if len(by_size) > 12:
        return _listed([problem.name for problem in problems])
    return "\n".join(_listed(names) + f" ({size})" * bool(size) for size, names in by_size.items())


def _value(name: str, value: Any) -> str:
    if name in GROUPS and isinstance(value, Mapping):
        return _cut(_component(name, value))
    if name == "players" and isinstance(value, list):
        entries = [_cut(_text(player, nested=True)) for player in value]
        return _listed(entries)
    if (name, value) == ("features", "paper"):
        return "the paper's 28"
    return _cut(_text(value)) or _WHEN_NOT_GIVEN.get(name, "")


def what_was_run(
    config: JobConfig, logged: Mapping[str, Any], problems: Sequence[Sequence[Problem]], files: Sequence[Path]
) -> dict[str, str]:
    """Text by its label, without secrets.

    Args:
        config: The command's config, whose class has the defaults.
        logged: What config.yaml holds.
        problems: Those that `problems` stood for, and then any of `test_problems`.
        files: The inputs.
    """
    given = redact(dict(logged))
    if given.get("results"):
        given = {name: value for name, value in given.items() if name not in _NOT_FOR_RESULTS}
    values = {name: _value(name, given[name]) for name in _LABELS if name in given}
    values |= zip(("problems", "test_problems"), map(_problems, problems), strict=False)
    changed = {
        name: given[name]
        for name, key in keys_of(type(config)).items()
        if name not in _LABELS | JobConfig.__dataclass_fields__
        and given.get(name) not in (None, {}, plain(key.default))
    }
    lines = {
        "Command": f"paretune {given['command'].replace('_', '-')}, version {version('paretune')}",
        **{label: values.get(name, "") for name, label in _LABELS.items()},
        "Other changes": "\n".join(_cut(_text({name: value})) for name, value in changed.items()).strip(),
        "Input files": _cut(_listed(sorted({file.name for file in files}))),
        "All settings": "config.yaml, in the job's folder",
    }
    return {label: redact(text) for label, text in lines.items() if text}


def what_was_asked(file: Path, problem: Problem, settings: Mapping[str, Any], seed: int) -> dict[str, str]:
    """The same for an AskTell."""
    lines = {
        "Command": f"paretune.AskTell, version {version('paretune')}",
        "Optimiser": _value("optimiser", redact(dict(settings))),
        "Problem": _problems([problem]),
        "Seed": str(seed),
        "All settings": file.name,
    }
    return {label: redact(text) for label, text in lines.items()}
