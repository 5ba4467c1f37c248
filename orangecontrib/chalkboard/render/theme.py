"""The colours and shapes that roles stand for, on a light or a dark ground."""

from dataclasses import dataclass
from functools import lru_cache

from ..working.inline import Role, Swatch
from ..working.steps import Colour

#: Classes differ by shape as well as by colour.
SHAPES = "●▲■◆▼►◄"
_GLYPHS = {
    "line": "━",
    "dash": "╍╍",
    "bar": "█",
    "cross": "✕",
    "star": "★",
    "ring": "◯",
    "box": "□",
    "hollow": "○",
    "stripes": "▥",
}

_LIGHT = {
    "paper": "#ffffff",
    "ink": "#1b1f23",
    "muted": "#59636e",
    "faint": "#98a2ad",
    "rule": "#c5ccd3",
    "tint": "#f1f3f5",
    "lit": "#fff0b3",
    "accent": "#6f2dbd",
    "link": "#0a58ca",
    "good": "#15722f",
    "bad": "#b3261e",
    "unseen": "#007a85",
    "note": "#e8f1fb",
    "warning": "#fdeadb",
    "result": "#e3f5e5",
    "quote": "#f6f7f8",
}
_DARK = {
    "paper": "#1e2226",
    "ink": "#f0f3f6",
    "muted": "#aeb7c0",
    "faint": "#78828d",
    "rule": "#565f69",
    "tint": "#2c3238",
    "lit": "#574a12",
    "accent": "#d2a8ff",
    "link": "#8cc2ff",
    "good": "#6fdd8b",
    "bad": "#ff9a91",
    "unseen": "#4fd8d8",
    "note": "#20344a",
    "warning": "#4d3018",
    "result": "#1d4028",
    "quote": "#282d33",
}


@dataclass(frozen=True)
class Theme:
    """The colours of the roles and the classes, light or dark, and the zoom."""

    dark: bool = False
    classes: tuple[Colour, ...] = ()
    zoom: float = 1.0

    def colour(self, role: Role | str) -> str:
        """The colour to fill with."""
        if isinstance(role, str):
            return (_DARK if self.dark else _LIGHT)[role]
        return _hex(self.classes[role]) if role < len(self.classes) else self.colour("muted")

    def stroke(self, role: Role | str) -> str:
        """The colour for lines and text: a class's own, shaded until it stands out."""
        if isinstance(role, str) or role >= len(self.classes):
            return self.colour(role)
        return _legible(self.classes[role], self.dark)

    def tint(self, role: Role, strength: float) -> str:
        """Pale enough for ink to be read on it."""
        return self.mixed(role, 0.12 + strength * (0.33 if self.dark else 0.48))

    def mixed(self, role: Role, share: float) -> str:
        """So much of its colour, and the rest paper."""
        own, paper = (bytes.fromhex(self.colour(name)[1:]) for name in (role, "paper"))
        r, g, b = (round(a * share + b * (1 - share)) for a, b in zip(own, paper, strict=True))
        return _hex((r, g, b))

    def px(self, size: float) -> int:
        return max(1, round(size * self.zoom))


def shape(role: Role) -> str:
    """A class's marker, as a character."""
    return SHAPES[0 if isinstance(role, str) else role % len(SHAPES)]


def glyph_of(swatch: Swatch) -> str:
    """The character that stands for a swatch in text."""
    return _GLYPHS.get(swatch.glyph) or shape(swatch.role)


def luminance(colour: Colour) -> float:
    """Relative luminance, as contrast ratios are defined from."""
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _unit(colour)]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@lru_cache(maxsize=256)
def _legible(colour: Colour, dark: bool) -> str:
    """Mixed with white or black until its contrast with the paper is 3 to 1."""
    towards = 255 if dark else 0
    while luminance(colour) < 0.16 if dark else luminance(colour) > 0.29:
        r, g, b = (round(c + (towards - c) * 0.08) for c in colour)
        colour = r, g, b
    return _hex(colour)


def _unit(colour: Colour) -> list[float]:
    return [c / 255 for c in colour]


def _hex(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)
