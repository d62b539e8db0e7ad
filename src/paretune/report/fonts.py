"""The fonts of every figure. Each character takes the first one that has it."""

import string
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

import matplotlib as mpl
import platformdirs
from fontTools import subset
from matplotlib import font_manager

_COMMON = string.printable + "−…²"
_USUAL, _EXCERPT = "DejaVu Sans", "DejaVu Sans, common characters"
# Matplotlib's own font has no Chinese, Japanese or Korean. These come with Linux, Windows and macOS.
_WIDER = ("Noto Sans CJK JP", "WenQuanYi Zen Hei", "Microsoft YaHei", "Arial Unicode MS")


def _excerpt() -> Path:
    """Embedding from the whole font would take longer than all the rest of a PDF."""
    path = platformdirs.user_cache_path("paretune", ensure_exists=True) / f"font-{mpl.__version__}.ttf"
    if not path.exists():
        options = subset.Options(legacy_kern=True, drop_tables=["FFTM", "GDEF", "GPOS", "GSUB", "MATH"])
        subsetter, draft = subset.Subsetter(options), path.with_suffix(f".{uuid.uuid4().hex}")
        subsetter.populate(text=_COMMON)
        with subset.load_font(Path(mpl.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), options) as font:
            subsetter.subset(font)
            font.save(draft)
        draft.replace(path)
    return path


def fonts_for(text: str) -> list[str]:
    """Each further font is looked up again whenever the text is measured or drawn."""
    return _font_names()[:1] if set(text) <= set(_COMMON) else _font_names()


@cache
def _font_names() -> list[str]:
    fonts = font_manager.fontManager.ttflist
    with suppress(OSError):
        fonts.append(
            font_manager.FontEntry(fname=str(_excerpt()), name=_EXCERPT, weight=400, size="scalable")
        )
    installed = {font.name for font in fonts}
    return [name for name in (_EXCERPT, _USUAL, *_WIDER) if name in installed]
