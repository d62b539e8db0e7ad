"""Conditions and bounds in irace's R syntax. They are parsed and interpreted here, and never executed.

As in R, an inactive parameter is NA (None), which makes a comparison unknown, and an unknown condition fails.
"""

import ast
import math
import operator
import re
import types
from collections.abc import Callable, Mapping
from typing import Any

from paretune.core.errors import InputError

MAX_LENGTH = 5000
_LONGEST_SEQUENCE = 10_000
_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*')|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)L?"""
    r"|(?P<name>[^\W\d][\w.]*|\.[\w.]+)|%in%|%/%|%%|&&|\|\||[<>=!]=|\S"
)
_AS_PYTHON = {
    "&": "and",
    "&&": "and",
    "|": "or",
    "||": "or",
    "!": "not",
    "%in%": "@",
    "%%": "%",
    "%/%": "//",
    "^": "**",
    ":": "**...**",  # R binds it almost as tightly as a power.
}
_WORDS = {
    "TRUE": "True",
    "FALSE": "False",
    "true": "True",
    "false": "False",
    "True": "True",
    "False": "False",
}
_WORDS |= {"NA": "None", "and": "and", "or": "or", "not": "not", "in": "in"}
_FUNCTIONS: dict[str, Callable] = {
    "min": min,
    "max": max,
    "abs": abs,
    "round": lambda value, digits=0: round(value, int(digits)),
    "floor": math.floor,
    "ceiling": math.ceil,
    "trunc": math.trunc,
    "as.integer": math.trunc,
    "as.numeric": float,
    "sqrt": math.sqrt,
    "log": math.log,
    "exp": math.exp,
}
_ARITHMETIC: dict[type, Callable] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
}
_ORDERINGS: dict[type, Callable] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_NODES = (
    ast.BoolOp,
    ast.BinOp,
    ast.UnaryOp,
    ast.Compare,
    ast.Call,
    ast.Name,
    ast.Constant,
    ast.List,
    ast.Tuple,
)
_OPERATORS = (ast.And, ast.Or, ast.Not, ast.USub, ast.UAdd, ast.MatMult, ast.In, ast.NotIn, ast.Load)


def _compare(how: Callable, left: Any, right: Any) -> bool | None:
    if left is None or right is None:
        return None
    # irace's levels are text, even where they look like numbers.
    if isinstance(left, str) != isinstance(right, str):
        try:
            left, right = float(left), float(right)
        except ValueError:
            left, right = str(left).upper(), str(right).upper()
    return how(left, right)


def _is_among(value: Any, others: Any) -> bool:
    return any(
        _compare(operator.eq, value, other) for other in (others if isinstance(others, list) else [others])
    )


class Expression:
    def __init__(self, text: str) -> None:
        self.text = text
        self._symbols: list[str] = []
        try:
            if len(text) > MAX_LENGTH:
                raise SyntaxError
            self._tree = ast.parse(" ".join(map(self._translate, _TOKEN.finditer(text))), mode="eval").body
        except (SyntaxError, RecursionError, MemoryError, ValueError):
            raise self._unreadable() from None
        nodes = list(ast.walk(self._tree))
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        allowed = (*_NODES, *_OPERATORS, *_ARITHMETIC, *_ORDERINGS)
        if not all(isinstance(node, allowed) for node in nodes) or not all(
            isinstance(function, ast.Name) and self._symbol(function) in {"c", "is.na", "xor", *_FUNCTIONS}
            for function in called
        ):
            raise self._unreadable()
        self.names = {
            self._symbol(node) for node in nodes if isinstance(node, ast.Name) and node not in called
        }

    def _unreadable(self) -> InputError:
        return InputError(
            f"Cannot read the expression '{self.text[:200]}'. It may use parameters, numbers, "
            "quoted text, comparisons, "
            f"arithmetic, &, |, !, %in% c(...), %in% 1:3, xor, is.na, {', '.join(_FUNCTIONS)}."
        )

    def _translate(self, token: re.Match) -> str:
        if token["text"] or token["number"]:
            return repr(token["text"][1:-1] if token["text"] else float(token["number"]))
        if token["name"] and token[0] not in _WORDS:  # R's names may hold dots, or be Python's keywords.
            self._symbols.append(token[0])
            return f"_{len(self._symbols) - 1}"
        return _WORDS.get(token[0]) or _AS_PYTHON.get(token[0], token[0])

    def _symbol(self, name: ast.Name) -> str:
        return self._symbols[int(name.id[1:])]

    def value(self, parameters: Mapping[str, Any]) -> Any:
        try:
            return self._value(self._tree, parameters)
        except (ArithmeticError, ValueError, TypeError, RecursionError) as error:
            used = {name: parameters.get(name) for name in sorted(self.names)}
            raise InputError(
                f"The expression '{self.text[:200]}' has no value for {used}: {error}."
            ) from None

    def _value(self, node: ast.expr, parameters: Mapping[str, Any]) -> Any:
        def of(child: ast.expr) -> Any:
            return self._value(child, parameters)

        match node:
            case ast.Constant(value):
                return value
            case ast.Name():
                return parameters[self._symbol(node)]
            case ast.List(items) | ast.Tuple(items):
                return list(map(of, items))
            case ast.BoolOp(joint, parts):
                values, deciding = list(map(of, parts)), isinstance(joint, ast.Or)
                if any(value is not None and bool(value) == deciding for value in values):
                    return deciding
                return None if None in values else not deciding
            case ast.UnaryOp(
                ast.USub(),
                ast.BinOp(first, ast.Pow(), ast.BinOp(ast.Constant(types.EllipsisType()), _, last)),
            ):
                return _sequence(_numeric(operator.neg, [of(first)]), of(last))
            case ast.UnaryOp(sign, operand):
                if (value := of(operand)) is None:
                    return None
                return (
                    not value
                    if isinstance(sign, ast.Not)
                    else float(value) * (-1 if isinstance(sign, ast.USub) else 1)
                )
            case ast.BinOp(first, ast.Pow(), ast.BinOp(ast.Constant(types.EllipsisType()), ast.Pow(), last)):
                return _sequence(of(first), of(last))
            case ast.BinOp(left, ast.MatMult(), right) | ast.Compare(left, [ast.In()], [right]):
                return _is_among(of(left), of(right))
            case ast.Compare(left, [ast.NotIn()], [right]):
                return not _is_among(of(left), of(right))
            case ast.Compare(left, [how], [right]):
                return _compare(_ORDERINGS[type(how)], of(left), of(right))
            case ast.BinOp(left, how, right):
                return _numeric(_ARITHMETIC[type(how)], [of(left), of(right)])
            case ast.Call(ast.Name() as function, arguments):
                name, values = self._symbol(function), list(map(of, arguments))
                if name == "is.na":
                    return values == [None]
                if name == "xor":
                    return None if None in values else operator.xor(*map(bool, values))
                if name == "c":
                    return [
                        item for value in values for item in (value if isinstance(value, list) else [value])
                    ]
                return _numeric(_FUNCTIONS[name], values)
        raise ValueError("join comparisons with &")


def _sequence(first: Any, last: Any) -> list[float]:
    """R's first:last."""
    if first is None or last is None:
        return []
    steps = float(last) - float(first)
    if abs(steps) > _LONGEST_SEQUENCE:
        raise ValueError("use comparisons for so long a sequence")
    return [float(first) + math.copysign(step, steps) for step in range(int(abs(steps)) + 1)]


def _numeric(function: Callable, values: list[Any]) -> float | None:
    return None if None in values else function(*map(float, values))
