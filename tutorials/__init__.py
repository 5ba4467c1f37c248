"""The example workflows, and the `chalkboard` command that opens one. build.py writes them."""

import argparse
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def workflows() -> dict[str, Path]:
    """By short name, in teaching order: "golf" is 110-golf.ows."""
    return {path.stem.partition("-")[2]: path for path in sorted(FOLDER.glob("*.ows"))}


def main() -> int:
    found = workflows()
    parser = argparse.ArgumentParser("chalkboard", description="Open a tutorial in Orange.")
    parser.add_argument("tutorial", nargs="?", default="golf", choices=found)
    path = found[parser.parse_args().tutorial]
    # With -P, a source checkout in the current folder does not shadow the installed add-on.
    return subprocess.call([sys.executable, "-P", "-m", "Orange.canvas", str(path)])
