"""Who uses what of whom, counted into a system."""

import ast
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from paretune.core.errors import InputError
from paretune.problems.ordering.cycles import strong_components
from paretune.problems.ordering.extraction.meanings import Meanings, Role, is_property
from paretune.problems.ordering.extraction.scopes import Function, Kind, Module, Symbol, parameters
from paretune.problems.ordering.extraction.sources import module_names, parse
from paretune.problems.ordering.system import COSTS, Pair, System

Unit = Literal["class", "module"]
log = logging.getLogger(__name__)


class Use(NamedTuple):
    """A module or class is needed, and perhaps one of its members."""

    owner: Symbol
    member: Symbol | None = None


def _use_of(symbol: Symbol, holder: Symbol | None = None) -> Iterator[Use]:
    """`holder` is the class through which a symbol was reached, if any."""
    if symbol.kind in (Kind.MODULE, Kind.CLASS):
        yield Use(symbol)
    elif holder and holder.kind is Kind.CLASS:
        yield Use(holder, symbol)
    elif symbol.parent and symbol.parent.kind is Kind.MODULE:
        yield Use(symbol.parent, symbol)


def _uses(meanings: Meanings, node: ast.expr, scope: Symbol) -> Iterator[Use]:
    match node:
        case ast.Name(name):
            for symbol in meanings.look_up(name, scope):
                yield from _use_of(symbol)
        case ast.Attribute(holder, name):
            for owner, member in meanings.attributes(holder, name, scope):
                yield from _use_of(member, owner)
        case ast.Call(callee):
            for symbol, role in meanings.values(callee, scope):
                if symbol.kind is Kind.CLASS:
                    name = "__init__" if role is Role.ITSELF else "__call__"
                    for method in meanings.members(symbol, name) or [Symbol(Kind.FUNCTION, name)]:
                        yield Use(symbol, method)


def _needs(use: Use) -> Iterator[tuple[str, object]]:
    """What a stub must provide for one use, each under one of COSTS."""
    attributes, methods, return_types, parameter_types = COSTS
    if use.member is None:
        return
    is_method = use.member.kind is Kind.FUNCTION and not is_property(use.member)
    yield methods if is_method else attributes, (use.owner.name, use.member.name)
    if is_method and isinstance(function := use.member.node, Function):
        annotations = [(parameter_types, parameter.annotation) for parameter in parameters(function)]
        for cost, annotation in [(return_types, function.returns), *annotations]:
            if annotation and (text := ast.unparse(annotation).strip("'")) != "None":
                yield cost, text


def _unit_name(symbol: Symbol, unit: Unit) -> str | None:
    """The unit that a symbol is or lies in. A class within a function is not a unit."""
    module, *scopes = symbol.lineage()
    if unit == "module":
        return module.name
    depth = next((depth for depth, scope in enumerate(scopes) if scope.kind is not Kind.CLASS), len(scopes))
    return ".".join(scope.name for scope in (module, *scopes[:depth])) if depth else None


def _is_local(symbol: Symbol) -> bool:
    return any(scope.kind is Kind.FUNCTION for scope in symbol.lineage())


def _without_cycles(inherits: set[Pair], names: list[str]) -> list[Pair]:
    """Modules can inherit from each other. No order allows that, so there it has to be stubbed."""
    pairs = sorted(inherits)
    labels = strong_components(len(names), np.array(pairs, np.int64).reshape(-1, 2))
    cyclic = sorted({names[unit] for (unit, _), label in zip(pairs, labels, strict=True) if label >= 0})
    if cyclic:
        log.warning(f"These units inherit from each other, which counts as use: {', '.join(cyclic)}.")
    return [pair for pair, label in zip(pairs, labels, strict=True) if label < 0]


def extract_system(source: Path, files: Sequence[Path], unit: Unit) -> System:
    """The system of some `files` of the folder `source`."""
    named = zip(module_names(source, files), files, strict=True)
    modules = [Module(name, parse(file), file.name == "__init__.py") for name, file in named]
    meanings = Meanings((module.symbol for module in modules), source.resolve().name)
    scopes = (scope for module in modules for scope in (module.symbol, *module.classes))
    names = sorted({name for scope in scopes if (name := _unit_name(scope, unit))})
    if len(names) < 2:
        other = "module" if unit == "class" else "class"
        raise InputError(f"source={source} has fewer than two units with unit={unit}. Try unit={other}.")
    numbers: dict[str | None, int] = {name: number for number, name in enumerate(names)}

    def pair(user: Symbol, used: Symbol) -> list[Pair]:
        first, second = (numbers.get(_unit_name(symbol, unit)) for symbol in (user, used))
        return [] if first is None or second is None or first == second else [(first, second)]

    uses: set[tuple[Symbol, Use]] = set()
    inherits: set[Pair] = set()
    for module in modules:
        for node, scope in module.expressions:
            with suppress(RecursionError):  # A chain of hundreds of steps is left as unknown.
                uses.update((scope, use) for use in _uses(meanings, node, scope))
        for symbol in module.imports:
            uses.update((symbol, Use(found)) for found in meanings.definitions(symbol))
        for heir in module.classes:
            if not _is_local(heir):
                inherits.update(found for base in meanings.bases(heir) for found in pair(heir, base))

    needs: dict[Pair, set[tuple[str, object]]] = defaultdict(set)
    for scope, use in uses:
        for found in pair(scope, use.owner):
            needs[found].update(_needs(use))
    kinds = dict.fromkeys([*needs, *inherits], "Us") | dict.fromkeys(_without_cycles(inherits, names), "I")
    weights = {found: [sum(cost == c for c, _ in needs[found]) for cost in COSTS] for found in kinds}
    return System.of(names, kinds, weights)
