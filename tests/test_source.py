"""The conventions of the source that no linter knows."""

import ast
import re
from pathlib import Path

import pytest

import orangecontrib.chalkboard as cb

SOURCE = Path(cb.__file__).parent
FILES = sorted(SOURCE.rglob("*.py"))
#: The packages that write sentences for students.
NARRATING = ("lessons", "worksheets", "learners")


def places(is_wrong, packages=("",)):
    return [
        f"{path.relative_to(SOURCE)}:{node.lineno}"
        for path in FILES
        if str(path.relative_to(SOURCE)).startswith(packages)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if is_wrong(node)
    ]


def text_of(node):
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return "".join(p.value if isinstance(getattr(p, "value", None), str) else "" for p in parts)


def test_a_sentence_with_several_slots_names_them():
    def is_wrong(node):
        says = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say"
        return says and (len(node.args) > 2 or any(isinstance(a, ast.Starred) for a in node.args))

    assert places(is_wrong) == []


def test_no_words_are_multiplied_by_a_condition():
    def is_wrong(node):
        product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        return product and re.search("[a-z]", text_of(node.left))

    assert places(is_wrong, NARRATING) == []


def test_so_many_more_is_written_in_one_place():
    def is_wrong(node):
        written = ast.unparse(node) if isinstance(node, ast.JoinedStr) else ""
        return re.search(r"\} more\b(?! (than|below)|\.)|he other \{", written)

    assert [p for p in places(is_wrong, NARRATING) if "abridging" not in p] == []


@pytest.mark.parametrize("kind", [ast.ClassDef, ast.FunctionDef])
def test_every_public_class_and_function_says_what_it_is(kind):
    missing = [
        f"{path.relative_to(SOURCE)}:{node.name}"
        for path in FILES
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, kind) and not node.name.startswith("_") and not ast.get_docstring(node)
    ]
    assert missing == []
