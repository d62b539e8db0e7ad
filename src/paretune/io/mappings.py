"""YAML and JSON files."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from paretune.core.errors import InputError
from paretune.io.text import read_text

_MAX_BYTES = 2**28
_ONLY_TEXT = re.compile(r"[-+]?0[\d_]+|.*:.*|\d{4}-\d+-\d+|=")  # not octal, base 60 or a date, as in YAML 1.1


class _Loader(yaml.SafeLoader):
    """A word such as `on` or `no` is text in a file that lists it as a choice, and else true or false."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._listed: set[str] = set()

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        is_text = kind is yaml.ScalarNode and _ONLY_TEXT.fullmatch(value)
        return self.DEFAULT_SCALAR_TAG if is_text else super().resolve(kind, value, implicit)

    def compose_sequence_node(self, anchor: Any) -> Any:
        node = super().compose_sequence_node(anchor)
        words = {item.value for item in node.value if item.tag.endswith(":bool")}
        self._listed |= {word for word in words if word.lower() not in ("true", "false")}
        return node

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        is_choice = node.tag.endswith(":bool") and node.value in self._listed
        return node.value if is_choice else super().construct_object(node, deep)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"'{key.value}' is given twice", problem_mark=key.start_mark
                )
            seen.add(key.value)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    pass


for _side in (_Loader, _Dumper):  # As in YAML 1.2 and on the command line, 1e-3 is a number.
    _exponent = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$")
    _side.add_implicit_resolver("tag:yaml.org,2002:float", _exponent, list("-+.0123456789"))


def read_mapping(path: Path, *, yaml_1_1: bool = False) -> dict[str, Any]:
    """A YAML or JSON file that holds keys and values. In `yaml_1_1`, 1e-3 is text."""
    text, is_json = read_text(path, _MAX_BYTES), path.suffix.lower() == ".json"
    try:
        content = json.loads(text) if is_json else yaml.load(text, yaml.SafeLoader if yaml_1_1 else _Loader)
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise InputError(f"{path} is not valid {'JSON' if is_json else 'YAML'}: {cause}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold lines of the form 'key: value'.")
    return content


def write_yaml(content: object, path: Path) -> None:
    text = yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
    path.write_text(text, "utf-8", newline="\n")


def write_json(content: object, path: Path, indent: int | None = 2) -> None:
    path.write_text(json.dumps(content, indent=indent, ensure_ascii=False) + "\n", "utf-8", newline="\n")
