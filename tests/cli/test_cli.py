import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import paretune
from paretune.cli.arguments import split
from paretune.cli.conf_files import conf_files
from paretune.installation.package import COMMANDS, CONF, choices
from paretune.jobs.command import CONFIGS
from paretune.jobs.config import compose
from paretune.problems.ordering import bundled
from paretune.workspace.plain import plain
from tests.jobs.support import client_of, start, summary_of

SYSTEM = next(iter(bundled.FILES))


def composed(cli, *arguments):
    status, said = cli(*arguments, "--cfg", "job")
    assert status == 0, said
    return yaml.safe_load(said)


def in_python(command, **arguments):
    getattr(paretune, command)
    config = plain(compose(CONFIGS[command], arguments))
    return {key: value for key, value in config.items() if key != "experiment"}


def test_conf_is_what_make_conf_writes():
    by_hand = ("space", "experiment")
    files = (file for file in CONF.rglob("*.yaml") if file.parent.name not in by_hand)
    assert {file.relative_to(CONF).as_posix(): file.read_text("utf-8") for file in files} == conf_files()


@pytest.mark.parametrize("command", COMMANDS)
def test_help_hydra_and_python_have_the_same_keys_and_defaults(command, cli):
    name = command.replace("-", "_")
    hydra, python = composed(cli, command), in_python(name)
    assert (
        hydra.keys()
        == python.keys()
        == inspect.signature(getattr(paretune, name)).parameters.keys() - {"experiment"}
    )
    groups = {"optimiser", "tuner", "executor", "space"}
    assert all(hydra[key] == python[key] for key in hydra.keys() - groups)
    assert set(re.findall(r"^  (\w+):", cli(command, "--help")[1], re.MULTILINE)) >= hydra.keys()


@pytest.mark.parametrize("experiment", choices("experiment"))
def test_an_experiment_is_the_same_through_hydra_and_python(experiment, cli):
    command = {"paper_tuning": "tune"}.get(experiment, experiment.removeprefix("paper_"))
    hydra, python = (
        composed(cli, command, f"experiment={experiment}"),
        in_python(command, experiment=experiment),
    )
    assert python != in_python(command)
    assert all(
        hydra[key] == python[key] for key in hydra.keys() - {"optimiser", "tuner", "executor", "space"}
    )
    assert python.get("tuner", {}).items() <= hydra.get("tuner", {}).items()


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "paretune", "tune", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "paretune.cli.help" in imported and not re.search("numpy|hydra|mlflow|pydantic", imported)


@pytest.mark.parametrize("path", ["my file (1).csv", "[é]=a,b.csv", "~x's.csv", "1e5"])
def test_paths_need_no_quoting(path, cli):
    Path(path).touch()
    config = composed(cli, "rank", f"results={path}", f"out={path}.out", "name=007")
    assert (config["results"], config["out"], config["name"]) == (path, f"{path}.out", "007")


def test_lists_mappings_and_run_ids_arrive_whole(cli):
    run_id = "1" * 15 + "e" + "2" * 16
    assert composed(cli, "rank", f"players=[{run_id}, é dir/best.yaml,default]")["players"] == [
        run_id,
        "é dir/best.yaml",
        "default",
    ]
    config = composed(
        cli, "tune", "tags.a=1", "space.parameters.population.range=[5,9]", "optimiser=nsga2", "tuner=optuna"
    )
    assert (
        config["tags"] == {"a": 1}
        and config["space"]["parameters"]["population"].items() >= {"range": [5, 9], "log": True}.items()
    )
    assert composed(cli, "tune", "optimiser=out/best.yaml")["optimiser"] == {"kind": "out/best.yaml"}
    assert split("tune", ["seed=1,2", "-m", "runs=3"]) == (["-m"], ["seed=1,2", "runs=3"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tuen", "Did you mean 'tune'"),
        ("tune evaluation=5", "Did you mean 'evaluations'"),
        ("tune optimiser.populaton=5", "Did you mean 'optimiser.population'"),
        ("tune tuner=optunna", "Did you mean 'optuna'"),
        ("tune --budget 5", "key=value"),
        ("tune seed=1,2", "--multirun"),
        ("tune budget=5", "below one population"),
        ("tune budget=1e12", "the limit is"),
        ("tune space.parameters.crossover.range=[1,0.1]", "reversed"),
        ("tune problems=zdt1 test_problems=zdt1", "must be unseen"),
        ("solve runs=0", "runs=0"),
        ("solve problems=absent.txt", "Unknown problem 'absent.txt'"),
        ("solve problems=cut.txt", "cut.txt"),
        ("solve indicators=[epsylon]", "Did you mean 'epsilon'"),
        ("solve optimiser=command", "optimiser.command needs a value"),
        ("front problems=bbob-biobj-1", "No Pareto front"),
        ("rank", "players="),
        ("rank players=[default,default]", "Two players"),
        ("audit run=5", "run id"),
        ("store", "holds no runs"),
        ("solve -m seed=1,2 hydra/launcher=submitit_slurm", "tracking server"),
    ],
)
def test_bad_input_gets_one_message_before_any_work(arguments, message, cli):
    Path("cut.txt").write_text(bundled.FILES[SYSTEM].read_text()[:900])
    status, said = cli(*arguments.split())
    assert status == 2 and message in said and said.count("Error") == 1 and "Traceback" not in said
    assert [path.name for path in Path().iterdir()] == ["cut.txt"]


@pytest.mark.parametrize(("given", "advice"), [("mine.py", "mine:NAME"), ("mine.py:solve", "mine:solve")])
def test_a_python_file_as_the_optimiser_gets_the_right_spelling(given, advice, cli, module):
    module("mine", "def solve(problem, evaluations, seed): return [[0, 1]]")
    status, said = cli("solve", f"optimiser={given}")
    assert status == 2 and advice in said


def test_a_sweep_goes_on_past_a_failed_job_and_its_jobs_are_found_together(cli, common_store, module):
    module("picky", "def solve(problem, evaluations, seed): return [[1, 1 / int(problem)]]")
    arguments = ("optimiser=picky:solve", "problems=0,1", "runs=1", "out=out", f"store={common_store}")
    status, said = cli("solve", "--multirun", *arguments)
    assert status == 1 and "ZeroDivisionError" in said
    client = client_of(common_store)
    run = client.get_run(summary_of("out/1")["run_id"])
    sweep = client.search_runs([run.info.experiment_id], f"tags.sweep = '{run.data.tags['sweep']}'")
    assert {one.info.run_name: one.info.status for one in sweep} == {
        "solve problems=0": "FAILED",
        "solve problems=1": "FINISHED",
    }


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_parallel_launchers_share_the_cores_and_the_store(launcher, common_store, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    arguments = (
        f"problems={SYSTEM}",
        "seed=1,2",
        "out=out",
        f"store={common_store}",
        f"hydra/launcher={launcher}",
    )
    job = start("front", "-m", *arguments)
    said = job.communicate(timeout=300)[0]
    assert job.returncode == 0, said
    runs = [client_of(common_store).get_run(summary_of(f"out/{number}")["run_id"]) for number in (0, 1)]
    assert [(run.info.status, run.data.params["workers"]) for run in runs] == [("FINISHED", "1")] * 2
