"""Choosing, from modeldata's 5,000 food reviews, those that suit a classroom."""

import csv
import re
from collections.abc import Iterator

LONGEST = 165
_UNSUITABLE = re.compile(
    r"""
      [<>&@"\\] | https?: | www | \.com | \d{4} | [^ -~]  # markup, addresses and long numbers
    | \b(?:my|our|his|her|me)\ +(?:\w+[ -]+){0,3}  # the writer's family
      (?:wife|hus|hub|son|dau|mom|mother|dad|father|sis|bro|grand|kid|child|baby|toddler|boy|girl
        |niece|nephew|fianc|aunt|uncle|cousin)
    | \b(?:husband|son|sister|mom|mon's|bf|ak)\b
    | \b(?:doctor|diagnos|diabet|celiac|cancer|surgery|pregnan|allerg|disease|medic)  # health
    | \b(?:dr|reflux|cpap|cf|patients|laxative|sinuses|prostate|headache)\b
    | \b(?:sex|crap|shit|damn|suck|piss|fuck)  # coarse words
    | \b(?:ass|hell|butt|crack|fetish|puked|wth|stupid)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)


def suitable(path: str) -> Iterator[tuple[str, str]]:
    """From training_data and testing_data, saved as one CSV file. No review comes twice."""
    seen = set()
    with open(path, encoding="utf-8", newline="") as file:
        for record in csv.DictReader(file):
            text = " ".join(record["review"].split())
            if len(text) <= LONGEST and not _UNSUITABLE.search(text) and text not in seen:
                seen.add(text)
                yield text, record["score"]
