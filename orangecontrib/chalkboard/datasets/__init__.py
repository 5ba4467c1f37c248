"""The bundled tables. catalogue.py describes them, and build.py writes them."""

from pathlib import Path

from Orange.data import Table

from .catalogue import CATALOGUE

FOLDER = Path(__file__).parent
#: The name under which the File widget knows `FOLDER`, wherever it is installed.
PREFIX = "chalkboard-datasets"


def load_dataset(name: str) -> Table:
    """A bundled table, such as "golf"."""
    if name not in CATALOGUE:
        raise ValueError(
            f"There is no data set named {name!r}. Choose from: {', '.join(CATALOGUE)}."
        )
    return Table.from_file(str(FOLDER / f"{name}.tab"))
