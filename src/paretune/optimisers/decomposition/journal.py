"""A record of every child that takes its turn, for a genome whose evaluations nobody else sees."""

from typing import Any, NamedTuple

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import step
from paretune.kernels.intrinsics import call_python
from paretune.optimisers.decomposition.genome import keep


class Journal(NamedTuple):
    places: Array  # spare members of the genome, which hold the children's solutions
    objectives: Floats  # a row for each place
    unread: Array  # one count
    read: int  # the `id` of a Python function of that count, which is called when the journal is full


@step
def enter(journal: Journal, genome: Any, slot: int, objectives: Floats) -> None:
    """`objectives` has a column for every slot."""
    entry = journal.unread[0]
    keep(genome, slot, journal.places[entry : entry + 1])
    for objective in range(len(objectives)):
        journal.objectives[entry, objective] = objectives[objective, slot]
    journal.unread[0] = (entry + 1) % len(journal.places)
    if not journal.unread[0]:
        call_python(journal.read, entry + 1)
