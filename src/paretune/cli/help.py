"""--help, straight from the comments in conf/. It imports nothing slow."""

import re

from paretune.base.package import COMMANDS, CONF, choices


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


def _entries(config: str, chosen: dict[str, str]) -> dict[str, list[str]]:
    """The lines of each key, with those of included configs and of the chosen member of each group."""
    own: dict[str, list[str]] = {}
    included: dict[str, list[str]] = {}
    block: list[str] = []
    for line in _lines(config)[1:]:
        if match := re.fullmatch(r"  - (?:optional )?(\w+): (\S+)(?: # (.*))?", line):
            group, choice = (
                match[1],
                chosen.get(match[1], match[2].replace("${optimiser}", "the optimiser's")),
            )
            names = choices(group)
            own[group] = [f"{group}: {choice} # {', '.join(filter(None, [*names, match[3]]))}"]
            if choice in names and group != "experiment":
                own[group] += [f"  {line}" for line in _member_lines(group, choice)]
        elif match := re.fullmatch(r"  - ([a-z]\w*)", line):
            for key, lines in _entries(match[1], chosen).items():
                (own if key in own else included).setdefault(key, []).extend(lines[key in own :])
        elif line.startswith("#"):
            block = [*block, line] if block and block[-1].startswith("#") else [line]
        elif match := re.match(r"(?!defaults:)(\w+):", line):
            block = own[match[1]] = [*(block if block and block[-1].startswith("#") else ()), line]
        elif line.startswith("  ") and not line.startswith("  - _self_"):
            block.append(line)
    return own | {key: lines for key, lines in included.items() if key not in own}


def command_help(command: str, arguments: list[str]) -> str:
    chosen = dict(argument.partition("=")[::2] for argument in arguments)
    parts = [line.partition(" # ") for lines in _entries(command, chosen).values() for line in lines]
    keys = "\n".join(f"  {setting:<30} {comment}".rstrip() for setting, _, comment in parts)
    return (
        f"{_purpose(command)}\n\nusage: paretune {command} [key=value ...] [--multirun] [--cfg job]\n\n"
        f"Keys and their defaults. Join nested keys with a dot.\n\n{keys}"
    )
