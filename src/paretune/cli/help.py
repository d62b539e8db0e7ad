"""--help, straight from the comments in conf/. It imports nothing slow."""

import re

from paretune.installation.package import COMMANDS, CONF, choices


def _lines(config: str) -> list[str]:
    return (CONF / f"{config.replace('-', '_')}.yaml").read_text(encoding="utf-8").splitlines()


def _purpose(config: str) -> str:
    return _lines(config)[0].removeprefix("# ")


def overview() -> str:
    commands = "\n".join(f"  {command:<10} {_purpose(command)}" for command in COMMANDS)
    return (
        "usage: paretune <command> [key=value ...] [--multirun]\n\n"
        f"{commands}\n\n`paretune <command> --help` lists a command's keys."
    )


def _member_lines(group: str, choice: str) -> list[str]:
    """The keys of a group's member, and of the kind that it is a preset of."""
    own = {line.partition(":")[0]: line for line in _lines(f"{group}/{choice}")[1:]}
    kind = own.get("kind", choice).removeprefix("kind: ")
    keys = {line.partition(":")[0]: line for line in _lines(f"{group}/{kind}")[1:]} | own
    return (
        _lines(f"{group}/{choice}")[1:]
        if group == "space"
        else [line for key, line in keys.items() if key != "kind"]
    )


def _entries(command: str, chosen: dict[str, str]) -> list[str]:
    """The lines of each key. A group comes with the keys of its chosen member."""
    groups: dict[str, list[str]] = {}
    lines = []
    for line in _lines(command)[1:]:
        if match := re.fullmatch(r"  - (?:optional )?(\w+): (\S+) # (.*)", line):
            group, names = match[1], choices(match[1])
            choice = chosen.get(group, match[2].replace("${optimiser}", "the optimiser's"))
            groups[group] = [f"{group}: {choice} # {', '.join(names)}; {match[3]}"]
            if choice in names and group != "experiment":
                groups[group] += [f"  {member}" for member in _member_lines(group, choice)]
        elif line.startswith("seed:"):  # The keys of every job come last.
            lines += [*(own for group in ("optimiser", "tuner") for own in groups.pop(group, [])), line]
        elif line.startswith(("indicators:", "surrogates:")):
            lines.append(line.replace(" # ", f" # {', '.join(choices(line.partition('s:')[0]))}; "))
        elif line.startswith("space:"):
            lines += groups.pop("space")
        elif line not in ("defaults:", "  - _self_", "optimiser: {}", ""):
            lines.append(line)
    return lines + [line for own in groups.values() for line in own]


def command_help(command: str, arguments: list[str]) -> str:
    chosen = dict(argument.partition("=")[::2] for argument in arguments)
    parts = [line.partition(" # ") for line in _entries(command, chosen)]
    keys = "\n".join(f"  {setting:<30} {comment}".rstrip() for setting, _, comment in parts)
    return (
        f"{_purpose(command)}\n\nusage: paretune {command} [key=value ...] [--multirun] [--cfg job]\n\n"
        f"Keys and their defaults. Join nested keys with a dot.\n\n{keys}"
    )
