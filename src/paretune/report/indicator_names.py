"""What papers call the indicators."""

import re

from paretune.core.digests import digest
from paretune.indicators.indicator import Indicator

# Each one's name, and the work that defines it.
_PUBLISHED = {
    "hypervolume": ("hypervolume", "zitzler1999"),
    "igd_plus": ("IGD+", "ishibuchi2015"),
    "igd": ("IGD", "coello2004"),
    "gd": ("GD", "vanveldhuizen1999"),
    "r2": ("R2", "hansen1998"),
    "spread": ("maximum spread", "goh2007"),
    "epsilon": ("additive epsilon", "zitzler2003"),
}


def title_of(indicator: Indicator) -> str:
    return _PUBLISHED[indicator.kind][0] if indicator.kind in _PUBLISHED else indicator.name


def sources_of(indicator: Indicator) -> tuple[str, ...]:
    return _PUBLISHED.get(indicator.kind, ())[1:]


def direction_of(indicator: Indicator) -> str:
    return f"{'more' if indicator.maximise else 'less'} is better"


def stem_of(indicator: Indicator) -> str:
    """Its part in the names of files. A digest keeps users' names apart where signs or case are lost."""
    plain = re.sub(r"[^a-z0-9_]", "", indicator.name.lower())[:40]
    return plain if plain == indicator.name else f"{plain}_{digest(indicator.name)[:6]}"
