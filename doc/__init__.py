"""The manual. build.py turns its Markdown into the pages in html/, which F1 opens."""

from pathlib import Path

FOLDER = Path(__file__).parent

# Orange treats the path as a format string, so any braces in it are doubled.
_INDEX = str(FOLDER / "html" / "index.html").replace("{", "{{").replace("}", "}}")
HELP_PATH = ((_INDEX, None),)
