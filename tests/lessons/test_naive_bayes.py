"""What the naïve Bayes lesson says."""

import numpy as np
import pytest
from Orange.data import DiscreteVariable, Domain, Table

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.lessons.naive_bayes import NaiveBayesLesson, outputs
from orangecontrib.chalkboard.working.blanks import hide, walk
from orangecontrib.chalkboard.working.chart import Bars
from orangecontrib.chalkboard.working.inline import Link, Number, Select
from tests.awkward_tables import TABLES
from tests.reading import answers, step_named, text_of
from tests.tables import GOLF_DAY, from_messages, from_rows, published, random_table

OVERCAST = {"Outlook": "Overcast", "Temperature": "Hot", "Humidity": "High", "Windy": "True"}


def explain(data, query=None, **settings):
    data = cb.load_dataset(data) if isinstance(data, str) else data
    return cb.explain(cb.NaiveBayesLearner(**settings)(data), data, query)


def read(explanation, key):
    return text_of(step_named(explanation, key))


def test_the_golf_day_as_on_the_slide():
    golf = explain("golf", GOLF_DAY)
    assert [page.key for page in golf.working.opening][:7] == [
        "question",
        "priors",
        "frequencies",
        "likelihoods",
        "products",
        "normalise",
        "decision",
    ]
    assert "P(Yes) = 9/14 ≈ 0.6429" in read(golf, "priors")
    assert "Sunny | 2 | 3\nOvercast | 0 | 4\nRainy | 3 | 2\nTotal | 5 | 9" in read(
        golf, "frequencies"
    )
    assert "Outlook = Sunny | 2/5 = 0.4 | 3/9 ≈ 0.3333" in read(golf, "likelihoods")
    assert "score(Yes) = 9/14 × 3/9 × 2/9 × 6/9 × 6/9 ≈ 0.0211640" in read(golf, "products")
    assert "score(No) = 5/14 × 2/5 × 2/5 × 1/5 × 2/5 ≈ 0.00457143" in read(golf, "products")
    assert "P(Yes | X) ≈ 0.0211640/0.0257354 ≈ 0.8224" in read(golf, "normalise")
    assert "We predict Play = Yes, with probability 82%" in read(golf, "decision")
    assert "Humidity = Normal | Yes | 6/9 ÷ 1/5 ≈ 3.333" in read(golf, "decision")


def test_oranges_arithmetic_stands_beside_ours():
    text = read(explain("golf", GOLF_DAY), "orange")
    assert text.startswith("Why does Orange say 0.70?")
    assert "Outlook | 2/5 | 3/9 | 3/7 ÷ 6/16 | 4/7 ÷ 10/16" in text
    assert "Posterior | 0.1776 | 0.8224 | 0.2983 | 0.7017" in text
    assert "Orange predicts No, and we predict Yes" in read(explain("golf", OVERCAST), "orange")


def test_try_first_leaves_no_trace_of_the_result():
    golf = explain("golf", GOLF_DAY)
    text = "\n".join(text_of(hide(golf.step(i))) for i in range(len(golf)))
    for secret in ("0.82", "82%", "18%", "0.70", "0.0211", "3/9", "9/14", "4.6", "= Yes, with"):
        assert secret not in text


def test_smoothing_shows_its_fractions():
    assert "(3 + 1)/(9 + 1 × 3) = 4/12" in read(
        explain("golf", GOLF_DAY, alpha=1), "likelihoods"
    ).replace("3+1", "3 + 1").replace("9+1×3", "9 + 1 × 3")


def test_a_zero_count_is_called_out():
    golf = explain("golf", OVERCAST)
    assert "No row of No has Outlook = Overcast" in read(golf, "products")
    assert "P(Yes | X) = 1" in read(golf, "decision")
    assert "zero count" not in read(explain("golf", OVERCAST, alpha=1), "products")


def test_officer_drew_by_name():
    drew = explain("drew", {"Name": "Drew"})
    assert "score(Male) = 3/8 × 1/3 = 1/8" in read(drew, "products")
    assert "evidence = 2/8 + 1/8 = 3/8" in read(drew, "normalise")
    assert "P(Female | X) = 2/(2 + 1) ≈ 0.6667" in read(drew, "normalise")


def test_the_insects_posterior_is_the_slides_fraction():
    insects = explain("insects", {"Antenna length": 3}, numeric="histogram")
    assert "P(Grasshopper | X) = 10/(10 + 2) ≈ 0.8333" in read(insects, "normalise")
    assert "0.1162" not in read(insects, "products") + read(insects, "normalise")


def test_a_tie_is_named():
    insects = explain("insects", {"Antenna length": 5}, numeric="histogram")
    assert "A tie between Grasshopper and Katydid" in read(insects, "decision")


@pytest.mark.parametrize("name", ["nb_mitchell_playtennis", "nb_witten_numeric"])
def test_published_examples(name):
    example, data = published(name)
    found = answers(explain(data, example["query"]))
    assert found["decision"] == example["expected"].pop("prediction")
    for key, expected in example["expected"].items():
        kind, *feature, klass = key.split(":")
        kind = {"score": "product", "factor": "likelihood"}.get(kind, kind)
        places = [*map(data.domain.index, feature), data.domain.class_var.values.index(klass)]
        assert found[":".join(map(str, [kind, *places]))] == pytest.approx(
            expected, abs=example["tolerance"][key]
        )


def test_where_every_class_scores_zero_the_limit_decides():
    example, data = published("nb_tan_tax_all_zero")
    working = explain(data, example["query"])
    found = answers(working)
    assert found["product:0"] == found["product:1"] == 0
    assert "Every class scores 0" in read(working, "products")
    assert "α/6" in read(working, "normalise")
    nearly = answers(explain(data, example["query"], alpha=1e-9))
    assert found["posterior:1"] == pytest.approx(nearly["posterior:1"], rel=1e-6)
    assert found["decision"] == "No"


@pytest.mark.parametrize("seed", range(3))
def test_each_count_links_to_just_that_many_rows(seed):
    data = random_table(seed, 40, numeric=1, missing=0.15)
    working = explain(data, numeric="histogram")
    links = [
        node
        for key in ("priors", "frequencies", "products")
        for node in walk(step_named(working, key))
    ]
    counts = [
        n
        for n in links
        if isinstance(n, Link) and isinstance(n.action, Select) and isinstance(n.content, Number)
    ]
    assert len(counts) > 50
    assert all(len(link.action.rows()) == link.content.value for link in counts)


def test_a_wide_table_is_summarised_and_still_multiplies_out():
    data = TABLES["wide"]()
    working = explain(data)
    assert "(the other 1,490 clues)" in read(working, "products")
    formula = next(b for b in step_named(working, "products").blocks[2:3])
    top, bottom, *factors, result = (n.value for n in walk(formula) if isinstance(n, Number))
    assert abs(np.prod([top / bottom, *factors]) / result - 1) < 1e-9
    assert float(result) == 0 < result


def test_the_error_on_test_data_and_on_rows_that_are_not_new():
    data = Table("heart_disease")
    for again in (data[:20], Table("heart_disease")):
        twice = cb.explain(cb.NaiveBayesLearner()(data), data, test_data=again)
        assert f"{len(again)} rows of the Test Data also trained" in read(twice, "errors")
    model = cb.NaiveBayesLearner()(data[:200])
    tested = cb.explain(model, data[:200], test_data=data[200:])
    assert f"on the Test Data = {np.sum(model(data[200:]) != data.Y[200:])}/103" in read(
        tested, "errors"
    )


def test_the_training_error_never_stands_alone():
    text = read(explain(from_rows("xy", [[1, "a"]])), "errors")
    assert "too few rows" in text
    assert "training rows" not in text


def tables(data, **settings):
    lesson = NaiveBayesLesson(cb.NaiveBayesLearner(**settings)(data), data)
    record, dataset = lesson.model.record, lesson.dataset
    return (
        lesson.model,
        outputs.likelihood_table(record, dataset),
        outputs.contribution_table(record, dataset, outputs.contribution_domain(dataset)),
    )


def test_the_likelihood_table_holds_every_fraction():
    _, table, contributions = tables(cb.load_dataset("golf"))
    assert len(table) == 20
    assert list(table.metas[1]) == ["Outlook", "Sunny", 1]
    assert list(table.X[1, :3]) == [3, 9, 3 / 9]
    assert contributions[2]["Ruled out by"] == "Outlook"


def test_contributions_add_up_to_the_log_odds():
    data = Table("heart_disease")
    model, _, table = tables(data, alpha=1)
    shares = np.sort(model(data, 1))
    np.testing.assert_allclose(table.X.sum(axis=1), np.log(shares[:, 1] / shares[:, 0]))
    np.testing.assert_array_equal(table.get_column("Predicted"), model(data))


@pytest.mark.parametrize(
    "name", ["names_clash_with_outputs", "one_class_declared", "wide", "categorical_without_values"]
)
def test_outputs_of_awkward_tables(name):
    data = TABLES[name]()
    _, likelihoods, contributions = tables(data)
    assert len(contributions) == len(data)
    assert set(likelihoods.metas[:, 0]) <= {var.name for var in data.domain.attributes}


def test_a_histograms_likelihood_names_the_bar():
    for length, bars, said in ((50, None, "is 10 or more"), (9, 3, "is 5 to 10"), (3, None, "= 3")):
        text = read(
            explain("insects", {"Antenna length": length}, numeric="histogram", bars=bars),
            "likelihoods",
        )
        assert f"P(Antenna length {said} | Katydid)" in text


def test_try_first_does_not_give_a_zero_away_by_its_sign():
    text = text_of(hide(step_named(explain("golf", OVERCAST), "products")))
    assert text.count("≈ ? × ? × ? × ? × ? ≈ ?") == 2


def test_a_clue_pulls_its_own_way_when_the_words_outvote_it():
    texts = from_messages([("prize", "spam")] * 4 + [("lunch", "ham")] * 4)
    sender = DiscreteVariable("Sender", ("friend", "stranger"))
    domain = Domain([sender], texts.domain.class_var, texts.domain.metas)
    data = Table.from_numpy(domain, np.c_[[1, 1, 1, 0, 0, 0, 0, 1]], texts.Y, texts.metas)
    text = domain.metas[0].name
    working = explain(data, {"Sender": "friend", text: "prize prize"}, text=text)
    assert answers(working)["decision"] == "spam"
    marks = step_named(working, "logs").blocks[-1].marks
    word, clue, together = (mark for mark in marks if isinstance(mark, Bars))
    assert [domain.class_var.values[bar.role] for bar in (word, clue)] == ["spam", "ham"]
    assert word.x1 + clue.x1 == pytest.approx(together.x1)


def test_the_baseline_waits_for_the_priors():
    step = step_named(explain("golf", GOLF_DAY), "errors")
    assert "5/14" not in text_of(hide(step)).partition("baseline")[2]
    assert "baseline: always “Yes” = 5/14" in text_of(hide(step, {"prior:0", "prior:1"}))
