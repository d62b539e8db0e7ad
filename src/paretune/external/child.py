"""A Python process that calls functions for us. It can be ended at any time, and ends when we do."""

import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, cast

import cloudpickle
import psutil

from paretune.core.errors import RunError

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_SERVE = "import sys; sys.path[:] = sys.argv[1:]; from paretune.external.child import serve; serve()"


def collect_less_often() -> None:
    """For a process of ours. At Python's usual pace, garbage collection takes a tenth of its start."""
    gc.set_threshold(100_000)


def end_process_tree(pid: int) -> None:
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [*root.children(recursive=True), root]:
            with suppress(psutil.Error):
                process.kill()


def _close(*pipes: IO[bytes]) -> None:
    for pipe in pipes:
        with suppress(OSError):
            pipe.close()


class Child:
    """One thread at a time may `call`. Any thread may `end`."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_ONE_THREAD | dict(os.environ),
            process_group=0,  # Ctrl-C is for the parent to handle.
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._ended = False
        # Not in `end`, where closing would wait for a thread that is reading.
        weakref.finalize(self, _close, self._requests, self._replies).atexit = False

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def was_killed(self) -> bool:
        """By someone else, with SIGKILL or SIGTERM."""
        return self._process.poll() in (-9, -15) and not self._ended

    def call(self, function: Callable, *arguments: Any, seconds: float | None = None) -> Any:
        """The function's result or exception. RunError means that the process died or ran out of time."""
        request = sys.path, cloudpickle.dumps((function, arguments))
        timer = threading.Timer(seconds or 0, self.end)
        timer.daemon = True
        try:
            pickle.dump(request, self._requests)
            self._requests.flush()
            pickle.load(self._replies)  # Imports are done, so the clock can start.
            if seconds:
                timer.start()
            error, result = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            status = self._process.wait()
            if seconds and self._ended:
                raise RunError(f"It was ended at its time limit of {seconds:g} s.") from None
            raise RunError(f"Its process died with status {status}.") from None
        finally:
            timer.cancel()
        if error:
            raise error
        return result

    def end(self) -> None:
        self._ended = True
        if self.alive:
            end_process_tree(self._process.pid)
        self._process.wait()


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(requests))
    end_process_tree(os.getpid())


def serve() -> None:
    """The child's main loop. What a function prints goes to standard error."""
    collect_less_often()
    signal.signal(signal.SIGINT, lambda *_: None)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    inbox: queue.SimpleQueue = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    def reply(message: bytes) -> None:
        replies.write(message)
        replies.flush()

    while True:
        sys.path[:], payload = inbox.get()
        try:
            try:
                function, arguments = pickle.loads(payload)
            finally:
                reply(pickle.dumps(None))
            answer = cloudpickle.dumps((None, function(*arguments)))
        except Exception as error:
            answer = cloudpickle.dumps((error, None))
        reply(answer)
