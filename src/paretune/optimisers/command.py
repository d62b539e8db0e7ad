"""A user's program as the optimiser."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from paretune.core.arrays import Floats
from paretune.core.digests import digest, file_digest
from paretune.core.errors import InputError
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.core.settings import key
from paretune.external import programs
from paretune.io.printed_fronts import printed_fronts
from paretune.optimisers import external
from paretune.optimisers.loop import Loop


class Command(external.External):
    """Your program, which prints one objective vector per line. Any other key is one of its parameters."""

    reads_instances: ClassVar[bool] = True
    takes_only_instances: ClassVar[bool] = True

    command: Annotated[
        str,
        key("such as 'python solver.py {problem} {seed} {parameters}'; also {evaluations}, {checkpoints}"),
    ]
    switches: Annotated[dict[str, str], key('by parameter, where it is not "--name "')] = {}

    def program(self) -> programs.Program:
        return programs.Program.of(self.command, "optimiser.command")

    def check(self, problem: Problem, evaluations: int) -> None:
        used, parameters = programs.placeholders(self.program().arguments), self.all_parameters()
        super().check(problem, evaluations)
        if strange := used - {"problem", "seed", "evaluations", "checkpoints", "parameters", *parameters}:
            raise InputError(
                f"optimiser.command has {{{min(strange)}}}. It may have {{problem}}, {{seed}}, "
                "{evaluations}, {checkpoints}, {parameters}, and any parameter's name in braces."
            )
        if "seed" not in used:
            raise InputError("optimiser.command needs {seed}, or its runs could not be repeated.")
        if "parameters" not in used and (unused := parameters.keys() - used):
            raise InputError(
                f"optimiser.command needs {{parameters}}, or '{min(unused)}' would not reach the program."
            )
        if problem.reference is None:
            raise InputError(f"A program takes problems as files or names, and {problem.name} is neither.")

    def shows_progress(self, problem: Problem) -> bool:
        return "checkpoints" in programs.placeholders(self.program().arguments) - self.all_parameters().keys()

    def _switched_parameters(self) -> list[str]:
        """A switch that ends in a space is an argument apart from its value."""
        arguments = []
        for name, value in self.active_parameters().items():
            switch = self.switches.get(name, f"--{name} ")
            words = switch.split()
            if not words:
                arguments += programs.as_argument(
                    value
                ).split()  # As in irace, such a value is itself a switch.
            elif switch[-1].isspace():
                arguments += [*words, programs.as_argument(value)]
            else:
                arguments += [*words[:-1], words[-1] + programs.as_argument(value)]
        return arguments

    def drive(self, loop: Loop, seed: int) -> Front:
        values: dict[str, Any] = {"checkpoints": ",".join(map(str, [*loop.checkpoints, loop.budget]))}
        values |= {
            name: [] if v is None else programs.as_argument(v) for name, v in self.all_parameters().items()
        }
        values |= {"problem": loop.problem.reference, "seed": str(seed), "evaluations": str(loop.budget)}
        arguments = programs.substitute(
            programs.split(self.command, "optimiser.command"),
            values | {"parameters": self._switched_parameters()},
        )
        earlier: dict[int, Floats] = {}

        def read(text: str) -> Floats:
            last, found = printed_fronts(text)
            earlier.update(found)
            return last

        printed = programs.run_program(arguments, self.timeout, read)
        front = loop.front(*external.checked_rows(printed, None, loop.problem))
        for stop in loop.stops if earlier else ():
            latest = max((count for count in earlier if count <= stop), default=None)
            points = printed[:0] if latest is None else earlier[latest]
            loop.noted[stop] = Front.of(loop.problem.as_shown(points)).objectives
        return front

    def time_limit(self) -> None:
        """The program is ended by `drive` itself, which keeps its error output."""

    def user_files(self) -> list[Path]:
        return self.program().files + super().user_files()

    def version(self) -> str:
        return digest(super().version(), file_digest(self.program().executable))

    def declaring(self, switches: Mapping[str, str]) -> Self:
        return self.checked(dict(self) | {"switches": self.switches | dict(switches)}, "optimiser.")
