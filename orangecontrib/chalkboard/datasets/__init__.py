"""The bundled tables. doc/data.md says where each comes from, and build.py writes them."""

from pathlib import Path

from Orange.data import Table

FOLDER = Path(__file__).parent
#: The name under which the File widget knows `FOLDER`, wherever it is installed.
PREFIX = "chalkboard-datasets"


def load_dataset(name: str) -> Table:
    """A bundled table, such as "golf"."""
    names = sorted(path.stem for path in FOLDER.glob("*.tab"))
    if name not in names:
        raise ValueError(f"There is no data set named {name!r}. Choose from: {', '.join(names)}.")
    return Table.from_file(str(FOLDER / f"{name}.tab"))
