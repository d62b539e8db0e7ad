"""Every page's `sh` and `python` blocks run, in order, in an empty folder.

A block that starts with `# file: NAME` is written to that file. RUN_ID stands for the latest job's.
The long jobs of `console` blocks run too, made small.
"""

import importlib
import os
import re
import shlex
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from paretune.cli.arguments import split

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SMALL_TUNING = (
    "problems=[rich,jinja2] evaluations=200 runs=2 budget=null tuner.population=4 tuner.generations=1"
)
SMALLER = {
    "tune": f"{SMALL_TUNING} tuner.repetitions=1",
    "set-size": f"{SMALL_TUNING} tuner.repetitions=1",
    "compare": "evaluations=200 runs=2 budget=30 tuner=random tuner.population=4",
    "rank": "problems=rich evaluations=200 runs=2",
    "landscape": "problems=bbob-biobj-1 evaluations=40 checkpoints=40 runs=1",
    "analyse": "features=[nd_n,plo_n] epochs=4",
    "predict": "features=nd_n resamples=2 trees=2 log_models=false",
}
ENDLESS_OR_REMOTE = ("paretune ui", "slurm")  # Other tests start the UI.


def blocks(page, *languages):
    markdown = page if isinstance(page, str) else page.read_text(encoding="utf-8")
    found = re.findall(r"^```(\w+)\n(.*?)^```", markdown, re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if not languages or language in languages]


def commands(text):
    return [
        line for line in text.replace("\\\n", " ").splitlines() if line.strip() and not line.startswith("#")
    ]


def pages_to_run():
    """Today's pages, and those of the last release with a block that today's have lost."""
    with tarfile.open(ROOT / "tests/released/0.1.0-docs.tar.xz") as archive:
        released = {one.name: archive.extractfile(one).read().decode() for one in archive if one.isfile()}
    current = {block for page in PAGES for block in blocks(page)}
    pages = {page.stem: page for page in PAGES}
    pages |= {
        f"released {Path(name).stem}": page for name, page in released.items() if set(blocks(page)) - current
    }
    return [
        pytest.param(page, id=name) for name, page in pages.items() if blocks(page, "sh", "python", "console")
    ]


@pytest.mark.parametrize("page", pages_to_run())
def test_a_page_runs(page, cli, monkeypatch, request):
    request.addfinalizer(lambda: sys.modules.pop("mine", None))  # Several pages write one.
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr("sys.path", list(sys.path))
    namespace, run_id = {"__name__": "__main__"}, ""
    for language, text in blocks(page):
        if named := re.match(r"# file: (\S+)\n", text):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(text[named.end() :], encoding="utf-8")
        elif language == "python":
            exec(text, namespace)
        for line in commands(text) if language in ("sh", "console") else ():
            if any(part in line for part in ENDLESS_OR_REMOTE):
                continue
            if line.startswith("paretune ") and "$(" not in line:
                command, *arguments = shlex.split(line.replace("RUN_ID", run_id), comments=True)[1:]
                arguments += SMALLER[command].split() if language == "console" else []
                status, said = cli(command, *arguments)
                assert status == 0, f"{line}\n{said}"
                run_id = (re.findall(r"MLflow run: (\w+)", said) or [run_id])[-1]
            elif language == "sh":
                subprocess.run(line, shell=True, check=True)
            elif study := re.match(r"python -m (benchmarks\S+)", line):
                importlib.import_module(study[1])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_long_commands_have_valid_keys_and_links_lead_somewhere(page):
    for _, text in blocks(page, "console"):
        for line in filter(lambda line: line.startswith("paretune "), commands(text)):
            command, *arguments = shlex.split(line, comments=True)[1:]
            assert split(command.replace("-", "_"), arguments)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
