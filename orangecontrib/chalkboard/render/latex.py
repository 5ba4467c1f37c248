"""A handout as one LaTeX file, with its pictures in TikZ."""

from ..working.blocks import OPERATORS, RELATIONS, Block, Formula, Grid
from ..working.chart import Chart
from ..working.handout import Handout, Section, runs_of
from ..working.inline import (
    Fraction,
    HiddenBlank,
    Inline,
    Link,
    Name,
    Number,
    Styled,
    Swatch,
    Tint,
    flatten,
    in_a_line,
    plain,
)
from .tex_text import Escaper
from .theme import Theme, glyph_of
from .tikz import tikz
from .widths import TextMeasure

_STYLES = {"strong": "textbf", "sub": "textsubscript", "sup": "textsuperscript", "struck": "struck"}
_PREAMBLE = r"""\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,amssymb,graphicx,tikz}
\renewcommand{\familydefault}{\sfdefault}
\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}\setlength{\fboxsep}{2pt}
\raggedright\raggedbottom
\newsavebox{\held}
\newcommand{\struck}[1]{\sbox{\held}{#1}\rlap{\rule[.5ex]{\wd\held}{.4pt}}\usebox{\held}}
\newcommand{\gap}[1]{\fbox{\makebox[4.5em][l]{\strut\scriptsize #1}}}
% Shrinks what is wider than the page.
\newcommand{\fit}[1]{\sbox{\held}{#1}%
  \ifdim\wd\held>\linewidth\resizebox{\linewidth}{!}{\usebox{\held}}\else\usebox{\held}\fi}
\newcommand{\aside}[1]{%
  \fbox{\parbox{\dimexpr\linewidth-5pt\relax}{\raggedright\strut #1\strut}}}
\newcommand{\pictured}[2]{\parbox[t]{.49\linewidth}{\raggedright\footnotesize #1\par #2}}
\renewcommand{\arraystretch}{1.15}
% Keeps an idea on one page, if it fits on one.
\newbox\whole
\newenvironment{idea}{\par\setbox\whole\vbox\bgroup}{\par\egroup
  \ifdim\dimexpr\ht\whole+\dp\whole\relax>.97\textheight\unvbox\whole\else\box\whole\fi\bigskip}"""


class _Writer:
    def __init__(self) -> None:
        self.text, self.theme = Escaper(), Theme()

    def inline(self, content: Inline, stacked: bool = False) -> str:
        return "".join(map(self._piece, flatten(content) if stacked else in_a_line(content)))

    def _piece(self, piece: Inline) -> str:
        match piece:
            case str():
                return (
                    f" {self.text(piece)} " if piece in RELATIONS + OPERATORS else self.text(piece)
                )
            case Name() | Number():
                return self.text(plain(piece))
            case Fraction(top, bottom):
                above, below = self.inline(top), self.inline(bottom)
                return rf"\,$\dfrac{{\text{{{above}}}}}{{\text{{{below}}}}}$\,"
            case Styled(style, content):
                return rf"\{_STYLES[style]}{{{self.inline(content)}}}"
            case Swatch(role):
                colour = self.theme.stroke(role)[1:].upper()
                return rf"\textcolor[HTML]{{{colour}}}{{{self.text(glyph_of(piece))}}}~"
            case Link(content, _, button):
                return "" if button else self.inline(content)
            case Tint(role, content, strength):
                colour = self.theme.tint(role, strength)[1:].upper()
                return rf"\colorbox[HTML]{{{colour}}}{{{self.inline(content)}}}"
            case HiddenBlank(_, label):
                return rf"\gap{{{label}}}"
        raise TypeError(f"Cannot render {piece!r}")

    def _block(self, block: Block) -> str:
        if isinstance(block, Formula):
            lines = (
                self.inline(tuple(line), stacked=True) for line in TextMeasure(48).lines(block)
            )
            return "\n\n".join(
                rf"\fit{{\hspace{{{2.5 if i else 1}em}}{line}}}" for i, line in enumerate(lines)
            )
        if isinstance(block, Grid):
            return "\n\n".join(map(self._grid, TextMeasure(48).parts(block, 0.7)))
        if isinstance(block, Chart):
            picture = tikz(block, self.theme, self.text)
            return f"\\pictured{{{self.inline(block.caption)}}}{{{picture}}}"
        text = self.inline(block.content)
        if block.tone in ("plain", "footnote") or not text:
            return text
        if block.tone == "heading":
            return rf"\textbf{{{text}}}"
        return rf"\aside{{{text}}}"

    def _grid(self, grid: Grid) -> str:
        rows = [" & ".join(map(self.inline, cells)) + r" \\" for cells in grid.rows]
        if grid.totals and rows:
            rows[-1] = rf"\hline {rows[-1]}"
        header = " & ".join(rf"\textbf{{{self.inline(cell)}}}" for cell in grid.header)
        body = "\n".join([rf"{header} \\ \hline", *rows])
        columns = "l" + "c" * (len(grid.header) - 1)
        return f"\\fit{{\\begin{{tabular}}[t]{{{columns}}}\n{body}\n\\end{{tabular}}}}"

    def section(self, section: Section) -> str:
        self.theme = Theme(classes=section.colours)
        size = ("Large", "large", "normalsize")[section.level - 1]
        parts = [
            rf"{{\{size}\bfseries {self.inline(section.title)}\par}}\nobreak",
            *(
                "\\hskip .01\\linewidth\n".join(map(self._block, run))
                for run in runs_of(section.blocks)
            ),
        ]
        body = "\n\n".join(filter(None, parts))
        return "\\clearpage\n" * (section.level == 1) + f"\\begin{{idea}}\n{body}\n\\end{{idea}}"


def latex(handout: Handout) -> str:
    """The whole source, with its preamble."""
    writer = _Writer()
    parts = [rf"{{\LARGE\bfseries {writer.text(handout.heading)}\par}}\bigskip"] * bool(
        handout.heading
    )
    parts += map(writer.section, handout.sections)
    engine = "xelatex" if writer.text.scripts else "pdflatex"
    head = f"% !TeX program = {engine}\n\\documentclass[a4paper,11pt]{{article}}"
    body = "\n\n".join(parts)
    lines = head, writer.text.preamble(), _PREAMBLE, r"\begin{document}", body, r"\end{document}"
    return "\n".join(lines) + "\n"
