import os
import subprocess
import sys
from pathlib import Path

TWO_KERNELS_IN_A_WORKER = """
import numpy as np
from paretune.external.child import Child
from paretune.surrogates.distance import distances_to, farthest_from

child = Child()
for function in (lambda *given: distances_to(*given)[0], lambda *given: farthest_from(*given)):
    print(child.call(function, np.zeros(2), np.array([[3.0, 4.0]])))
"""


def test_compiling_in_a_worker_is_announced_once_and_done_once():
    def announcements():
        command, cache = [sys.executable, "-c", TWO_KERNELS_IN_A_WORKER], {"NUMBA_CACHE_DIR": "cache"}
        done = subprocess.run(command, env=os.environ | cache, capture_output=True, text=True, check=True)
        assert done.stdout.split() == ["5.0", "5.0"]
        return done.stderr.count("Compiling")

    assert announcements() == 1
    compiled = {file: file.stat().st_mtime_ns for file in Path("cache").rglob("*.nbc")}
    Path("cache/kernels/announced").unlink()
    assert announcements() == 0
    assert compiled and all(file.stat().st_mtime_ns == then for file, then in compiled.items())
