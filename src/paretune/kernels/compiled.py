"""Decorators for compiled code.

A `kernel` is called from Python and cached on disk. A `step` is called from kernels and inlined into
them. With `allocates=False`, numba counts no references, which hot loops over tuples of arrays need.
"""

import gc
import logging
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core.caching import IndexDataCacheFile
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.extending import overload

from paretune.installation.package import cache_folder
from paretune.installation.source import source_digest
from paretune.kernels.step_compiler import StepCompiler

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_STEP_OPTIONS = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True, "pipeline_class": StepCompiler}
_SECONDS_BETWEEN_ANNOUNCEMENTS = 30


def _announce_compilation(marker: Path) -> None:
    """Once for all of a job's kernels and workers. A warning is all that a worker's logger prints."""
    if not marker.exists() or time.time() - marker.stat().st_mtime > _SECONDS_BETWEEN_ANNOUNCEMENTS:
        marker.touch()
        logging.getLogger(__name__).warning("Compiling for this machine. This is done once.")


def _cache_folder(module: str) -> Path:
    # numba misses edits to a kernel's callees in other files, so the folder is named by all of them.
    return cache_folder() / "kernels" / source_digest(module)[:16]


def _load(cache: Any, signature: Any, context: Any) -> Any:
    """numba would first import all that it can compile, which takes a second that loading doesn't need."""
    rtsys.initialize(context)
    with cache._guard_against_spurious_io_errors():
        return cache._load_overload(signature, context)


def _cache_on_disk(dispatcher: Any, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        return
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher.enable_caching()
    finally:
        numba.config.CACHE_DIR = usual
    # numba would also go by the file's time and the function's line, which a comment changes.
    name = f"{dispatcher.__qualname__}-{sys.implementation.cache_tag}"
    dispatcher._cache._cache_file = IndexDataCacheFile(str(folder), name, source_stamp=None)
    dispatcher._cache.load_overload = partial(_load, dispatcher._cache)
    compile_or_load = dispatcher.compile

    def one_process_at_a_time(signature: Any) -> Any:
        with global_compiler_lock, FileLock(folder / "lock", is_singleton=True):
            if not (folder / f"{name}.nbi").exists():
                with suppress(OSError):
                    _announce_compilation(folder.with_name("announced"))
            collects = gc.isenabled()
            gc.disable()  # numba makes millions of objects, which the collector would visit again and again.
            try:
                return compile_or_load(signature)
            finally:
                if collects:
                    gc.enable()

    dispatcher.compile = one_process_at_a_time


def kernel(function: Callable | None = None, *, allocates: bool = True, **options: Any) -> Any:
    """Compile a function that Python calls. It releases the GIL."""
    if function is None:
        return partial(kernel, allocates=allocates, **options)
    dispatcher = numba.njit(function, nogil=True, _nrt=allocates, **_OPTIONS, **options)
    with suppress(OSError):  # Without a writable cache, every process compiles for itself.
        _cache_on_disk(dispatcher, _cache_folder(function.__module__))
    return dispatcher


def linked_kernel(function: Callable) -> Any:
    """Compile a function that only `linking.call` calls. A way in from Python would slow its compiling."""
    return kernel(function, allocates=False, no_cpython_wrapper=True)


def step(function: Callable | None = None, *, allocates: bool = False, **options: Any) -> Any:
    """Compile a function that only compiled code calls."""
    if function is None:
        return partial(step, allocates=allocates, **options)
    return numba.njit(function, _nrt=allocates, **{**_STEP_OPTIONS, **options})


def implements(declaration: Callable, owner: type) -> Callable[[Callable], Callable]:
    """Make a step the body of `declaration` for a first argument of the named tuple class `owner`."""

    def register(body: Callable) -> Callable:
        @overload(declaration, jit_options={"_nrt": False, **_STEP_OPTIONS}, strict=False)
        def choose(first: Any, *rest: Any) -> Callable | None:
            return body if first.instance_class is owner else None

        return body

    return register
