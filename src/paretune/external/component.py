"""The parts that a config chooses by name, whether they are ours, a user's own or a plug-in's."""

import importlib
import inspect
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

from paretune.core.digests import digest
from paretune.core.errors import InputError, unknown
from paretune.core.settings import Settings
from paretune.external import user_code
from paretune.installation.package import choices
from paretune.installation.source import source_digest

_plug_in_names: dict[type, str] = {}


@cache
def plug_ins(group: str) -> dict[str, Any]:
    """The entry points of `paretune.<group>s`, by name."""
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=f"paretune.{group}s")}


class Component(Settings):
    """One choice of a config group. Its fields are its keys, with their defaults and descriptions.

    A built-in one is the only such class in its module of `package`, and that module's name is its `kind`.
    """

    group: ClassVar[str]
    package: ClassVar[str]

    @classmethod
    def is_built_in(cls) -> bool:
        return cls.__module__.startswith("paretune.")

    @property
    def kind(self) -> str:
        """The name of its class in a config."""
        cls = type(self)
        own = cls.__module__.rpartition(".")[2] if cls.is_built_in() else user_code.import_name(cls)
        return _plug_in_names.get(cls, own)

    def label(self) -> str:
        """Its name in tables."""
        return type(self).__name__ if ":" in self.kind else self.kind

    def settings(self) -> dict[str, Any]:
        """Its kind and its keys, from which `create` makes it again."""
        is_named = self.is_built_in() or user_code.is_importable(type(self))
        return {"kind": self.kind if is_named else type(self)} | dict(self)

    def _user_class(self) -> Any:
        """What stands for the code of a user's subclass."""
        cls = type(self)
        return user_code.import_name(cls) if user_code.is_importable(cls) else cls

    def user_files(self) -> list[Path]:
        """The user's files that it is made of."""
        return [] if self.is_built_in() else user_code.source_files(self._user_class())

    def version(self) -> str:
        """A digest of the code and files that decide what it does. It is the same for any of its settings."""
        ours = [
            source_digest(cls.__module__)
            for cls in type(self).__mro__
            if cls.__module__.startswith("paretune.")
        ]
        return digest(ours, self.is_built_in() or user_code.identity(self._user_class()))

    @classmethod
    def built_in(cls, kind: str) -> type[Self] | None:
        """The class in a module of `package`, if it has one."""
        module = importlib.import_module(f"{cls.package}.{kind}")
        own = (
            member
            for member in vars(module).values()
            if inspect.isclass(member) and member.__module__ == module.__name__
        )
        return next((member for member in own if issubclass(member, cls) and member is not cls), None)

    @classmethod
    def _class_named(cls, kind: Any) -> type[Self]:
        if kind in choices(cls.group):
            found = cls.built_in(kind)
        elif not isinstance(kind, str) or ":" in kind:
            found = user_code.load(kind)
        elif kind in plug_ins(cls.group):
            try:
                _plug_in_names[found := plug_ins(cls.group)[kind].load()] = kind
            except Exception as error:
                raise InputError(
                    f"The plug-in of the {cls.group} '{kind}' cannot be loaded: {error!r}"
                ) from error
        else:
            raise unknown(cls.group, kind, [*choices(cls.group), *plug_ins(cls.group)])
        if not (inspect.isclass(found) and issubclass(found, cls)):
            raise InputError(f"The {cls.group} {kind!r} must be a subclass of paretune.{cls.__name__}.")
        if inspect.isabstract(found):
            raise InputError(
                f"The {cls.group} {found.__name__} must define "
                f"{', '.join(sorted(found.__abstractmethods__))}."
            )
        return found

    @classmethod
    def covers(cls, given: Any) -> bool:
        """Whether this is one of these, or a subclass, as itself or as `module:Class`."""
        found = user_code.load(given) if isinstance(given, str) and ":" in given else given
        return isinstance(found, cls) or (inspect.isclass(found) and issubclass(found, cls))

    @classmethod
    def create(cls, choice: Any) -> Self:
        """Make one from what a user writes.

        Args:
            choice: A name, `module:Class`, a subclass, an object, or a mapping of such a `kind` and keys.
        """
        changes = dict(choice) if isinstance(choice, Mapping) else {"kind": choice}
        if "kind" not in changes:
            raise InputError(f"{cls.group} needs a 'kind', one of: {', '.join(choices(cls.group))}.")
        kind = changes.pop("kind")
        kind = user_code.load(kind) if isinstance(kind, str) and ":" in kind else kind
        if isinstance(kind, cls):
            return kind.checked(dict(kind) | changes, f"{cls.group}.") if changes else kind
        return cls._class_named(kind).checked(changes, f"{cls.group}.")
