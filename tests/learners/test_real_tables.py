"""The habits of the tables that students download: IDs, unused columns, length and long names."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.preprocess import Normalize
from scipy.sparse import csr_matrix

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.base import TableWarning
from orangecontrib.chalkboard.learners.checks import Refusal
from orangecontrib.chalkboard.learners.complexity import ComplexityLearner
from orangecontrib.chalkboard.learners.identifiers import id_columns
from orangecontrib.chalkboard.learners.informative import informative_order
from orangecontrib.chalkboard.learners.inspection import suspicions
from orangecontrib.chalkboard.lessons.catalogue import lesson_for
from orangecontrib.chalkboard.render.html import Html
from orangecontrib.chalkboard.render.names import LENGTHS, fitted, shortened
from orangecontrib.chalkboard.render.theme import Theme
from orangecontrib.chalkboard.render.widths import TextMeasure
from tests.catalogue import CLASSIFIERS
from tests.reading import step_named, text_of
from tests.tables import from_rows, numbered_iris

pytestmark = pytest.mark.filterwarnings(
    "ignore::orangecontrib.chalkboard.learners.base.TableWarning"
)
STALKS = [f"stalk_{a}_{b}_ring" for a in ("surface", "color") for b in ("above", "below")]


@pytest.fixture(params=CLASSIFIERS)
def make(request):
    return CLASSIFIERS[request.param]


def from_file(folder, name, text, target):
    """As the File widget reads it, once the target is chosen."""
    (folder / name).write_text(text, encoding="utf-8")
    table = Table.from_file(str(folder / name))
    domain = table.domain
    features = [var for var in domain.attributes if var.name != target]
    return table.transform(Domain(features, domain[target], domain.metas))


def test_an_id_is_left_out_and_said_and_can_be_put_back(make):
    data, iris = numbered_iris(), Table("iris")
    with pytest.warns(TableWarning, match="“Id” looks like an ID, so it is left out"):
        model = make()(data)
    np.testing.assert_allclose(model(data, 1), make()(iris)(iris, 1))
    np.testing.assert_allclose(model(iris, 1), model(data.X, 1))
    assert "Left out: Id." in text_of(cb.explain(model, data).step(0))
    np.testing.assert_allclose(model(iris, 1), model(csr_matrix(data.X), 1))
    assert make()(Normalize()(data)).ids
    assert "also trained" in cb.explain(model, data, test_data=iris[::5]).to_html()
    kept = cb.explain(make(keep_ids=True), data)
    assert kept.model.domain.attributes[0].name == "Id"
    assert "An ID is among the clues" in text_of(kept.step(0))


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        *(
            (name, range(1, 41), True)
            for name in ("PassengerId", "user_id", "No.", "Unnamed: 0", "CUSTID")
        ),
        ("EmployeeNumber", range(1000, 1120, 3), True),
        ("x", range(1, 11), False),
        ("Humid", range(1, 41), False),
        ("Number of rooms", range(1, 41), False),
        ("StoreId", [1, 2, 3, 4] * 10, False),
        ("index", np.linspace(0.5, 9.7, 40), False),
    ],
)
def test_name_and_values_must_both_say_id(name, values, is_id):
    data = from_rows([name, "other", "y"], [[v, i % 7, "ab"[i % 2]] for i, v in enumerate(values)])
    assert [var.name for var in id_columns(data)] == [name] * is_id


def test_an_id_is_no_clue_when_the_rest_is_text_nor_in_a_fold(make, tmp_path):
    lines = "".join(f"{i},message number {i} here,{'ab'[i // 100]}\n" for i in range(200))
    with pytest.raises(Refusal, match="“id” is an ID"):
        make()(from_file(tmp_path, "t.csv", f"id,text,label\n{lines}", "label"))
    rows = [[101 + i, i % 17, "fp"[i // 17]] for i in range(34)]
    lesson = cb.explain(make(), from_rows(["Policy number", "noise", "y"], rows))
    assert "does not clearly beat" in text_of(step_named(lesson, "errors"))


def test_every_lesson_draws_the_most_telling_pair(make):
    lesson = lesson_for(make(keep_ids=True)(data := numbered_iris()), data)
    if isinstance(make(), cb.ThresholdLearner | cb.LineLearner):  # which draw their own line's
        lesson = lesson_for(make()(data), data)
    drawn = [lesson.dataset.features[j].name for j in lesson.axes(lesson.fitted_for)]
    assert drawn == ["petal length", "petal width"]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("rule", ["sum", "xor", "number"])
def test_the_pair_that_decides_is_found_among_noise(seed, rule):
    rng = np.random.default_rng(seed)
    x, pair = rng.normal(size=(400, 10)), sorted(rng.choice(10, 2, replace=False))
    a, b = x[:, pair].T
    y = {"sum": (a + b > 0).astype(str), "xor": (a * b > 0).astype(str), "number": a - b}[rule]
    data = from_rows([*"abcdefghij", "y"], [[*r, t] for r, t in zip(x, y.tolist(), strict=True)])
    order = informative_order(data)
    assert (order[:2], sorted(order)) == (pair, list(range(10)))
    if rule != "number":
        assert ComplexityLearner()(data).features == pair


def test_a_kernel_explores_a_long_table_on_a_sample():
    x = np.random.default_rng(0).normal(size=(30_000, 2))
    data = Table.from_numpy(cb.load_dataset("rings").domain, x, (x[:, 0] > 0) * 1.0)
    model = ComplexityLearner()(data)
    assert model.rows == 5_000
    assert np.mean(model(data[:2000]) == data.Y[:2000]) > 0.98


@pytest.mark.parametrize(
    ("cell", "cure"),
    [
        (lambda i: f"{i + 1} 200", "of spaces, as in “1 200”"),
        (lambda i: f"{i % 28 + 1}/{i // 28 + 1:02}/2024", "Write them as 2024-03-31"),
        (lambda i: f"{i}..{i + 4}", "holds ranges"),
        (lambda i: f"Visitor {chr(65 + i % 26)}{i}", "Not used as clues: odd."),
    ],
)
def test_a_column_that_is_no_clue_is_in_the_first_step_with_its_cure(cell, cure, tmp_path):
    lines = "".join(f"{cell(i)},{i * 7 % 13},{'ab'[i % 2]}\n" for i in range(120))
    data = from_file(tmp_path, "t.csv", f"odd,x,y\n{lines}", "y")
    assert cure in text_of(cb.explain(cb.NaiveBayesLearner(), data).step(0))


@pytest.mark.parametrize(
    ("row", "seen"),
    [
        (lambda i: [i % 17, i % 5, 1 + i // 1000], "only the values 1, 2, 3"),
        (lambda i: [i % 17, i % 5, "yes" if i == 2_871 else ["Yes", "No"][i % 2]], "“yes”"),
    ],
)
def test_the_whole_of_a_long_table_is_looked_at(row, seen):
    assert seen in " ".join(suspicions(from_rows(["a", "b", "y"], [*map(row, range(3_000))])))


def test_a_long_column_is_empty_only_if_all_of_it_is(tmp_path):
    for last, said in (("", ["“b” is empty. Remove it in Select Columns."]), ("4.5", [])):
        lines = "".join(f"{i % 17},{last * (i == 2_871)},{'ab'[i % 2]}\n" for i in range(3_000))
        assert suspicions(from_file(tmp_path, f"t{last}.csv", f"a,b,y\n{lines}", "y")) == said


def test_rows_swallowed_by_a_stray_quote_are_counted(tmp_path):
    quoted = {100: '"', 353: 'it is 5" '}
    lines = "".join(f"{quoted.get(i, '')}meal number {i} was fine\t{i % 2}\n" for i in range(1_000))
    data = from_file(tmp_path, "reviews.tsv", f"Review\tLiked\n{lines}", "Liked")
    assert len(data) == 747
    assert "About 253 of the file's rows are missing" in suspicions(data)[0]


def test_a_text_file_with_no_header_is_noticed(tmp_path):
    lines = "".join(
        f"{['ham', 'spam'][i % 2]}\tsee you at {i} then, all right\n" for i in range(200)
    )
    assert "no header" in suspicions(from_file(tmp_path, "sms.tsv", lines, "ham"))[0]


def test_no_false_advice(tmp_path):
    assert not suspicions(from_rows(["x", "y"], [[i * i, "+-"[i % 2]] for i in range(9)]))
    codes = ["A/5 2117{}", "PC 1759{}", "11380{}", "37345{}", "33087{}", "1746{}", "34990{}"]
    lines = "".join(f"{codes[i % 7].format(i)},{i % 9},{'ab'[i % 2]}\n" for i in range(140))
    assert not suspicions(from_file(tmp_path, "t.csv", f"Ticket,x,y\n{lines}", "y"))
    with pytest.raises(Refusal, match="no rows"):
        cb.NaiveBayesLearner()(from_file(tmp_path, "e.csv", "a,b,y\n", "y"))


def test_a_cell_of_many_spaces_is_read_as_its_digit():
    cells = [["1" + " " * 20_000], *([f"{i} kg"] for i in range(2, 9))]
    domain = Domain([ContinuousVariable("x")], metas=[StringVariable("mass")])
    data = Table.from_numpy(domain, np.zeros((8, 1)), metas=np.array(cells, dtype=object))
    assert "of units, as in “2 kg”" in suspicions(data)[0]


@pytest.mark.parametrize("seed", range(20))
def test_shortened_names_never_collide(seed):
    rng = np.random.default_rng(seed)
    words = ["stalk", "surface", "surfaces", "above", "below", "ring", "1", "12", "Ring", ""]
    names = [*{str(rng.choice(["_", " ", ""])).join(rng.choice(words, 6)) for _ in range(40)}]
    for most in LENGTHS:
        assert len(set(shortened(names, most).values())) == len(names)
        assert len(set(fitted(names, lambda i, text, n=most: len(text) <= n + i % 5))) == len(names)


def test_a_name_is_shortened_only_for_want_of_room_and_never_on_paper(make):
    rng = np.random.default_rng(0)
    rows = [[*x, "ab"[int(x.sum() > 0)]] for x in rng.normal(size=(30, 4)).round(1)]
    lesson = cb.explain(make(), from_rows([*STALKS, "y"], rows))
    for page in (lesson.to_html(), lesson.to_markdown(), lesson.to_latex()):
        assert "stalk" in page
        assert "…" not in "".join(word for word in page.split() if "stalk" in word)
    wide, narrow = (
        Html(Theme(), TextMeasure(ems), live=True).blocks(step_named(lesson, "question").blocks)
        for ems in (32, 14)
    )
    assert all(name in wide for name in STALKS)
    assert not any(name in narrow for name in STALKS)
    assert narrow.count("abov") == narrow.count("belo") == 2
