"""Extraction from scikit-learn, beside only parsing its files."""

from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness import Row, cpu_seconds
from paretune.problems.ordering.extraction.dependencies import extract_system
from paretune.problems.ordering.extraction.sources import parse, python_files


def measure():
    source = Path(find_spec("sklearn").origin).parent
    files = python_files(source, [])
    times = cpu_seconds(
        lambda: extract_system(source, files, "class"), lambda: list(map(parse, files)), repeats=1
    )
    yield Row(f"scikit-learn with its tests, {len(files)} files", *times, "ast.parse alone")
