"""What an expression may stand for, as far as imports, assignments and annotations tell."""

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from paretune.problems.ordering.extraction.scopes import Kind, Symbol, last_name

Found = TypeVar("Found")
_SAME_TYPE = {"Optional", "Union", "Annotated", "ClassVar", "Final"}


class Role(Enum):
    ITSELF = auto()
    INSTANCE = auto()
    COLLECTION = auto()  # of instances


class Value(NamedTuple):
    symbol: Symbol
    role: Role


def _as(role: Role, values: Iterable[Value], now: Role) -> Iterator[Value]:
    """The classes among the values that have the role `now`, in another role."""
    return (Value(symbol, role) for symbol, had in values if had is now and symbol.kind is Kind.CLASS)


def _remembered(method: Callable[..., Iterable[Found]]) -> Callable[..., list[Found]]:
    """Answer each question once. One that leads back to itself adds nothing the second time."""

    @wraps(method)
    def ask(self: "Meanings", *question: Any) -> list[Found]:
        key = method, *question
        if key not in self.answers:
            self.answers[key] = []
            self.answers[key] = list(dict.fromkeys(method(self, *question)))
        return self.answers[key]

    return ask


class Meanings:
    """`root` is the name of the source folder, which imports may reach by a longer path."""

    def __init__(self, modules: Iterable[Symbol], root: str) -> None:
        self.answers: dict[tuple, list] = {}
        self._root, self._modules = root, {module.name: module for module in modules}
        for name in list(self._modules):  # Folders with no __init__.py are packages too.
            while name := name.rpartition(".")[0]:
                self._modules.setdefault(name, Symbol(Kind.MODULE, name))
        self._modules.setdefault("", Symbol(Kind.MODULE, ""))

    def _module(self, name: str) -> list[Symbol]:
        _, root, rest = f".{name}.".partition(f".{self._root}.")
        spellings = [name, (root + rest).strip("."), rest.strip(".")] if root else [name]
        return [self._modules[spelling] for spelling in spellings if spelling in self._modules][:1]

    @_remembered
    def definitions(self, symbol: Symbol) -> Iterable[Symbol]:
        """The symbol itself or, for an import, what is imported."""
        if symbol.kind is not Kind.IMPORT:
            return [symbol]
        path, name = symbol.origin
        modules = self._module(path)
        if name in (None, "*"):
            return modules
        return [found for module in modules for found in self.members(module, name)]

    @_remembered
    def bases(self, owner: Symbol) -> Iterable[Symbol]:
        for base in getattr(owner.node, "bases", ()):
            for symbol, role in self.values(base, owner.parent):
                if symbol.kind is Kind.CLASS and role is Role.ITSELF and symbol is not owner:
                    yield symbol

    def _bound(self, scope: Symbol, name: str) -> list[Symbol]:
        """What a name is within one scope."""
        if name in scope.members:
            return [found for symbol in scope.members[name] for found in self.definitions(symbol)]
        stars = () if name.startswith("_") else scope.members.get("*", ())
        modules = (module for star in stars for module in self.definitions(star))
        return [found for module in modules for found in self.members(module, name)]

    @_remembered
    def members(self, owner: Symbol, name: str) -> Iterable[Symbol]:
        """What `owner.name` is."""
        if owner.kind is Kind.MODULE:
            submodule = self._modules.get(f"{owner.name}.{name}".lstrip("."))
            own = [symbol for symbol in owner.members.get(name, ()) if symbol.origin != (owner.name, name)]
            return (self._bound(owner, name) if own or not submodule else []) or filter(None, [submodule])
        if owner.kind is not Kind.CLASS:
            return []
        inherited = (self.members(base, name) for base in self.bases(owner))
        return self._bound(owner, name) or next(filter(None, inherited), [])

    def look_up(self, name: str, scope: Symbol) -> list[Symbol]:
        for outer in reversed(scope.lineage()):
            is_visible = outer is scope or outer.kind is not Kind.CLASS
            if outer.kind is Kind.MODULE or (is_visible and name in outer.members):
                return self._bound(outer, name)
        return []

    @_remembered
    def _values_of(self, symbol: Symbol) -> Iterable[Value]:
        match symbol.kind:
            case Kind.ASSIGNED:
                return self.values(symbol.node, symbol.scope)
            case Kind.ANNOTATED:
                return self._described(symbol.node, symbol.scope)
            case Kind.ITERATED:
                return _as(Role.INSTANCE, self.values(symbol.node, symbol.scope), Role.COLLECTION)
            case Kind.SELF | Kind.CLS:
                return [
                    Value(symbol.lineage()[-3], Role.INSTANCE if symbol.kind is Kind.SELF else Role.ITSELF)
                ]
        return self._returned(symbol) if is_property(symbol) else [Value(symbol, Role.ITSELF)]

    def _returned(self, function: Symbol) -> list[Value]:
        return self._described(getattr(function.node, "returns", None), function.parent)

    @_remembered
    def values(self, node: ast.AST | None, scope: Symbol) -> Iterable[Value]:
        match node:
            case ast.Name(name):
                for symbol in self.look_up(name, scope):
                    yield from self._values_of(symbol)
            case ast.Attribute(holder, name):
                for _, member in self.attributes(holder, name, scope):
                    yield from self._values_of(member)
            case ast.Call(callee):
                yield from self._results(callee, scope)
            case ast.Subscript(holder, index):
                role = Role.COLLECTION if isinstance(index, ast.Slice) else Role.INSTANCE
                yield from _as(role, self.values(holder, scope), Role.COLLECTION)
                yield from _as(Role.ITSELF, self.values(holder, scope), Role.ITSELF)  # a generic class
            case ast.Await(inner) | ast.NamedExpr(_, inner):
                yield from self.values(inner, scope)
            case ast.IfExp() | ast.BoolOp():
                for option in node.values if isinstance(node, ast.BoolOp) else (node.body, node.orelse):
                    yield from self.values(option, scope)
            case ast.List(items) | ast.Set(items) | ast.Tuple(items) | ast.Dict(_, items):
                for item in items:
                    yield from _as(Role.COLLECTION, self.values(item, scope), Role.INSTANCE)

    def attributes(self, holder: ast.expr, name: str, scope: Symbol) -> Iterator[tuple[Symbol, Symbol]]:
        """The modules and classes that `holder` may be, each with its member of that name."""
        for owner, role in self.values(holder, scope):
            if role is not Role.COLLECTION:
                yield from ((owner, member) for member in self.members(owner, name))

    def _results(self, callee: ast.expr, scope: Symbol) -> Iterator[Value]:
        match callee:
            case ast.Attribute(holder, "get" | "pop" | "values" as method):
                role = Role.COLLECTION if method == "values" else Role.INSTANCE
                yield from _as(role, self.values(holder, scope), Role.COLLECTION)
        yield from _as(Role.INSTANCE, self.values(callee, scope), Role.ITSELF)
        for symbol, _ in self.values(callee, scope):
            yield from self._returned(symbol)

    @_remembered
    def _described(self, annotation: ast.AST | None, scope: Symbol) -> Iterable[Value]:
        """The values that an annotation allows."""
        match annotation:
            case ast.Constant(str(text)):
                with suppress(SyntaxError, ValueError, MemoryError):
                    yield from self._described(ast.parse(text, mode="eval").body, scope)
            case ast.BinOp() | ast.Tuple():
                for option in ast.iter_child_nodes(annotation):
                    yield from self._described(option, scope)
            case ast.Subscript(head, arguments) if not self.values(head, scope):
                inner = self._described(arguments, scope)
                if last_name(head) in _SAME_TYPE:
                    yield from inner
                elif last_name(head) not in ("Callable", "Literal"):
                    role = Role.ITSELF if last_name(head).lower() == "type" else Role.COLLECTION
                    yield from _as(role, inner, Role.INSTANCE)
            case _ if last_name(annotation) == "Self" and scope.kind is Kind.CLASS:
                yield Value(scope, Role.INSTANCE)
            case _:
                yield from _as(Role.INSTANCE, self.values(annotation, scope), Role.ITSELF)


def is_property(symbol: Symbol) -> bool:
    return symbol.kind is Kind.FUNCTION and symbol.is_decorated(
        "property", "cached_property", "setter", "deleter"
    )
