"""python -m benchmarks [topic ...]: time the product beside its baselines."""

import importlib
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

for topic in sys.argv[1:] or sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py")):
    module = importlib.import_module(f"benchmarks.{topic}")
    if hasattr(module, "measure"):
        print(
            f"\n{topic}\n\n| Case | Ours | Baseline | Unit | Baseline is | Baseline / ours |\n{'|---' * 6}|"
        )
        with threadpool_limits(1):
            for row in module.measure():
                figures = f"{row.ours:.3g} | {row.baseline:.3g} | {row.unit}"
                print(
                    f"| {row.case} | {figures} | {row.baseline_name} | {row.baseline / row.ours:.3g} |",
                    flush=True,
                )
