"""The command `audit`."""

from contextlib import closing
from dataclasses import dataclass
from typing import Annotated, Any

import pandas as pd

from paretune.core.errors import InputError, JobError, RunError, check_format
from paretune.core.settings import key
from paretune.io.mappings import read_mapping, write_json
from paretune.io.paths import expanded, is_run_id
from paretune.io.text import read_text
from paretune.jobs.audit_repeat import Orders, Repeater
from paretune.jobs.command import job_command
from paretune.jobs.config import File, JobConfig
from paretune.jobs.job import Job
from paretune.report.cells import counted
from paretune.workspace import comparison, provenance
from paretune.workspace.folder import is_stopped
from paretune.workspace.outcome import Outcome
from paretune.workspace.plain import LIVE_OBJECT
from paretune.workspace.recorder import DIGESTS_TAG

FORMAT_VERSION = 1


@dataclass(kw_only=True)
class Audited(Outcome):
    verdict: str  # passed or failed
    details: dict[str, Any]  # the contents of audit.json


def _repeat_and_compare(orders: Orders, repeater: Repeater) -> dict[str, Any]:
    if LIVE_OBJECT in read_text(orders.logged / "config.yaml"):
        raise InputError(
            "The job's files match their digests, but it cannot be repeated: it was given a Python object "
            "that has no importable name. Put that in a module, and pass it as module:object."
        )
    try:
        executed, reused = repeater.repeat(orders)
    except (JobError, RunError) as error:
        return {"error": str(error)}
    repeated, mirror = orders.scratch / "repeat", orders.scratch / "files"
    compared = comparison.result_files(orders.logged, repeated)
    differences = [
        d for name in compared if (d := comparison.first_difference(orders.logged, repeated, name, mirror))
    ]
    return {
        "runs_repeated": executed,
        "runs_from_store": reused,
        "files_compared": compared,
        "differing_files": [difference["file"] for difference in differences],
        "first_difference": differences[0] if differences else None,
    }


def _examine(job: Job, run: str, sample: int | None, trust: bool, repeater: Repeater) -> dict[str, Any]:
    tags = job.tracker.download(run, [], logged := job.scratch / "logged")
    if DIGESTS_TAG not in tags:
        parent = f" Its job is {tags['mlflow.parentRunId']}." if "mlflow.parentRunId" in tags else ""
        raise InputError(f"The run {run} is not a finished paretune job.{parent}")
    altered = comparison.altered_files(logged, tags[DIGESTS_TAG])
    details: dict[str, Any] = {"run": run, "altered_files": altered, "environment_differences": {}}
    job.start()
    if not altered:
        origin = read_mapping(logged / "provenance.json")
        check_format("provenance.json", origin["format"], provenance.FORMAT_VERSION)
        then = origin["environment"]
        now = provenance.environment()
        details["environment_differences"] = comparison.environment_differences(then, now)
        store = job.tracker.location.store
        orders = Orders(
            logged, job.scratch, store, sample, trust, job.config.seed, job.workers, job.executor.settings()
        )
        details |= _repeat_and_compare(orders, repeater)
    return details


def _failure(details: dict[str, Any]) -> str | None:
    if details["altered_files"]:
        return f"these logged files don't match their digests: {', '.join(details['altered_files'])}."
    if "error" in details:
        return f"the job could not be repeated. {details['error']}"
    if difference := details["first_difference"]:
        return (
            "the results differ, first in {file}, line {line}.\n  logged:   {logged}\n  repeated: {repeated}"
        ).format(**difference)
    return None


@dataclass
class AuditConfig(JobConfig):
    run: Annotated[File, key("the job's MLflow run id, or its folder")]
    sample: Annotated[
        int | None, key("repeat only this many of its runs, and take the others from the store", ge=0)
    ] = None
    trust: Annotated[bool, key("allow the job's logged commands and modules to run")] = False


@job_command(AuditConfig)
def audit(job: Job, config: AuditConfig) -> Audited:
    """Check a logged job's files, repeat the job, and compare.

    The files must match their digests, and the repeat uses no stored runs unless `sample` says so.
    """
    run = str(config.run)
    if not is_run_id(run) and is_stopped(expanded(run)):
        raise InputError(f"The job in {run} was stopped. Repeat its command to finish it, and audit it then.")
    if not is_run_id(run) and (summary := expanded(run) / "summary.json").is_file():
        run = str(read_mapping(summary).get("run_id"))
    if not is_run_id(run):
        raise InputError(f"run={run} must be a job's folder, or its MLflow run id of 32 digits and letters.")
    if job.config.dry_run:
        raise InputError("An audit has no dry run. Use sample=N to make it short.")
    with closing(Repeater()) as repeater:
        details = _examine(job, run, config.sample, config.trust, repeater)
    failure = _failure(details)
    verdict = "failed" if failure else "passed"
    details = {"format": FORMAT_VERSION, "verdict": verdict, "passed": not failure, **details}
    write_json(details, job.output.folder / "audit.json")
    job.output.log({"passed": not failure})
    job.tracker.parent.describe({}, {"verdict": verdict, "audited_run": run})
    job.tracker.tag_other_run(run, "audit", verdict)
    changes = details["environment_differences"]
    if failure and "paretune_source" in changes:
        versions = changes.get("paretune")
        made_by = (
            "paretune {logged}, and this is {now}".format(**versions)
            if versions
            else "other source of paretune"
        )
        finding = (
            f"The job's files match their digests, but it was made by {made_by}. "
            "Results change between versions, "
            f"as the changelog says, so repeat it with its own. With this one the audit failed: {failure}"
        )
    elif failure:
        finding = f"The audit failed: {failure}"
    else:
        taken = (
            f", {details['runs_from_store']} more came from the store," if details["runs_from_store"] else ""
        )
        finding = (
            f"The audit passed: {counted(details['runs_repeated'], 'run')} made again{taken} and all "
            f"{len(details['files_compared'])} result files are equal."
        )
    finding += "\nThe environment differs as listed above." if changes else ""
    overview = pd.DataFrame([{"environment": key, **change} for key, change in changes.items()])
    return Audited(
        finding=finding, overview=overview, succeeded=not failure, verdict=verdict, details=details
    )
