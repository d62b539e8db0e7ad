"""The changes between the default and a winner, and the configurations that lie between the two."""

from collections.abc import Callable, Mapping
from typing import Any

from paretune.tuning.spaces.space import Configuration, Space

Move = tuple[str, ...]  # a change, and then those without which it is not allowed
Made = frozenset[str]  # the changes made so far


class Changes:
    """A change gives one parameter the winner's value.

    A parameter that a change switches on starts at its `usual` value, and the winner's value is a further
    change. That tells a good choice from a well tuned one. If it has no usual value, it takes the winner's at
    once, since a midpoint would only add a setting that nobody chose.

    Args:
        usual: The values that parameters have unless they are tuned, where those are known.
        accepts: Whether the optimiser can run a configuration.
    """

    def __init__(
        self,
        space: Space,
        default: Configuration,
        winner: Configuration,
        usual: Mapping[str, Any],
        accepts: Callable[[Configuration], bool] = lambda _: True,
    ) -> None:
        self.space, self.default, self.winner, self._accepts = space, default, winner, accepts
        usual = {p.name: p.level_like(usual.get(p.name)) for p in space.parameters}
        self._usual = {name: usual[name] if value is None else value for name, value in default.items()}
        self._start = {name: winner[name] if value is None else value for name, value in self._usual.items()}
        self.names = [name for name in space.names if winner[name] not in (None, self._start[name])]
        self._tolerated = self._broken_bounds(default) | self._broken_bounds(winner)

    def after(self, made: Made) -> Configuration:
        return self.space.with_values(self._start | {name: self.winner[name] for name in made})

    def along_with(self, move: Move, made: Made) -> Configuration:
        """The other parameters to which a move gives values that are not their usual ones."""
        before, now = self.after(made), self.after(made.union(move))
        return {
            name: value
            for name, value in now.items()
            if name in move[1:] or (name != move[0] and value not in (None, before[name], self._usual[name]))
        }

    def _broken_bounds(self, configuration: Configuration) -> set[tuple[str, int]]:
        """Only those that depend on other parameters, as a default may lie outside a fixed range."""
        broken = set()
        for parameter in self.space.parameters:
            value = configuration[parameter.name]
            if parameter.range and value is not None and not parameter.fixed_bounds():
                low, high = parameter.bounds(configuration)
                broken |= {
                    (parameter.name, side) for side, out in enumerate((value < low, value > high)) if out
                }
        return broken

    def allows(self, made: Made) -> bool:
        configuration = self.after(made)
        return (
            self.space.allows(configuration)
            and self._broken_bounds(configuration) <= self._tolerated
            and self._accepts(configuration)
        )

    def _companions(self, name: str, made: Made) -> list[str]:
        """Further changes that make this one allowed, of which none can be spared."""
        if self.allows(made | {name}):
            return []
        kept = [other for other in self.names if other != name and other not in made]
        while True:  # All of them together give the winner, which is allowed.
            before = len(kept)
            for other in list(kept):
                if self.allows(made.union([name], kept) - {other}):
                    kept.remove(other)
            if len(kept) == before:
                return kept

    def moves(self, made: Made) -> list[Move]:
        """What can be changed next. An inactive parameter waits for its parent."""
        now = self.after(made)
        moves: dict[Made, Move] = {}
        for name in self.names:
            if name not in made and now[name] is not None:
                move = (name, *self._companions(name, made))
                moves.setdefault(frozenset(move), move)
        return list(moves.values())
