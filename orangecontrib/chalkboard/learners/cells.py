"""What the cells of a column of words were meant to be: numbers, dates or ranges."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from Orange.data import Variable

#: No number, date or range is longer than this, once its spaces are run together.
LONGEST = 40
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_DRESSED = re.compile(r"([$€£¥]?) ?[-+−]?\d[\d.,' ]*? ?([^\W\d_][^\d]{0,7}|[%°$€£¥]\w?)?")
_DATE = re.compile(
    r"(\d{1,4}([/.-])\d{1,2}\2\d{2,4}|\d{1,2}[ -]\w{3,9}[ -]\d{2,4}|[^\W\d]{3,9} \d{1,2},? \d{4})"
    r"([ T]\d{1,2}:\d\d.*)?"
)
_RANGE = re.compile(r"\d[\d.]*? ?(\.{2,3}|…|-|–|to) ?\d[\d.]*|[<>≤≥]=? ?\d[\d.]*|\d+\+")
_NOTHING = {"n/a", "na", "n.a.", "#n/a", "null", "missing", "-", "--", "–", "—", "#value!"}


def quoted(text: str) -> str:
    """A user's text in quotation marks, cut short if it is long."""
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def key(text: str) -> str:
    """What is the same in two spellings of one value."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def means_nothing(text: str) -> bool:
    """Whether a cell is a way of writing “unknown”."""
    return key(text) in _NOTHING


def _distinct(cells: Iterable[str]) -> list[str]:
    tidy = (" ".join(cell.split())[: LONGEST + 1] for cell in dict.fromkeys(cells))
    return list(dict.fromkeys(filter(None, tidy)))


def _mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> list[str]:
    """The cells that match, if most do."""
    found = [cell for cell in cells if len(cell) <= LONGEST and pattern.fullmatch(cell)]
    return found if len(found) >= max(2, 0.7 * len(cells)) else []


def as_words(
    var: Variable, sample: Sequence[str], every_cell: Callable[[], Sequence[str]]
) -> str | None:
    """Why a column was read as text or as categories, if it was meant as something else."""
    cells = _distinct(sample)
    fate = "text, and is not used" if var.is_string else "categories"
    if dates := _mostly(_DATE, cells):
        return (
            f"{quoted(var.name)} looks like dates, such as {quoted(dates[0])}, but was read as "
            f"{fate}. Write them as 2024-03-31, or make it a time in Edit Domain."
        )
    if var.is_string and (ranges := _mostly(_RANGE, cells)):
        return (
            f"{quoted(var.name)} holds ranges, such as {quoted(ranges[0])}, and was read as "
            f"{fate}. Make it categorical, and a feature, in the File widget."
        )
    if cause := _why_not_numbers(var, cells, every_cell):
        return f"{quoted(var.name)} looks like numbers, but was read as {fate}, because {cause}."
    return None


def _why_not_numbers(
    var: Variable, cells: list[str], every_cell: Callable[[], Sequence[str]]
) -> str | None:
    if not _mostly(_DRESSED, cells):
        return None
    if var.is_string and all(map(_PLAIN.fullmatch, cells)):  # the cause is in some other row
        cells += [cell for cell in _distinct(every_cell()) if not _PLAIN.fullmatch(cell)]
    found = {cell: _DRESSED.fullmatch(cell) for cell in cells}
    numbers = {cell: match.groups() for cell, match in found.items() if match}
    strays = [cell for cell in cells if cell not in numbers]
    if len(set(numbers.values()) - {("", None)}) > 1 or len(strays) > 3:  # codes, such as tickets
        return None
    if strays:
        if var.is_discrete and not means_nothing(strays[0]):
            return None
        return f"it holds {quoted(strays[0])}. Leave a cell empty if it has no number"
    if dressed := next((cell for cell, parts in numbers.items() if any(parts)), None):
        return f"of units, as in {quoted(dressed)}. Keep the units in the header only"
    if marked := next((cell for cell in numbers if "," in cell or "'" in cell), None):
        return f"of commas, as in {quoted(marked)}. Write 1234.5, or use CSV File Import"
    spaced = re.compile(r"[-+]?\d{1,3}( \d{3})+(\.\d+)?")
    if grouped := next(filter(spaced.fullmatch, numbers), None):
        return f"of spaces, as in {quoted(grouped)}. Write 1234.5, or use CSV File Import"
    return None
