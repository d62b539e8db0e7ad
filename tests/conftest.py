import gc
import importlib
import logging
import os
import re
import shutil
import sys
import textwrap
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # A second worker only costs its start, as the tests fill the cores.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.pop("MLFLOW_TRACKING_URI", None)
gc.set_threshold(100_000)  # With these libraries loaded, each full collection takes long.

SYSTEMS = Path(os.environ.get("PARETUNE_DATA") or Path(__file__).resolve().parents[2] / "shared/ito/systems")


def pytest_collection_modifyitems(items):
    lines = Path(__file__).with_name("slow.txt").read_text().splitlines()
    slow = re.compile("|".join(line for line in lines if not line.startswith("#")))
    for item in items:
        if slow.search(item.nodeid):
            item.add_marker("slow")


@pytest.fixture
def published_systems(monkeypatch):
    """The folder of the eight published systems, which may not be shipped."""
    if not SYSTEMS.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The published systems are absent. Set PARETUNE_DATA to their folder.")
    monkeypatch.setenv("PARETUNE_DATA", str(SYSTEMS))
    return SYSTEMS


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    os.environ.pop("MLFLOW_TRACKING_URI", None)  # mlflow.set_tracking_uri leaves it behind.


@pytest.fixture(scope="session")
def common_store(tmp_path_factory):
    """Creating a store takes seconds, so tests that don't count stored runs share one."""
    return tmp_path_factory.mktemp("store")


@pytest.fixture
def cli(capfd, monkeypatch):
    """Runs a command line in this process, and gives its exit status and all that it printed."""
    from paretune.cli.main import exit_status

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["paretune"])
        status = exit_status([str(argument) for argument in arguments])
        return status, "".join(capfd.readouterr())

    return run


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Writes a user's module into the working folder, and forgets it afterwards."""
    monkeypatch.setattr("sys.path", list(sys.path))
    names = []

    def write(name, source):
        (tmp_path / f"{name}.py").write_text(textwrap.dedent(source))
        sys.modules.pop(name, None)
        importlib.invalidate_caches()
        names.append(name)

    yield write
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def faults(monkeypatch):
    """Puts the inputs of known faults into the working folder."""
    monkeypatch.setattr("sys.path", list(sys.path))
    shutil.copytree(Path(__file__).with_name("faults"), ".", dirs_exist_ok=True)
    yield
    sys.modules.pop("cases", None)


@pytest.fixture(autouse=True)
def reports_on_request(request, monkeypatch):
    """Drawing takes most of a small job's time, so only tests that are marked `reports` get reports."""
    if not request.node.get_closest_marker("reports"):
        monkeypatch.setattr("paretune.workspace.output.Output.report", lambda *_: None)


@pytest.fixture
def jobs(common_store):
    """The commands, on the common store."""
    import paretune

    commands = ("solve", "rank", "tune", "landscape", "features", "audit")
    return SimpleNamespace(
        **{name: partial(getattr(paretune, name), store=common_store) for name in commands}
    )


@pytest.fixture(autouse=True)
def extras_succeed(request):
    """A job goes on when a figure fails, which must not hide that from the tests."""
    records, handler = [], logging.Handler()
    handler.emit = records.append
    logging.getLogger("paretune.workspace").addHandler(handler)
    logging.getLogger("paretune.report").addHandler(handler)
    yield
    logging.getLogger("paretune.workspace").removeHandler(handler)
    logging.getLogger("paretune.report").removeHandler(handler)
    failures = [record.getMessage() for record in records if "could not be made" in record.getMessage()]
    assert bool(failures) == bool(request.node.get_closest_marker("extras_fail")), failures
