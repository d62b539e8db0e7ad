import os
import sys
import time
from pathlib import Path

import psutil
import pytest

from paretune.core.errors import RunError
from paretune.external.child import Child
from paretune.external.programs import run_program, substitute
from paretune.io.secrets import redact
from tests.jobs.support import wait_for


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_child_returns_results_and_errors_whatever_the_function_prints():
    child = Child()
    assert child.call(lambda x: print("noise") or x + 1, 1) == 2
    with pytest.raises(ZeroDivisionError):
        child.call(lambda: 1 / 0)
    with pytest.raises(RunError, match="status 3"):
        child.call(os._exit, 3)
    with pytest.raises(RunError, match="time limit"):
        Child().call(time.sleep, 60, seconds=0.1)


@pytest.mark.parametrize("ending", ["time.sleep(60)", "sys.exit(4)"])
def test_a_failing_program_keeps_its_error_output_and_loses_its_children(ending):
    script = f"""
import subprocess, sys, time
open("pid", "w").write(str(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid))
print("out of ideas", file=sys.stderr, flush=True)
{ending}"""
    with pytest.raises(RunError, match=r"(time limit of 2 s|status 4)\.\nout of ideas"):
        run_program([sys.executable, "-c", script], 2)
    wait_for(lambda: is_gone(int(Path("pid").read_text())), 10)


@pytest.mark.parametrize("printed", ["hello", "", "1 2\\n3"])
def test_nonsense_is_a_failure(printed):
    with pytest.raises(RunError, match="It printed"):
        run_program([sys.executable, "-c", f"print('{printed}')"], None)


def test_substitution_never_splits_or_expands_a_value():
    values = {"problem": "a b; {seed}", "seed": "7", "parameters": ["--x", "1"]}
    assert substitute(["--in={problem}", "{parameters}", "{seed}"], values) == [
        "--in=a b; {seed}",
        "--x",
        "1",
        "7",
    ]


def test_credentials_are_hidden_and_the_rest_is_not(monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2hunter2")
    secret = [
        "https://ann:hunter2@host/x",
        "run --api-key hunter2",
        "a?token=hunter2&b=1",
        {"db_password": "hunter2"},
    ]
    assert "hunter2" not in str(redact([*secret, "key is hunter2hunter2"]))
    harmless = ["tcp://127.0.0.1:8786", {"tokens": 5, "tokeniser": "bpe"}, "python solver.py --seed 3"]
    assert redact(harmless) == harmless


def test_a_program_that_prints_without_end_is_stopped_and_a_long_log_is_not(monkeypatch):
    monkeypatch.setattr("paretune.external.programs.MAX_OUTPUT_BYTES", 2**20)
    with pytest.raises(RunError, match="more than 1 MB"):
        run_program([sys.executable, "-c", "while True: print('1 2' * 100)"], None)
    logger = "import os, time\nfor _ in range(9): os.write(2, bytes(2**20)); time.sleep(0.1)\n"
    logger += "print(os.fstat(2).st_size, 0)"
    assert run_program([sys.executable, "-c", logger], None)[0, 0] < 5 * 2**20
