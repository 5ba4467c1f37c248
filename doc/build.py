"""Writes html/ from the Markdown pages: python -m orangecontrib.chalkboard.doc.build"""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from orangecontrib.chalkboard.datasets.catalogue import CATALOGUE

from . import FOLDER

STYLE = """
:root { color-scheme: light dark }
body { font: 17px/1.5 sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }
img { max-width: 100%; border: 1px solid #8888 }
table { border-collapse: collapse }
th, td { border: 1px solid #8888; padding: 0.3em 0.6em; text-align: left; vertical-align: top }
pre { background: #8882; padding: 0.7em; overflow-x: auto }
"""


def with_catalogue(text: str) -> str:
    """The page on the tables, with its list of them brought up to date."""
    rows = "".join(
        f"| `{e.name}` | {e.size} | {e.kind} | {e.teaches} | {e.credit} |\n"
        for e in CATALOGUE.values()
    )
    return re.sub(r"(?m)(^\|---.*\n)(?:\|.*\n)*", lambda found: found[1] + rows, text, count=1)


def to_html(page: Path) -> str:
    """Well-nested XHTML, since Orange reads the index as a tree to find each widget's page."""
    source = page.read_text(encoding="utf-8")
    body = MarkdownIt("commonmark").enable("table").render(source)
    body = re.sub(r'href="([\w-]+)\.md', r'href="\1.html', body).replace(
        'src="images/', 'src="../images/'
    )
    body = re.sub(r"(<h2>Widgets</h2>\s*<ul)", r'\1 id="widgets"', body)
    title = source.partition("\n")[0].removeprefix("# ")
    home = "" if page.stem == "index" else '<p><a href="index.html">Chalkboard manual</a></p>\n'
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"/><title>{title}</title>\n'
        f"<style>{STYLE}</style></head>\n<body>\n{home}{body}</body></html>\n"
    )


if __name__ == "__main__":
    tables = FOLDER / "data.md"
    tables.write_text(with_catalogue(tables.read_text(encoding="utf-8")), "utf-8", newline="\n")
    (FOLDER / "html").mkdir(exist_ok=True)
    for path in FOLDER.glob("*.md"):
        (FOLDER / "html" / f"{path.stem}.html").write_text(
            to_html(path), encoding="utf-8", newline="\n"
        )
