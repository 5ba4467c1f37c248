"""The example workflows, and the `chalkboard` command that opens one. build.py writes them."""

import argparse
import subprocess
import sys
from itertools import count
from pathlib import Path

FOLDER = Path(__file__).parent


def workflows() -> dict[str, Path]:
    """By short name, in teaching order: "golf" is 110-golf.ows."""
    return {path.stem.partition("-")[2]: path for path in sorted(FOLDER.glob("*.ows"))}


def own_copy(name: str, folder: Path) -> Path:
    """An untouched copy of a tutorial, so that saving changes neither it nor earlier work."""
    original = workflows()[name].read_bytes()
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"{name}{f'-{n}' if n > 1 else ''}.ows" for n in count(1))
    path = next(path for path in names if not path.exists() or path.read_bytes() == original)
    path.write_bytes(original)
    return path


def main() -> int:
    parser = argparse.ArgumentParser("chalkboard", description="Open a tutorial in Orange.")
    parser.add_argument("tutorial", nargs="?", default="golf", choices=workflows())
    path = own_copy(parser.parse_args().tutorial, Path.home() / "Chalkboard")
    # With -P, a source checkout in the current folder does not shadow the installed add-on.
    return subprocess.call([sys.executable, "-P", "-m", "Orange.canvas", str(path)])
