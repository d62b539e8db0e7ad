"""What each name of a module is bound to, and where names are used."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

Function = ast.FunctionDef | ast.AsyncFunctionDef


class Kind(Enum):
    MODULE = auto()
    CLASS = auto()
    FUNCTION = auto()
    IMPORT = auto()
    # Variables, by what is known of them:
    ASSIGNED = auto()  # the value of an expression, if it has one
    ANNOTATED = auto()  # a type
    ITERATED = auto()  # the items of an expression
    SELF = auto()
    CLS = auto()


@dataclass(eq=False, slots=True)
class Symbol:
    """One binding of a name. Modules, classes and functions are scopes too, and so have members."""

    kind: Kind
    name: str
    parent: "Symbol | None" = None
    node: ast.AST | None = None
    scope: "Symbol | None" = None  # where `node` is to be understood
    origin: tuple[str, str | None] = ("", None)  # of an import: a module, and perhaps a name in it
    members: dict[str, list["Symbol"]] = field(default_factory=dict)

    def bind(self, kind: Kind, name: str, node: ast.AST | None = None) -> "Symbol":
        symbol = Symbol(kind, name, self, node, self)
        self.members.setdefault(name, []).append(symbol)
        return symbol

    def lineage(self) -> list["Symbol"]:
        """Its module, and then every scope down to itself."""
        return [*(self.parent.lineage() if self.parent else ()), self]

    def is_decorated(self, *decorators: str) -> bool:
        return any(last_name(found) in decorators for found in getattr(self.node, "decorator_list", ()))


def last_name(node: ast.AST | None) -> str:
    """The `c` of `c` or `a.b.c`."""
    return getattr(node, "attr", None) or getattr(node, "id", "")


def parameters(function: Function | ast.Lambda) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


Placed = tuple[ast.AST | None, Symbol]


def _within(scope: Symbol, nodes: Iterable[ast.AST | None]) -> Iterator[Placed]:
    return ((node, scope) for node in nodes)


class Module:
    """One pass over a module's syntax. Annotations tell types, but are not uses."""

    def __init__(self, name: str, tree: ast.Module, is_package: bool) -> None:
        self.symbol = Symbol(Kind.MODULE, name)
        self.classes: list[Symbol] = []
        self.imports: list[Symbol] = []
        self.expressions: list[tuple[ast.expr, Symbol]] = []  # names, attributes and calls
        self._package = name.split(".") if is_package else name.split(".")[:-1]
        waiting: list[Placed] = [(tree, self.symbol)]
        while waiting:
            node, scope = waiting.pop()
            if node:
                waiting += reversed(list(self._visit(node, scope)))

    def _visit(self, node: ast.AST, scope: Symbol) -> Iterable[Placed]:
        """Note what the node binds or uses, and return what is to be visited within it."""
        match node:
            case ast.Name(name, ast.Store()):
                if name not in scope.members:
                    scope.bind(Kind.ASSIGNED, name)
            case ast.Constant() | ast.expr_context():
                return ()
            case ast.Name() | ast.Attribute() | ast.Call():
                self.expressions.append((node, scope))
                self._narrow(node, scope)
            case ast.ClassDef():
                self.classes.append(inner := scope.bind(Kind.CLASS, node.name, node))
                heading = [*node.decorator_list, *node.bases, *node.keywords]
                return [*_within(scope, heading), *_within(inner, node.body)]
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                return self._function(node, scope)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return _within(Symbol(Kind.FUNCTION, "", scope), ast.iter_child_nodes(node))
            case ast.Import() | ast.ImportFrom():
                self._import(node, scope)
            case ast.Global(names):
                for name in names:
                    scope.bind(Kind.IMPORT, name).origin = self.symbol.name, name
            case ast.AnnAssign(target, annotation, value):
                self._assign(Kind.ANNOTATED, target, annotation, scope)
                self._assign(Kind.ASSIGNED, target, value, scope)
                return _within(scope, [target, value])
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(Kind.ASSIGNED, target, value, scope)
            case ast.NamedExpr(target, value) | ast.withitem(value, ast.expr() as target):
                self._assign(Kind.ASSIGNED, target, value, scope)
            case ast.For(target, items) | ast.AsyncFor(target, items) | ast.comprehension(target, items):
                self._assign(Kind.ITERATED, target, items, scope)
            case ast.ExceptHandler(caught, str(name)):
                scope.bind(Kind.ANNOTATED, name, caught)
        return _within(scope, ast.iter_child_nodes(node))

    def _narrow(self, node: ast.expr, scope: Symbol) -> None:
        match node:
            case ast.Call(ast.Name("isinstance"), [ast.Name(name), classes]) if name in scope.members:
                scope.bind(Kind.ANNOTATED, name, classes)

    def _function(self, node: Function | ast.Lambda, scope: Symbol) -> Iterator[Placed]:
        yield from _within(scope, [*node.args.defaults, *node.args.kw_defaults])
        if isinstance(node, ast.Lambda):
            inner = Symbol(Kind.FUNCTION, "", scope)
            yield node.body, inner
        else:
            inner = scope.bind(Kind.FUNCTION, node.name, node)
            yield from _within(scope, node.decorator_list)
            yield from _within(inner, node.body)
        is_method = scope.kind is Kind.CLASS and inner.name and not inner.is_decorated("staticmethod")
        for position, parameter in enumerate(parameters(node)):
            if is_method and position == 0:
                inner.bind(Kind.CLS if inner.is_decorated("classmethod") else Kind.SELF, parameter.arg)
            else:
                inner.bind(Kind.ANNOTATED, parameter.arg, parameter.annotation).scope = scope
        for starred in filter(None, (node.args.vararg, node.args.kwarg)):
            inner.bind(Kind.ASSIGNED, starred.arg)

    def _assign(self, kind: Kind, target: ast.expr, source: ast.expr | None, scope: Symbol) -> None:
        match target:
            case ast.Name(name):
                scope.bind(kind, name, source)
            case ast.Attribute(ast.Name(name), attribute) if name in scope.members and scope.parent:
                if scope.members[name][0].kind in (Kind.SELF, Kind.CLS):
                    scope.parent.bind(kind, attribute, source).scope = scope
            case ast.Tuple(parts) | ast.List(parts):
                paired = kind is Kind.ASSIGNED and isinstance(source, ast.Tuple)
                values = source.elts if paired and isinstance(source, ast.Tuple) else []
                for position, part in enumerate(parts):
                    self._assign(kind, part, values[position] if len(values) == len(parts) else None, scope)

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Symbol) -> None:
        for alias in node.names:
            symbol = scope.bind(Kind.IMPORT, alias.asname or alias.name.partition(".")[0])
            if isinstance(node, ast.ImportFrom):
                above = self._package[: max(len(self._package) + 1 - node.level, 0)] if node.level else []
                symbol.origin = ".".join(filter(None, [*above, node.module])), alias.name
            else:
                symbol.origin = alias.name if alias.asname else symbol.name, None
            self.imports.append(symbol)
