"""The files that a user's Python code is made of."""

import ast
import inspect
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib.machinery import PathFinder
from pathlib import Path

from paretune.core.digests import digest, file_digest
from paretune.installation.package import PACKAGE
from paretune.installation.source import imported_names, parsed

_IMPORTS_BY_NAME = re.compile(rb"import_module|__import__|walk_packages|iter_modules")
_COMMENT_LINE = re.compile(
    rb"^[ \t]*(?:#(?!!|define|include|if|el|endif)|//|%).*\n?|^\s*\n|[ \t]+(?:#|//) .*", re.MULTILINE
)
_LARGEST_SCRIPT = 2**20


def is_installed(file: Path) -> bool:
    """Whether the file is part of Python, of paretune or of an installed package."""
    return bool({"site-packages", "dist-packages"} & set(file.parts)) or any(
        file.is_relative_to(folder) for folder in (sysconfig.get_path("stdlib"), PACKAGE)
    )


@lru_cache(maxsize=1024)
def _tree(source: bytes) -> ast.Module | None:
    try:
        return parsed(source)
    except (SyntaxError, ValueError):
        return None


def code_digest(file: Path) -> str:
    """Of what a file does. A Python file's comments and docstrings don't count."""
    tree = _tree(file.read_bytes()) if file.suffix == ".py" and not is_installed(file) else None
    return digest(ast.unparse(tree)) if tree else file_digest(file)


def lenient_digest(file: Path) -> str:
    """Also without the lines of any script that look like comments. It is only ever trusted after a check."""
    if file.suffix == ".py" or file.stat().st_size > _LARGEST_SCRIPT:
        return code_digest(file)
    return digest(_COMMENT_LINE.sub(b"", file.read_bytes()).hex())


def _locate(module: str, folders: Sequence[str]) -> Iterator[tuple[str, Path]]:
    """The name and file of a module and of each package above it, found without importing anything."""
    search: Sequence[str] = folders
    for depth in range(module.count(".") + 1):
        name = ".".join(module.split(".")[: depth + 1])
        loaded = sys.modules.get(name) if folders is sys.path else None
        spec = getattr(loaded, "__spec__", None) or PathFinder.find_spec(
            name.rpartition(".")[2], list(search)
        )
        if not spec or (spec.origin and (not spec.has_location or is_installed(Path(spec.origin)))):
            return
        if spec.origin and Path(spec.origin).is_file():
            yield name, Path(spec.origin)
        search = list(spec.submodule_search_locations or ())


def _followed(name: str, file: Path) -> Iterator[str]:
    """The modules that a file imports. If it imports by a computed name, that may be any in its folder."""
    source = file.read_bytes() if file.suffix == ".py" else b""
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    yield from imported_names(_tree(source) or ast.Module([], []), package)
    if package and _IMPORTS_BY_NAME.search(source):
        others = (
            other.relative_to(file.parent).with_suffix("") for other in sorted(file.parent.rglob("*.py"))
        )
        yield from (".".join([package, *other.parts]).removesuffix(".__init__") for other in others)


def _held_modules(name: str) -> Iterator[str]:
    """Those that a loaded module holds something of, however it came by them."""
    for value in list(vars(sys.modules[name]).values()) if name in sys.modules else ():
        if inspect.ismodule(value) or inspect.isfunction(value) or inspect.isclass(value):
            yield value.__name__ if inspect.ismodule(value) else str(value.__module__)


def own_modules(starts: Iterable[str], folders: Sequence[str] | None = None) -> dict[str, Path]:
    """These modules and all of the user's own that they import, by name. `folders` stands for sys.path."""
    found: dict[str, Path] = {}
    waiting = list(dict.fromkeys(starts))
    asked = {*waiting, "__main__"}
    for module in waiting:
        for name, file in (
            _locate(module, sys.path if folders is None else folders) if module != "__main__" else ()
        ):
            if name not in found:
                found[name] = file
                more = dict.fromkeys(
                    [*_followed(name, file), *(_held_modules(name) if folders is None else ())]
                )
                waiting += [other for other in more if other and other not in asked]
                asked.update(more)
    return found


def script_imports(script: Path) -> list[Path]:
    """The user's own modules that a Python script imports from its folder."""
    return list(own_modules(filter(None, _followed("", script)), [str(script.parent)]).values())
