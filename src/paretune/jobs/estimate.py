"""What a dry run expects of a job."""

from datetime import timedelta
from statistics import harmonic_mean

from paretune.jobs.job import Job
from paretune.runs.dry_run import FIRST_RUN_SECONDS
from paretune.workspace.outcome import Outcome


def _on_workers(at_once: list[int], has_batches: bool) -> str:
    least, most = min(at_once), max(at_once)
    if has_batches:
        return f"It can use up to {most:,} times optimiser.batch workers."
    return f"It can use up to {most:,} worker{'s' * (most > 1)}" + (
        f", and {least:,} throughout its search." if least < most else "."
    )


def estimate(job: Job, seconds_per_run: float | None) -> Outcome:
    """The outcome of a dry run that measured this time for one run, if it could."""
    runs, stored = max(job.planned_runs, job.runner.reused), job.runner.reused
    at_once, has_batches = job.runs_at_once or [max(runs - stored, 1)], bool(job.runner.saving)
    if seconds_per_run is None:
        seconds = None
        expected = f"unknown, as a run has costly evaluations or takes over {FIRST_RUN_SECONDS} s"
    else:
        seconds = seconds_per_run * (runs - stored) / harmonic_mean([min(n, job.workers) for n in at_once])
        expected = f"about {timedelta(seconds=round(seconds))} on {job.workers} workers, plus start-up"
    counted = job.runner.true_evaluations
    sentences = [
        counted.sentence(),
        f"Runs: {runs}, with {stored} stored already. The expected time is {expected}.",
        _on_workers(at_once, has_batches) * (runs > stored),
    ]
    return Outcome(
        finding=" ".join(filter(None, sentences)),
        runs=runs,
        runs_stored=stored,
        seconds=seconds,
        usable_workers=None if has_batches else max(at_once),
        true_evaluations=counted.total,
        true_evaluations_stored=counted.stored,
    )
