"""No secret reaches a file or the database, and nothing that a later job runs is masked."""

import json
import shlex
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

import paretune
from paretune.io.secrets import redact, runnable

SECRET = "hunter2-swordfish"
SOLVER = f"""
import sys, zlib
if zlib.crc32(sys.argv[-1].encode()) != {zlib.crc32(SECRET.encode())} or sys.argv[1].endswith("3"):
    sys.exit(f"Refused: {{sys.argv[-1]}}")
print(1, sys.argv[3])
"""


def leaks(*folders):
    files = (file for folder in folders for file in Path(folder).rglob("*") if file.is_file())
    return [file for file in files if SECRET.encode() in file.read_bytes()]


def git(*arguments):
    identity = ["-c", "user.name=t", "-c", "user.email=t@localhost"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


@pytest.mark.skipif(not shutil.which("git"), reason="git is absent.")
def test_only_files_that_the_job_used_and_that_git_or_the_user_allows_are_copied(jobs, module, common_store):
    module("solver", "import credentials, tools\ndef solve(*_): return [[tools.STEP, 1]]")
    module("tools", "STEP = 1\n")
    module("credentials", f"LOGIN = '{SECRET}'")
    Path("data").mkdir()
    for name, text in {"notes.txt": "", "data/a.dat": "a", ".gitignore": "credentials.py\ndata\n"}.items():
        Path(name).write_text(text)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "t"]):
        git(*arguments)
    Path("notes.txt").write_text(SECRET)
    module("tools", "STEP = 2\n")
    job = jobs.solve("data", runs=1, optimiser="solver:solve", tags={"source": f"https://ann:{SECRET}@host"})
    assert not leaks(job.out, common_store)
    assert "+STEP = 2" in (job.out / "git.diff").read_text()
    origin = json.loads((job.out / "provenance.json").read_text())
    assert len(origin["environment"]["git_commit"]) == 40
    copied = {Path(file["path"]).name: bool(file["copy"]) for file in origin["inputs"]}
    assert copied == {"solver.py": True, "tools.py": True, "a.dat": True, "credentials.py": False}
    assert jobs.audit(job.run_id, trust=True).verdict == "passed"
    Path("credentials.py").unlink()
    assert "only its digest was logged" in jobs.audit(job.run_id, trust=True).finding


@pytest.mark.parametrize("given", [f"--license-key {SECRET}", f"--password '{SECRET}'", "-k {env:PASSWORD}"])
def test_a_commands_secret_comes_from_the_environment_in_later_jobs(
    jobs, cli, common_store, monkeypatch, given
):
    variable = "LICENSE_KEY" if "license" in given else "PASSWORD"
    if "env:" in given:
        monkeypatch.setenv(variable, SECRET)
    Path("solver.py").write_text(SOLVER)
    command = f"{shlex.quote(sys.executable)} -S solver.py {{seed}} {{parameters}} {given}"
    keys = ["problems=p", "space.step=[0.0,1.0]", "budget=20", "runs=4", "out=out", f"store={common_store}"]
    status, said = cli("tune", "--multirun", "optimiser=command", f"optimiser.command={command}", *keys)
    assert status == 0 and SECRET not in said and not leaks("out", common_store)
    assert "Refused: ***" in Path("out/0/failures.csv").read_text()
    monkeypatch.delenv(variable, raising=False)
    with pytest.raises(paretune.InputError, match=f"environment variable {variable}"):
        jobs.solve("p", optimiser="out/0")
    monkeypatch.setenv(variable, SECRET)
    assert "ok" in set(jobs.solve("p", runs=3, optimiser="out/0").indicators.status)
    assert not leaks("outputs", common_store)


@pytest.mark.reports
def test_a_functions_secret_too(jobs, module, common_store, monkeypatch):
    module(
        "solver",
        f"def solve(*_, api_key, token='a'): return [[len(api_key) - {len(SECRET)}, token == 'start']]",
    )
    keys = {"optimiser": {"kind": "solver:solve", "api_key": SECRET}, "space": {"token": ["start", "stop"]}}
    tuned = jobs.tune(
        "p", runs=1, **keys | {"space": keys["space"] | {"defaults": {"token": "start"}}}, budget=20
    )
    best = (tuned.out / "best.yaml").read_text()
    assert "token: stop" in best and "{env:API_KEY}" in best and not leaks(tuned.out, common_store)
    monkeypatch.setenv("API_KEY", SECRET)
    assert jobs.audit(tuned.run_id, trust=True).verdict == "passed"


@pytest.mark.parametrize(
    ("command", "logged"),
    [
        (
            "s --api-key=abcd1 --db pg://ann:pw1x@db",
            "s --api-key={env:API_KEY} --db pg://ann:{env:PASSWORD}@db",
        ),
        (
            "env GITHUB_TOKEN=abcd1 s -x value-of-variable",
            "env GITHUB_TOKEN={env:GITHUB_TOKEN} s -x {env:MY_TOKEN}",
        ),
        (
            "s pg://u:pw1x@a redis://u:pw2x@b ftp://u:pw1x@c --token abcd1 --token abcd2 -k {env:TOKEN}",
            "s pg://u:{env:PASSWORD}@a redis://u:{env:PASSWORD_2}@b ftp://u:{env:PASSWORD}@c "
            "--token {env:TOKEN_2} --token {env:TOKEN_3} -k {env:TOKEN}",
        ),
        (
            """s /password:pw1x --opts '{"password": "pw2x"}' --user bob:pw3x --pwd pw4x""",
            """s /password:{env:PASSWORD} --opts '{"password": "{env:PASSWORD_2}"}' """
            "--user bob:{env:PASSWORD_3} --pwd {env:PASSWORD_4}",
        ),
        ("""s -u http://host --user 1000:1000 --opts '{"max_token": 500}' --pwd .""", None),
        ("s --sort-key cost --token-limit 50 --max-token 9 --token {t} --secret --fast", None),
    ],
)
def test_what_counts_as_a_secret_in_a_command(command, logged, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "value-of-variable")
    assert runnable({"command": command})["command"] == (logged or command)


def test_a_password_with_a_space_is_masked_whole():
    said = "s --password 'open sesame'\nRefused --password open sesame"
    assert "sesame" not in redact(said)


def test_the_level_of_a_tuned_parameter_is_shown():
    runnable({}, ["split_token"])
    assert redact("split_token=comma api_token=efgh5") == "split_token=comma api_token=***"


@pytest.mark.skipif(not shutil.which("git"), reason="git is absent.")
def test_an_ignored_env_file_is_not_copied_although_it_is_named(jobs, common_store):
    for name, text in {".env": f"K={SECRET}", ".gitignore": ".env", "solver.py": "print(1, 2)"}.items():
        Path(name).write_text(text)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "t"]):
        git(*arguments)
    command = f"{shlex.quote(sys.executable)} -S solver.py {{seed}} --env-file .env"
    job = jobs.solve("p", runs=1, optimiser={"kind": "command", "command": command})
    assert ".env" in (job.out / "provenance.json").read_text() and not leaks(job.out, common_store)
