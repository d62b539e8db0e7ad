"""What Python source means, apart from its comments, and what it imports."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from uuid import uuid4

from paretune.core.digests import digest
from paretune.installation.package import PACKAGE, cache_folder, package_digest

_HAS_DOCSTRING = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
_ONLY_MESSAGES = "paretune.core.errors"


def parsed(source: str | bytes) -> ast.Module:
    """The syntax tree, without docstrings."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, _HAS_DOCSTRING) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    return tree


def imported_names(tree: ast.AST, package: str) -> Iterator[str]:
    """Every name that an import, wherever it stands, may load as a module.

    `package` resolves relative ones.
    """
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parts = package.split(".") if package else []
            above = parts[: len(parts) + 1 - node.level] if node.level else []
            origin = ".".join(filter(None, [*above, node.module]))
            yield from (origin, *(f"{origin}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            yield from imported_names(ast.Module(node.orelse, []), package)
        elif not isinstance(node, ast.expr):
            yield from imported_names(node, package)


def _summary(file: Path, module: str) -> tuple[str, list[str]]:
    """The digest of one of our modules, in which the wording of an error doesn't count, and its imports."""
    tree = parsed(file.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            node.exc.args = []
    own = {name for name in imported_names(tree, module.rpartition(".")[0]) if name.startswith("paretune.")}
    return digest(ast.unparse(tree)), sorted(own - {_ONLY_MESSAGES})


@cache
def _summaries() -> dict[str, tuple[str, list[str]]]:
    """Parsing takes a second, so each state of the source is parsed once per machine."""
    kept = cache_folder() / "sources" / f"{package_digest()}.json"
    with suppress(OSError, ValueError):
        return json.loads(kept.read_bytes())
    modules = {
        ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts): file
        for file in PACKAGE.rglob("*.py")
    }
    found = {name.removesuffix(".__init__"): _summary(file, name) for name, file in modules.items()}
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        (draft := kept.with_suffix(f".{uuid4().hex}")).write_text(json.dumps(found))
        draft.replace(kept)
    return found


@cache
def source_digest(module: str) -> str:
    """The digest of one of our modules and of all that it imports from us, however indirectly."""
    summaries, reached, waiting = _summaries(), {}, [module]
    while waiting:
        if (name := waiting.pop()) in summaries and name not in reached:
            reached[name], imports = summaries[name]
            waiting += imports
    return digest(reached)
