"""A user's program as the optimiser."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from paretune.base.digests import digest, file_digest
from paretune.base.errors import InputError
from paretune.external import programs
from paretune.optimisers import foreign
from paretune.optimisers.meter import Meter
from paretune.optimisers.optimiser import Returned
from paretune.problems.own import Instance
from paretune.problems.problem import Problem


def _text(value: Any) -> str:
    if isinstance(value, float):  # Like irace, we never pass an exponent.
        return np.format_float_positional(value, trim="0")
    return str(value).lower() if isinstance(value, bool) else str(value)


class Command(foreign.Foreign):
    reads_instances: ClassVar[bool] = True
    takes_only_instances: ClassVar[bool] = True

    command: str
    switches: dict[str, str]

    def program(self) -> programs.Program:
        return programs.Program.of(self.command, "optimiser.command")

    def check(self, problem: Problem, evaluations: int) -> None:
        used, parameters = programs.placeholders(self.program().arguments), self.all_parameters()
        super().check(problem, evaluations)
        if strange := used - {"problem", "seed", "evaluations", "parameters", *parameters}:
            raise InputError(
                f"optimiser.command has {{{min(strange)}}}. It may have {{problem}}, {{seed}}, "
                "{evaluations}, {parameters}, and any parameter's name in braces."
            )
        if "seed" not in used:
            raise InputError("optimiser.command needs {seed}, or its runs could not be repeated.")
        if "parameters" not in used and (unused := parameters.keys() - used):
            raise InputError(
                f"optimiser.command needs {{parameters}}, or '{min(unused)}' would not reach the program."
            )
        if not isinstance(problem, Instance):
            raise InputError(f"A program takes problems as files or names, and {problem.name} is neither.")

    def _switched_parameters(self) -> list[str]:
        """A switch that ends in a space is an argument apart from its value."""
        arguments = []
        for name, value in self.active_parameters().items():
            switch = self.switches.get(name, f"--{name} ")
            words = switch.split()
            if not words:
                arguments += _text(value).split()  # As in irace, such a value is itself a switch.
            elif switch[-1].isspace():
                arguments += [*words, _text(value)]
            else:
                arguments += [*words[:-1], words[-1] + _text(value)]
        return arguments

    def search(self, meter: Meter, seed: int) -> Returned:
        values: dict[str, Any] = {
            name: [] if v is None else _text(v) for name, v in self.all_parameters().items()
        }
        values |= {"problem": meter.reference, "seed": str(seed), "evaluations": str(meter.budget)}
        arguments = programs.substitute(
            programs.split(self.command, "optimiser.command"),
            values | {"parameters": self._switched_parameters()},
        )
        return foreign.checked_rows(programs.run_program(arguments, self.timeout), None, meter.problem)

    def time_limit(self) -> None:
        """The program is ended by `search` itself, which keeps its error output."""

    def user_files(self) -> list[Path]:
        return self.program().files + super().user_files()

    def version(self) -> str:
        return digest(super().version(), file_digest(self.program().executable))

    def declaring(self, switches: Mapping[str, str]) -> Self:
        return self.checked(self.settings() | {"switches": self.switches | dict(switches)}, "optimiser.")
