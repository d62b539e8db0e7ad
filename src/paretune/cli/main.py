"""The `paretune` program."""

import os
import signal
import sys
from types import FrameType

from paretune.cli.help import command_help, overview
from paretune.core.errors import unknown
from paretune.installation.package import COMMANDS

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def _interrupt(number: int, _: FrameType | None) -> None:
    for stop in _STOP_SIGNALS:  # A second Ctrl-C must not spoil the cleaning up, which is quick.
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt(number)


def exit_status(arguments: list[str]) -> int:
    command = arguments[0].replace("_", "-") if arguments else "--help"
    if command == "--version":
        from importlib.metadata import version

        print(f"paretune {version('paretune')}")
        return 0
    if command in ("--help", "-h", "help"):
        print(overview())
        return 0
    if command not in COMMANDS:
        print(f"Error: {unknown('command', command, COMMANDS)}", file=sys.stderr)
        return 2
    if {"--help", "-h"} & set(arguments):
        print(command_help(command, arguments))
        return 0
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The cores belong to the workers.
    from paretune.external.child import collect_less_often

    collect_less_often()
    if command != "store" and not {"--cfg", "dry_run=true"} & set(arguments):
        from paretune.tracking.process import tracking_process

        tracking_process()  # MLflow takes longest to load, so it goes first.
    from paretune.cli.application import run

    return run(command.replace("-", "_"), arguments[1:])


def main() -> None:
    for stop in _STOP_SIGNALS:
        signal.signal(stop, _interrupt)
    try:
        status = exit_status(sys.argv[1:])
    except KeyboardInterrupt as interrupt:
        if sys.argv[1] != "ui":
            print(
                "Stopped. Finished runs are stored, so repeating the command goes on from here.",
                file=sys.stderr,
            )
        status = 128 + (interrupt.args[0] if interrupt.args else signal.SIGINT)
    sys.stdout.flush()
    if status > 128 or not {"--multirun", "-m"} & set(sys.argv):  # A launcher has its own cleaning up to do.
        os._exit(status)  # Everything is saved, and unloading the libraries would take a second.
    sys.exit(status)
