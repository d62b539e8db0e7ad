"""Finding a user's Python objects by name, and the files that they are made of."""

import importlib
import inspect
import sys
import sysconfig
from collections.abc import Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from cloudpickle import dumps

from paretune.base.digests import digest, file_digest
from paretune.base.errors import InputError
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


def _module_name(code: Any) -> str:
    return code.partition(":")[0] if isinstance(code, str) else getattr(code, "__module__", "")


def _files_of(package: str) -> list[Path]:
    top = sys.modules.get(package)
    if top and hasattr(top, "__path__"):
        return [file for folder in top.__path__ for file in Path(folder).rglob("*.py")]
    file = getattr(top, "__file__", None)
    return [Path(file)] if file and Path(file).is_file() else []


def _own_imports(package: str) -> set[str]:
    """The user's own modules and packages that this one holds something of."""
    modules = [module for name, module in list(sys.modules.items()) if name.partition(".")[0] == package]
    held = (value for module in modules for value in list(vars(module).values()))
    origins = (
        value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None) for value in held
    )
    tops = {origin.partition(".")[0] for origin in origins if isinstance(origin, str)} - {
        "paretune",
        "__main__",
    }
    files = {top: getattr(sys.modules.get(top), "__file__", None) for top in tops}
    return {top for top, file in files.items() if file and not is_installed(Path(file))}


def source_files(code: Any) -> list[Path]:
    """The Python files of the package that holds an object or a `module:object`, and of the user's own
    imports.
    """
    load(code)
    packages = [_module_name(code).partition(".")[0]]
    for package in packages:
        packages += sorted(_own_imports(package) - set(packages))
    # What a script defines is pickled whole, so an edit elsewhere in the script need not count.
    return [file for package in packages if package != "__main__" for file in sorted(_files_of(package))]


def is_installed(file: Path) -> bool:
    return bool({"site-packages", "dist-packages"} & set(file.parts)) or file.is_relative_to(
        sysconfig.get_path("stdlib")
    )


def identity(code: Any) -> str:
    """A digest that changes when the code does."""
    sources = [file_digest(file) for file in source_files(code)]
    if isinstance(code, str):
        return digest(code, sources)
    # A live object may hold state, or come from a notebook and have no file.
    return digest(dumps(code).hex(), sources)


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
