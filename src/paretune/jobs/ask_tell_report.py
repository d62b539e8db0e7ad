"""The files and the MLflow run that are made of an AskTell's state."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from paretune.core.front import Front
from paretune.io.mappings import write_json
from paretune.jobs.evaluations import write_so_far
from paretune.jobs.what_was_run import what_was_asked
from paretune.optimisers.ask_tell_state import State
from paretune.report.cells import counted
from paretune.report.evaluations import Evaluated, counts_table
from paretune.tracking.location import Location
from paretune.tracking.tracker import Tracker
from paretune.workspace.folder import DIGESTS, OutFolder, digests_of
from paretune.workspace.output import Output

_COMMAND = "ask_tell"


class Snapshot(NamedTuple):
    file: Path
    state: State
    front: pd.DataFrame  # as AskTell.front gives it


def _evaluated(file: Path, state: State) -> Evaluated:
    problem, told = state.problem(), state.told()
    problem.name = file.stem
    return Evaluated(problem, told.rows(slice(0)), {1: told})


def _write(snapshot: Snapshot, folder: Path, tracker: Tracker) -> str:
    """Returns the finding."""
    file, state, front = snapshot
    problem, _, runs = evaluated = _evaluated(file, state)
    best = runs[1].rows(front.index.to_numpy())
    F = problem.as_shown(front[list(problem.objective_names)].to_numpy())
    setup = what_was_asked(file, problem, state.settings, state.seed)
    failed = sum(one.values is None for one in state.evaluations)
    finding = f"{file.name} has {counted(len(state.evaluations), 'evaluation')}"
    finding += f", of which {failed} failed" * bool(failed)
    finding += f", and waits for {len(state.pending)} more" * bool(state.pending)
    output, player = Output(folder, tracker, setup=setup), state.settings["kind"]
    return write_so_far(
        output,
        [evaluated],
        {problem: {1: Front(F, best.X, best.G)}},
        player,
        "Ask and tell",
        f"{finding}.",
        stopped=False,
    )


def publish(snapshot: Snapshot, out: Path) -> Path:
    """The files take the place of an earlier report's. A folder with other files is refused."""
    folder = OutFolder(out, {"command": _COMMAND, "file": snapshot.file.name})
    try:
        _write(snapshot, folder.draft, Tracker(Location.of(out), ""))  # which is never started
        write_json(digests_of(folder.draft), folder.draft / DIGESTS)
        folder.publish(complete=True)
    finally:
        folder.release()
    return folder.path


def track(
    snapshot: Snapshot, scratch: Path, store: str | Path, name: str | None, tags: Mapping[str, Any]
) -> str:
    """Returns the id of the new run."""
    file, state, _ = snapshot
    tracker, evaluated = Tracker(Location.of(store), name or file.stem), _evaluated(file, state)
    run = tracker.parent
    shape = state.model_dump(include={"variables", "lower", "upper", "maximise", "seed"})
    names = {"objectives": list(evaluated.problem.objective_names), "constraints": state.constraint_names}
    run.describe(shape | names | {"optimiser": state.settings}, {**tags, "command": _COMMAND, "file": file})
    counts = counts_table([evaluated]).drop(columns="problem").iloc[0].to_dict()
    run.log({key.replace(" ", "_"): count for key, count in counts.items()} | {"pending": len(state.pending)})
    for marks, shares in evaluated.growth():
        for mark, share in zip(marks, shares, strict=True):
            run.log({"hypervolume_share": share}, mark)
    tracker.start()
    try:
        run.describe({}, {"mlflow.note.content": _write(snapshot, scratch, tracker)})
        run.attach(scratch)
        tracker.finish("FINISHED")
    except BaseException:
        tracker.abandon()
        raise
    return tracker.run_id()
