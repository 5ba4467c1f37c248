"""Golf and a numeric table, as people really save them."""

import csv
import io

import numpy as np
import openpyxl

import orangecontrib.chalkboard as cb


def golf():
    table = cb.load_dataset("golf")
    names = [var.name for var in table.domain.variables]
    return [names, *([str(row[name]) for name in names] for row in table)]


def plants():
    rng = np.random.default_rng(0)
    rows = [
        [f"{rng.normal(12 + 4 * k, 2):.1f}", f"{rng.normal(1300 + 200 * k, 90):.2f}", kind]
        for _ in range(15)
        for k, kind in enumerate(("épine", "fleur"))
    ]
    return [["Height", "Mass", "Kind"], *rows]


def _cells(rows, change, columns=slice(None), every=1):
    rows = [list(row) for row in rows]
    for row in rows[1::every]:
        row[columns] = map(change, row[columns])
    return rows


def _grouped(cell):
    return f"{float(cell):,.2f}"


#: What people do to a sheet. Those of `NUMERIC` apply to the numeric table alone.
HABITS = {
    "clean": lambda rows: rows,
    "title": lambda rows: [["My data, week 3"] + [""] * (len(rows[0]) - 1), *rows],
    "bare title": lambda rows: [["My data"], *rows],
    "title and gap": lambda rows: [
        ["My data"] + [""] * (len(rows[0]) - 1),
        [""] * len(rows[0]),
        *rows,
    ],
    "no header": lambda rows: rows[1:],
    "header again": lambda rows: [*rows[:8], rows[0], *rows[8:]],
    "empty rows": lambda rows: [*rows[:5], [""] * len(rows[0]), *rows[5:], [""] * len(rows[0])],
    "blank lines": lambda rows: [*rows[:5], [], *rows[5:], []],
    "empty column": lambda rows: [[*row, ""] for row in rows],
    "numbered": lambda rows: [
        ["No.", *rows[0]],
        *([str(i), *row] for i, row in enumerate(rows[1:], 1)),
    ],
    "trailing spaces": lambda rows: _cells(rows, lambda cell: cell + " ", slice(-1, None), 3),
    "no-break spaces": lambda rows: _cells(rows, lambda cell: cell + "\u00a0", slice(-1, None), 3),
    "upper case": lambda rows: _cells(rows, str.upper, slice(-1, None), 3),
    "n/a": lambda rows: _cells(rows, lambda _: "n/a", slice(0, 1), 9),
    "dash": lambda rows: _cells(rows, lambda _: "-", slice(1, 2), 9),
}
NUMERIC = {
    "decimal commas": lambda rows: _cells(rows, lambda cell: cell.replace(".", ","), slice(0, 2)),
    "units": lambda rows: _cells(rows, lambda cell: cell + " cm", slice(0, 1)),
    "percent": lambda rows: _cells(rows, lambda cell: cell + "%", slice(0, 1)),
    "currency": lambda rows: _cells(rows, lambda cell: "$" + _grouped(cell), slice(1, 2)),
    "thousands": lambda rows: _cells(rows, _grouped, slice(1, 2)),
    "units row": lambda rows: [rows[0], ["cm", "g", ""], *rows[1:]],
    "totals": lambda rows: [
        *rows,
        [f"{sum(float(row[j]) for row in rows[1:]):.2f}" for j in (0, 1)] + ["Total"],
    ],
}


def _csv(delimiter, encoding, first="", **options):
    def write(rows, folder):
        text = io.StringIO(first, newline="")
        text.seek(0, io.SEEK_END)
        csv.writer(text, delimiter=delimiter, **options).writerows(rows)
        path = folder / ("table.tsv" if delimiter == "\t" else "table.csv")
        path.write_bytes(text.getvalue().encode(encoding))
        return path

    return write


def _excel(rows, folder):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(
            [float(c) if c.replace(".", "", 1).isdigit() else c or None for c in row]
        )
    book.save(folder / "table.xlsx")
    return folder / "table.xlsx"


FORMATS = {
    "csv": _csv(",", "utf-8"),
    "semicolons": _csv(";", "cp1252"),
    "excel": _excel,
    "bom": _csv(",", "utf-8-sig"),
    "tabs, utf-16": _csv("\t", "utf-16"),
    "quoted": _csv(",", "utf-8", quoting=csv.QUOTE_ALL),
    "old mac": _csv(",", "mac-roman", lineterminator="\r"),
    "bars": _csv("|", "utf-8"),
    "sep line": _csv(";", "utf-8", "sep=;\r\n"),
}
