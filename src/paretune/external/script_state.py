"""What the calling script has set in its user's modules. Workers import those afresh, and need it too."""

import ast
import importlib
import inspect
import pickle
import sys
from abc import ABCMeta
from collections.abc import Iterable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

from paretune.core.digests import digest
from paretune.external.modules import code_digest

has_script = ContextVar("has_script", default=True)  # On the command line, nothing can have been set.
Place = tuple[str, tuple[str, ...]]  # a module, and the attributes that lead to a value


class _Sight(NamedTuple):
    """A module as it was when a job first met it."""

    spec: object  # A reload replaces it.
    source: bytes
    sources: dict[str, str]  # the digest of each of that job's files


_first_seen: dict[str, _Sight] = {}


def _is_definition(value: Any, name: str) -> bool:
    """Whether importing gives this value its name, as `def`, `class` and `import` do."""
    if (
        inspect.ismodule(value)
        or isinstance(value, staticmethod | classmethod)
        or inspect.isdatadescriptor(value)
    ):
        return True
    is_code = callable(value) or inspect.ismethoddescriptor(value)
    return (
        is_code
        and getattr(value, "__module__", None) != "__main__"
        and getattr(value, "__name__", None) == name
    )


def _values(owner: Any, module: str, above: tuple[str, ...] = ()) -> Iterator[tuple[Place, Any]]:
    for name, value in list(vars(owner).items()):
        if name.startswith("__") or (above and name.startswith("_")):
            continue
        if not _is_definition(value, name):
            yield (module, (*above, name)), value
        elif inspect.isfunction(value) and value.__module__ == module and value.__defaults__:
            yield (module, (*above, name, "__defaults__")), value.__defaults__  # They may be globals too.
        elif type(value) in (type, ABCMeta) and value.__module__ == module and not above:
            yield from _values(value, module, (name,))


def _was_set(module: ModuleType, path: tuple[str, ...], value: Any) -> bool:
    """Whether a value provably differs from what the source that was imported gave it."""
    tree = ast.parse(_first_seen[module.__name__].source)
    stored = [node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.alias)]
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and len(path) == 1:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if path[0] in map(ast.unparse, targets):
                with suppress(ValueError, TypeError):
                    return bool(ast.literal_eval(node.value) != value)
    return len(path) == 1 and not any(path[0] in ast.unparse(node).split() for node in stored)


def _state(files: Iterable[Path]) -> dict[Place, Any]:
    names = {str(file) for file in files if file.suffix == ".py"} if has_script.get() else set()
    modules = (
        [(name, module) for name, module in list(sys.modules.items()) if type(module) is ModuleType]
        if names
        else []
    )
    loaded = {
        name: one
        for name, one in modules
        if vars(one).get("__file__") in names and one.__name__ == name != "__main__"
    }
    sources = {name: code_digest(Path(name)) for name in names}
    state: dict[Place, Any] = {}
    for name, module in loaded.items():
        if name not in _first_seen or _first_seen[name].spec is not module.__spec__:
            _first_seen[name] = _Sight(module.__spec__, Path(str(module.__file__)).read_bytes(), sources)
        # After an edit without a reload, the loaded values are the old files', and must not undo the edit.
        is_outdated = any(sources.get(file, then) != then for file, then in _first_seen[name].sources.items())
        state |= {
            p: value for p, value in _values(module, name) if not is_outdated or _was_set(module, p[1], value)
        }
    return state


def _can_travel(value: Any) -> bool:
    try:
        cloudpickle.dumps(value)
    except Exception:  # such as a lock or a connection, of which each process needs its own
        return False
    return True


def capture(files: Iterable[Path]) -> bytes:
    """These files' globals, for `restore`. One pickle holds all, so that shared objects stay shared."""
    state = {place: value for place, value in _state(files).items() if _can_travel(value)}
    return cloudpickle.dumps(state) if state else b""


def restore(captured: bytes) -> None:
    """Give a worker's modules the values that the calling script's have."""
    for (module, (*owners, name)), value in pickle.loads(captured).items():
        owner: Any = importlib.import_module(module)
        with suppress(AttributeError, TypeError):  # The file has changed, or the attribute is read-only.
            for step in owners:
                owner = getattr(owner, step)
            setattr(owner, name, value)


def _is_plain(value: Any) -> bool:
    items: Iterable[Any] = (
        value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else ()
    )
    return isinstance(value, int | float | str) or (bool(items) and all(map(_is_plain, items)))


def settings_digest(files: Iterable[Path]) -> str:
    """Of the numbers and words that the script has set, which make a problem another one."""
    state = _state(files)
    changed = {p: v for p, v in state.items() if _is_plain(v) and _was_set(sys.modules[p[0]], p[1], v)}
    return digest(sorted(map(repr, changed.items())))
