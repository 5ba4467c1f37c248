"""Writes the bundled tables: python -m orangecontrib.chalkboard.datasets.build"""

from collections.abc import Iterable, Sequence

from . import FOLDER

NUMERIC = "continuous"

GOLF = """
Rainy Hot High False No
Rainy Hot High True No
Overcast Hot High False Yes
Sunny Mild High False Yes
Sunny Cool Normal False Yes
Sunny Cool Normal True No
Overcast Cool Normal True Yes
Rainy Mild High False No
Rainy Cool Normal False Yes
Sunny Mild Normal False Yes
Rainy Mild Normal True Yes
Overcast Mild High True Yes
Overcast Hot Normal False Yes
Sunny Mild High True No
"""

DREW = """
Drew No Blue Short Male
Claudia Yes Brown Long Female
Drew No Blue Long Female
Drew No Blue Long Female
Alberto Yes Brown Short Male
Karin No Blue Long Female
Nina Yes Brown Short Female
Sergio Yes Blue Long Male
"""

#: Insects per antenna length, from 1 to 10. The counts at 3, 5 and 7 are the lecture's.
INSECTS = {
    "Grasshopper": (3, 7, 10, 9, 6, 4, 3, 1, 0, 0),
    "Katydid": (0, 1, 2, 4, 6, 8, 9, 7, 4, 2),
}


def tab(columns: dict[str, str], rows: Iterable[Sequence[object]]) -> str:
    """Orange's tab format: names, types or lists of values, roles. The last column is the class."""
    roles = [""] * (len(columns) - 1) + ["class"]
    lines = [list(columns), list(columns.values()), roles, *rows]
    return "".join("\t".join(map(str, line)) + "\n" for line in lines)


def _rows(text: str) -> list[list[str]]:
    return [line.split() for line in text.strip().splitlines()]


def golf() -> str:
    columns = {
        "Outlook": "Sunny Overcast Rainy",
        "Temperature": "Hot Mild Cool",
        "Humidity": "High Normal",
        "Windy": "False True",
        "Play": "No Yes",
    }
    return tab(columns, _rows(GOLF))


def drew() -> str:
    columns = {
        "Name": "Alberto Claudia Drew Karin Nina Sergio",
        "Over 170 cm": "No Yes",
        "Eye": "Blue Brown",
        "Hair": "Long Short",
        "Sex": "Female Male",
    }
    return tab(columns, _rows(DREW))


def insects() -> str:
    rows = [
        (length, species)
        for length in range(1, 11)
        for species, counts in INSECTS.items()
        for _ in range(counts[length - 1])
    ]
    return tab({"Antenna length": NUMERIC, "Species": " ".join(INSECTS)}, rows)


TABLES = {"golf": golf, "drew": drew, "insects": insects}

if __name__ == "__main__":
    for name, build in TABLES.items():
        (FOLDER / f"{name}.tab").write_text(build(), encoding="utf-8", newline="\n")
