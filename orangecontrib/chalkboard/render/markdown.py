"""A handout as Markdown, with tables as on GitHub, and its pictures inside it."""

import re

from ..working.blocks import OPERATORS, RELATIONS, Block, Formula, Grid
from ..working.chart import Chart
from ..working.handout import Handout
from ..working.inline import (
    HiddenBlank,
    Inline,
    Link,
    Name,
    Number,
    Styled,
    Swatch,
    Tint,
    in_a_line,
    plain,
)
from .svg import data_address
from .theme import Theme, glyph_of

_TAGS = {"sub": "sub", "sup": "sup", "struck": "s", "strong": "b"}
#: What Markdown, or a viewer's mathematics, emoji or links, could take for an instruction.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|&$~#!:@^=]|(?<=www)\.")
_STARTS_A_LIST = re.compile(r"^(\d*)([-+.)])(?= )")


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def inline(content: Inline) -> str:
    """A sentence or a formula on one line."""
    return "".join(map(_piece, in_a_line(content)))


def _piece(piece: Inline) -> str:
    match piece:
        case str() if piece in RELATIONS + OPERATORS:
            return f" {piece} "
        case str():
            return re.sub(r"[\\`*_\[\]<|&$~]", r"\\\g<0>", piece).replace("\n", " ")
        case Name():
            return _escaped(plain(piece))
        case Number():
            return plain(piece)
        case Styled(style, content):
            text = inline(content)
            if style == "strong" and re.fullmatch(r"\w(.*\w)?", text):  # elsewhere stars are unsure
                return f"**{text}**"
            return f"<{_TAGS[style]}>{text}</{_TAGS[style]}>"
        case Swatch():
            return f"{glyph_of(piece)}\u00a0"
        case Link(content, _, button):
            return "" if button else inline(content)
        case Tint(_, content):
            return inline(content)
        case HiddenBlank(_, label):
            return (f"({label})" if label else "") + r"\_" * 8
    raise TypeError(f"Cannot render {piece!r}")


def _paragraph(content: Inline) -> str:
    return _STARTS_A_LIST.sub(r"\1\\\2", re.sub(" +", " ", inline(content)).strip())


def _block(block: Block, theme: Theme) -> str:
    if isinstance(block, Formula):
        return _paragraph(block.parts)
    if isinstance(block, Grid):
        lines = [[*map(inline, cells)] for cells in (block.header, *block.rows)]
        lines.insert(1, ["---"] * len(block.header))
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    if isinstance(block, Chart):
        return f"{_paragraph(block.caption)}\n\n![The picture]({data_address(block, theme)})"
    if block.tone == "heading":
        return _paragraph(Styled("strong", block.content))
    text = _paragraph(block.content)
    return text if block.tone in ("plain", "footnote") or not text else f"> {text}"


def markdown(handout: Handout) -> str:
    """The whole text."""
    parts = [f"# {_escaped(handout.heading)}"] * bool(handout.heading)
    for section in handout.sections:
        parts.append(f"{'#' * section.level} {inline(section.title)}")
        parts += (_block(block, Theme(classes=section.colours)) for block in section.blocks)
    return "\n\n".join(filter(None, parts)) + "\n"
