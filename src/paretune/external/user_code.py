"""Finding a user's Python objects by name, and telling when they change."""

import dis
import importlib
import inspect
import io
import sys
from collections.abc import Sequence
from contextvars import ContextVar
from functools import reduce
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle

from paretune.core.digests import digest
from paretune.core.errors import InputError
from paretune.external.modules import code_digest, is_installed, own_modules
from paretune.io.paths import expanded, files_in

allowed = ContextVar("allowed", default=True)  # An audit switches this off.


def require_consent(action: str) -> None:
    if not allowed.get():
        raise InputError(f"The logged job would {action}. If you trust its author, add trust=true.")


def load(reference: Any) -> Any:
    """The object that `module:object` names, looking in the working folder too. Others pass through."""
    if not isinstance(reference, str):
        return reference
    require_consent(f"import '{reference}'")
    module, _, name = reference.partition(":")
    if module.endswith(".py") and Path(module).is_file():
        dotted = ".".join(Path(module).with_suffix("").parts[-1 if Path(module).is_absolute() else 0 :])
        raise InputError(f"Name a module and an object in it, not a file: {dotted}:{name or 'NAME'}.")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = importlib.import_module(module)
        for attribute in name.split("."):
            found = getattr(found, attribute)
    except Exception as error:
        raise InputError(
            f"Cannot load '{reference}' ({type(error).__name__}: {error}). "
            "Write module:object, with the module installed or in the working folder."
        ) from error
    return found


def is_numba(code: Any) -> bool:
    return type(code).__module__ == "numba.core.registry"


class _Fingerprinter(cloudpickle.Pickler):
    """Pickles an object without its line numbers and docstrings, and notes the modules that it needs."""

    def __init__(self, code: Any) -> None:
        super().__init__(content := io.BytesIO())
        self.modules: dict[str, None] = {}
        try:
            self.dump(code)
        except Exception as error:
            raise InputError(f"{name_of(code)} cannot be sent to a worker process: {error!r}") from error
        self.digest = digest(content.getvalue().hex())

    def reducer_override(self, value: Any) -> Any:
        if is_numba(value):  # Its own pickle has a random name in it.
            return tuple, ([value.py_func, repr(sorted(value.targetoptions.items()))],)
        if isinstance(value, CodeType):
            steps = [(step.opname, step.argval) for step in dis.get_instructions(value)]
            self.modules |= {name: None for operation, name in steps if operation == "IMPORT_NAME"}
            return tuple, (
                [(op, sorted(map(repr, arg)) if isinstance(arg, frozenset) else arg) for op, arg in steps],
            )
        origin = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
        self.modules |= {origin: None} if isinstance(origin, str) else {}
        reduced = super().reducer_override(value)
        if inspect.isfunction(value) and reduced is not NotImplemented:
            reduced[2][1]["__doc__"] = None
        return reduced


def source_files(code: Any) -> list[Path]:
    """The Python files of the user's own that an object or a `module:object` is made of."""
    load(code)
    # What a script defines is pickled whole, so the script's other lines and imports don't count.
    modules = [code.partition(":")[0]] if isinstance(code, str) else list(_Fingerprinter(code).modules)
    return list(own_modules(modules).values())


def _installed_files(code: Any) -> list[Path]:
    """All of the package that holds the code, if it is an installed one."""
    module = code.partition(":")[0] if isinstance(code, str) else str(getattr(code, "__module__", ""))
    top = sys.modules.get(module.partition(".")[0]) if module != "__main__" else None
    files = [file for folder in getattr(top, "__path__", ()) for file in sorted(Path(folder).rglob("*.py"))]
    return [file for file in files or [Path(getattr(top, "__file__", None) or "")] if is_installed(file)]


def identity(code: Any) -> str:
    """A digest that changes when the code does, and not when its comments do."""
    sources = [code_digest(file) for file in source_files(code) + _installed_files(code)]
    # A live object may hold state, or come from a notebook and have no file.
    return digest(code if isinstance(code, str) else _Fingerprinter(code).digest, sources)


def is_importable(code: Any) -> bool:
    """Whether a function or a class has a name by which another process can load it."""
    is_defined = inspect.isfunction(code) or inspect.isclass(code)
    if not is_defined or code.__module__ == "__main__":
        return False
    return (
        reduce(
            lambda owner, name: getattr(owner, name, None),
            code.__qualname__.split("."),
            sys.modules.get(code.__module__),
        )
        is code
    )


def check_takes(function: Any, keywords: Sequence[str], owner: str) -> None:
    """Refuse a function that cannot be called with these keywords alone."""
    try:
        inspect.signature(function).bind(**dict.fromkeys(keywords))
    except TypeError as error:
        raise InputError(
            f"{owner} must take its variables as keywords ({', '.join(keywords)}): {error}."
        ) from None
    except ValueError:  # A compiled function may have no signature.
        return


def name_of(code: Any) -> str:
    if isinstance(code, str):
        return code.rpartition(":")[2]
    return code.__name__ if inspect.isroutine(code) or inspect.isclass(code) else type(code).__name__


def listed_files(paths: Sequence[str | Path] | str, key: str) -> list[Path]:
    """The files that a user lists as deciding a result. A folder stands for all files in it."""
    files = []
    for path in (expanded(given) for given in ([paths] if isinstance(paths, str) else paths)):
        if not path.exists():
            raise InputError(f"{key} lists {path}, which does not exist.")
        files += [path] if path.is_file() else files_in(path, "**/*")
    return [file for file in files if "__pycache__" not in file.parts]


def import_name(code: Any) -> str:
    """A function or a class as `module:object`."""
    return f"{code.__module__}:{code.__qualname__}"
