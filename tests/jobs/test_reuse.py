"""No job returns results of code or data that has since changed, or pays twice in silence."""

import importlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import paretune
from paretune import JobError
from paretune.external.child import end_process_tree
from paretune.installation.package import CONF, PACKAGE
from tests.jobs.support import dask_worker, result_tables

PYTHON = shlex.quote(sys.executable)
BOX = {"lower": 0, "upper": [1, 1]}
KNN = {"kind": "surrogate_rvea", "surrogate": "knn", "start": 4, "surrogate_evaluations": 32}
COUNTED = """
    from pathlib import Path
    import os

    def solve(problem, evaluations, seed):
        with open("calls", "a") as calls:
            calls.write("x")
        return [[float(Path("price.txt").read_text()) + os.getpid() * Path("jitter").exists(), seed % 10]]
"""
COSTLY = """
    from pathlib import Path

    def beam(x):
        with open("calls", "a") as calls:
            calls.write("x")
        return float(Path("price.txt").read_text()) + x[0], 1 - x[0] + x[1]
"""


def calls():
    """Since the last time of asking."""
    count = len(Path("calls").read_text()) if Path("calls").exists() else 0
    Path("calls").unlink(missing_ok=True)
    return count


@pytest.fixture
def name(request):
    """A problem's name, which no other test's evaluations in the common store have."""
    Path("price.txt").write_text("1")
    return request.node.name


@pytest.fixture
def interrupted(monkeypatch):
    def run(command, *arguments, **keys):
        with monkeypatch.context() as patched, pytest.raises(JobError, match="Stopped"):
            patched.setattr("paretune.jobs.scoring.Scoring.write", stop)
            command(*arguments, **keys)

    def stop(*_):
        raise JobError("Stopped")

    return run


def test_a_finished_job_of_a_users_code_is_run_again_unless_told(jobs, module, name):
    module("own", COUNTED)
    keys = {"problems": name, "optimiser": "own:solve", "runs": 3}
    jobs.solve(**keys)
    Path("price.txt").write_text("2")
    assert set(jobs.solve(**keys).fronts.f1) == {2} and calls() == 6
    module("own", '"""A docstring."""\n# and a comment\n' + COUNTED.replace("\n    ", "\n"))
    assert jobs.solve(**keys | {"runs": 4}, reuse=True).runs_reused == 3 and calls() == 2
    Path("price.txt").write_text("3")
    with pytest.raises(JobError, match=r"reuse=false .* reuse=unchecked"):
        jobs.solve(**keys, reuse=True)


def test_only_the_same_unfinished_job_resumes_and_only_after_a_check(jobs, module, name, interrupted):
    module("own", COUNTED)
    keys = {"problems": name, "optimiser": "own:solve", "runs": 3}
    interrupted(jobs.solve, **keys)
    assert jobs.solve(**keys, workers=1).runs_reused == 3 and calls() == 3 + 1
    interrupted(jobs.solve, **keys)
    assert jobs.solve(**keys, indicators="r2").runs_reused == 0
    Path("jitter").touch()
    interrupted(jobs.solve, **keys)
    with pytest.raises(JobError, match="gave another result"):
        jobs.solve(**keys)
    calls()
    assert jobs.solve(**keys, reuse="unchecked").runs_reused == 3 and calls() == 0


@pytest.mark.parametrize(
    ("solver", "optimiser"),
    [
        ("from settings import X\ndef solve(*_): return [[X, 0]]", "solver:solve"),
        ("def solve(*_):\n    import settings\n    return [[settings.X, 0]]", "solver:solve"),
        (
            "from settings import X\nprint(X, 0)",
            {"kind": "command", "command": f"{PYTHON} -m solver {{seed}}"},
        ),
        (
            "from settings import X\nprint(X, 0)",
            {"kind": "command", "command": f"{PYTHON} solver.py {{seed}}"},
        ),
    ],
)
def test_a_key_follows_imports(jobs, module, name, solver, optimiser):
    module("solver", solver)
    for value in (1, 22):
        module("settings", f"X = {value}")
        assert jobs.solve(name, runs=1, optimiser=optimiser, reuse="unchecked").fronts.f1[0] == value


@pytest.mark.skipif(os.name != "posix", reason="It needs a shell script.")
def test_a_program_on_the_path_is_in_the_key_and_may_not_change_during_a_job(jobs, name, monkeypatch):
    (program := Path("bin/solver").resolve()).parent.mkdir()
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    Path("out.log").touch()
    keys = {"optimiser": {"kind": "command", "command": "solver {seed} out.log"}, "runs": 3, "workers": 1}
    for value in (1, 2):
        program.write_text(f"#!/bin/sh\necho {value} 0; echo $1 >> $2\n")
        program.chmod(0o755)
        assert set(jobs.solve(name, **keys, reuse="unchecked").fronts.f1) == {value}
    rebuilding = "#!/bin/sh\nif [ -e rebuild ]; then echo 'echo 9 9' >> $0; rm rebuild; fi; echo 3 0; exit\n"
    keys["optimiser"]["command"] = "solver {seed}"
    program.write_text(rebuilding)
    Path("rebuild").touch()
    with pytest.raises(JobError, match="solver changed while the job ran"):
        jobs.solve(name, **keys)
    program.write_text(rebuilding)
    assert jobs.solve(name, **keys).runs_reused == 0


def test_costly_evaluations_are_checked_once_and_never_mixed(jobs, module, name, common_store):
    def solve(evaluations, **keys):
        problem = {"problem": "own:beam", "name": name, **BOX} | keys.pop("options", {})
        return jobs.solve(problem, evaluations, 1, optimiser=KNN, workers=1, **keys)

    module("own", COSTLY)
    first = solve(6)
    module("own", "\n    # A comment.\n" + COSTLY)
    assert result_tables(solve(6).out) == result_tables(first.out) and calls() == 6 + 1
    assert paretune.solve(
        {"problem": "own:beam", "name": name, **BOX}, 9, 1, optimiser=KNN, dry_run=True, store=common_store
    )
    assert calls() == 0
    Path("price.txt").write_text("100")
    with pytest.raises(JobError, match=r"reuse=false .* reuse=unchecked .* noisy: true"):
        solve(8)
    assert solve(8, reuse=False).fronts.f1.min() >= 100 and calls() == 1 + 8
    Path("price.txt").write_text("100.001")
    assert solve(9, options={"noisy": True}).fronts.f1.min() >= 100 and calls() == 1
    held = paretune.store(common_store).overview
    assert sorted(held[held.content.str.contains(name)]["count"]) == [6, 9]


def test_edited_costly_code_is_a_new_problem_or_else_a_question(jobs, module, name):
    def solve(source, **keys):
        module("own", source)
        return jobs.solve(
            {"problem": "own:beam", "name": name, **BOX}, 6, 1, optimiser=KNN, workers=1, **keys
        )

    solve(COSTLY)
    shifted = COSTLY.replace("return", "return 50 +")
    assert solve(shifted).fronts.f1.min() > 50 and calls() == 6 + 6
    with pytest.raises(JobError, match=r"agrees, but .* reuse=true .* reuse=false"):
        solve(tidied := shifted + "\n    UNUSED = 1")
    assert solve(tidied, reuse=True) and calls() == 2


@pytest.mark.parametrize("executor", ["local", "dask"])
def test_what_the_calling_script_sets_reaches_the_workers(jobs, module, executor):
    module(
        "settings", "import threading\nLOCK = threading.Lock()\nTABLE = {'a': 1}\nclass Steel:\n    price = 1"
    )
    module(
        "own",
        """
        from settings import TABLE
        LOAD = 1
        def loaded(x, table=TABLE):
            import settings
            return LOAD + table["a"] + settings.Steel.price, x[0]
        """,
    )
    sys.path.append(str(Path.cwd()))
    own, settings = importlib.import_module("own"), importlib.import_module("settings")
    own.LOAD, settings.TABLE["a"], settings.Steel.price = 1000, 200, 30
    keys = {"evaluations": 5, "runs": 1, "workers": 1, "executor": executor}
    assert jobs.solve({"problem": own.loaded, **BOX}, **keys).fronts.f1.tolist() == [1230]


def test_an_edit_counts_even_if_the_module_was_not_reloaded(jobs, module):
    source = "A = 1\nB = 10\ndef f(x): return A + B, x[0]"
    module("own", source)
    keys = {"problems": {"problem": "own:f", **BOX}, "evaluations": 5, "runs": 1, "workers": 1}
    assert jobs.solve(**keys).fronts.f1[0] == 11
    sys.modules["own"].B = 500
    Path("own.py").write_text(source.replace("A = 1", "A = 22"))
    assert jobs.solve(**keys).fronts.f1[0] == 522


def test_a_comment_in_a_script_changes_no_key():
    def identity(source):
        exec(source, namespace := {"__name__": "__main__"})
        return paretune.external.user_code.identity(namespace["f"])

    plain = identity("def f(x):\n    return x + 1")
    assert identity('# Above.\n\ndef f(x):\n    """Adds."""\n    # Inside.\n    return x + 1') == plain
    assert identity("def f(x):\n    return x + 2") != plain


@pytest.fixture
def copy():
    """Our source, to be edited. Gives the environment in which Python uses it."""
    shutil.copytree(PACKAGE, "copy/src/paretune", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(CONF, "copy/conf")
    return os.environ | {
        "PYTHONPATH": str(Path("copy/src").resolve()),
        "NUMBA_CACHE_DIR": str(Path("cache").resolve()),
    }


def edit(file, old, new):
    path = Path("copy/src/paretune", file)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_our_own_keys_and_caches_follow_code_and_not_words(copy):
    script = """
import numpy as np
from paretune.installation.source import source_digest
from paretune.surrogates.distance import farthest_from
print(*(source_digest(f"paretune.optimisers.{name}") for name in ("moead", "pymoo", "decomposition.search")))
farthest_from(np.zeros(2), np.ones((1, 2)))
print(sum(farthest_from.stats.cache_misses.values()))
"""

    def keys():
        return subprocess.run(
            [sys.executable, "-c", script], env=copy, capture_output=True, check=True
        ).stdout.split()

    *before, compiled = keys()
    edit("surrogates/distance.py", '"""', '# A comment.\n\n"""Other words. ')
    edit("optimisers/decomposition/subproblems.py", '"""', '"""Other words. ')
    edit("optimisers/evolution/evolutionary.py", "may be at most", "must not pass")
    edit("core/errors.py", "Did you mean", "Perhaps")
    assert (compiled, keys()) == (b"1", [*before, b"0"])
    edit("optimisers/decomposition/subproblems.py", "1e-4", "2e-4")
    edit("optimisers/pymoo_operators.py", "InversionMutation()", "InversionMutation(0.5)")
    assert not set(keys()) & set(before)


def test_a_dask_worker_with_other_source_is_refused_however_late_it_joins(jobs, copy):
    from distributed import LocalCluster

    edit("optimisers/moead.py", "= 5 ", "= 6 ")
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        worker = dask_worker(cluster, env=copy)
        try:
            with pytest.raises(JobError, match="another version of paretune"):
                executor = {"kind": "dask", "address": cluster.scheduler_address}
                jobs.solve("zdt2", 77, 1, executor=executor, out="out")
        finally:
            end_process_tree(worker.pid)
    assert not Path("out/runs.csv").exists() or "moead" not in pd.read_csv("out/runs.csv").run.sum()
