"""Naïve Bayes on words, against a textbook and scikit-learn."""

import pickle
from unittest import mock

import numpy as np
import pytest
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.data.table import DomainTransformationError
from Orange.evaluation import CrossValidation
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.checks import Refusal
from orangecontrib.chalkboard.methods.words import tokeniser
from orangecontrib.chalkboard.working.blanks import awaited, hide
from tests.awkward_tables import TABLES
from tests.reading import answers, step_named, text_of
from tests.tables import PUBLISHED, from_messages, random_messages

PEERS = {"multinomial": MultinomialNB, "bernoulli": BernoulliNB}


def asking(data, *texts):
    return Table.from_list(data.domain, [[None, text] for text in texts])


@pytest.mark.parametrize("kind", PEERS)
def test_the_textbook_example(kind):
    example = next(e for e in PUBLISHED if e["id"] == f"nb_iir_{kind}")
    data = from_messages([tuple(row) for row in example["rows"]])
    model = cb.NaiveBayesLearner(text="text", text_model=kind)(data)
    found, classes = (
        answers(cb.explain(model, data, example["query"])),
        data.domain.class_var.values,
    )
    for key, expected in example["expected"].items():
        match key.split(":"):
            case ["word", word, klass]:
                i = model.words.index[word.lower()]
                value = np.exp(model.words.log_present[i, classes.index(klass)])
                assert found.get(f"word:{i}:{classes.index(klass)}", value) == pytest.approx(value)
            case ["score", klass]:
                value = np.exp(found[f"log score:{classes.index(klass)}"])
            case _:
                value = found["decision"] if key == "prediction" else len(model.words.vocabulary)
        assert value == pytest.approx(expected, abs=example["tolerance"][key])


@pytest.mark.parametrize("kind", PEERS)
@pytest.mark.parametrize("seed", range(4))
def test_text_and_its_bag_agree_with_scikit_learn(kind, seed):
    data, alpha = random_messages(seed, 150, 200, 12, 2 + seed), (1, 0.3)[seed % 2]
    weights = np.random.default_rng(seed).uniform(0.5, 3, 100) if seed > 1 else np.ones(100)
    train, test = data[:100].copy(), data[100:]
    with train.unlocked():
        train.set_weights(weights)
    vectoriser = CountVectorizer(dtype=float).fit(train.metas[:, 0])
    counts, new = (vectoriser.transform(part.metas[:, 0]) for part in (train, test))
    known = np.diff(new.indptr) > 0
    expected = PEERS[kind](alpha=alpha).fit(counts, train.Y, weights).predict_proba(new)[known]
    model = cb.NaiveBayesLearner(text="text", text_model=kind, word_alpha=alpha)(train)
    np.testing.assert_allclose(model(test, 1)[known], expected)
    domain = Domain(
        [*map(ContinuousVariable, vectoriser.get_feature_names_out())], data.domain.class_var
    )
    bag = Table.from_numpy(domain, counts, train.Y, W=weights)
    model = cb.NaiveBayesLearner(text_model=kind, word_alpha=alpha)(bag)
    np.testing.assert_allclose(model(Table.from_numpy(domain, new, test.Y), 1)[known], expected)


def test_the_vocabulary_is_learnt_inside_each_fold():
    data, folds = random_messages(0, 60, 300, 20), CrossValidation(k=3, store_models=True)
    results = folds(data, [cb.NaiveBayesLearner(text="text")], suppresses_exceptions=False)
    for (model,), (train, _) in zip(results.models, folds.get_indices(data), strict=True):
        peer = make_pipeline(CountVectorizer(), MultinomialNB()).fit(
            data.metas[train, 0], data.Y[train]
        )
        assert set(model.words.vocabulary) == set(peer[0].vocabulary_)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I won a $5 prize", ["i", "won", "a", "5", "prize"]),
        ("मुफ़्त इनाम जीतें!", ["मुफ़्त", "इनाम", "जीतें"]),
        ("Don’t 'quote' Cafe\u0301", ["don't", "quote", "café"]),
        ("می\u200cخواهم — ok", ["می\u200cخواهم", "ok"]),
    ],
)
def test_words_stay_whole(text, words):
    assert tokeniser()(text) == words


@pytest.mark.parametrize("kind", PEERS)
def test_no_known_word_leaves_the_prior_and_says_so(kind):
    inbox = cb.load_dataset("inbox")
    model = cb.NaiveBayesLearner(text="text", text_model=kind)(inbox)
    np.testing.assert_allclose(model(asking(inbox, "", "?!", "zebra"), 1), [[7 / 12, 5 / 12]] * 3)
    for text, said in (("", "has no words"), ("zebra", "None of these"), ("無料です", "no spaces")):
        assert said in text_of(step_named(cb.explain(model, inbox, {"text": text}), "tokens"))


def test_text_and_features_multiply():
    cars = cb.load_dataset("auto-mpg").domain
    data = cb.load_dataset("auto-mpg").transform(
        Domain(cars.attributes[3:5], cars["origin"], cars.metas)
    )
    both, plain = (cb.NaiveBayesLearner(text=text)(data) for text in ("name", None))
    words = cb.NaiveBayesLearner(text="name", ignore=["weight", "acceleration"])(data)
    logs = np.log(plain(data, 1)) + np.log(words(data, 1)) - plain.record.log_priors
    np.testing.assert_allclose(both(data, 1), softmax(logs, axis=1))
    found = answers(cb.explain(both, data, data[20]))
    assert found["posterior:1"] == pytest.approx(both(data, 1)[20, 1])


@pytest.mark.parametrize("kind", PEERS)
@pytest.mark.parametrize(
    "rows", [[("", "a"), ("", "b")], [("x", "a")], [("<i>é</i> $x$", "a"), ("y", "b")]]
)
def test_odd_inboxes_are_explained_at_every_step(kind, rows):
    data = from_messages(rows)
    explanation = cb.explain(cb.NaiveBayesLearner(text="text", text_model=kind)(data), data)
    for step in map(explanation.step, range(len(explanation))):
        assert "nan" not in text_of(step)
        assert text_of(hide(step, awaited(step))) == text_of(step)
    assert "<i>" not in explanation.to_html([0])


def test_a_saved_model_reads_raw_text_and_refuses_a_table_without_it():
    inbox = cb.load_dataset("inbox")
    model = pickle.loads(saved := pickle.dumps(cb.NaiveBayesLearner(text="text")(inbox)))
    assert b"sklearn" not in saved
    other = Domain([], None, [StringVariable("from"), StringVariable("text")])
    assert list(model(Table.from_list(other, [["x", "free prize"], ["x", "lunch"]]))) == [1, 0]
    with pytest.raises(DomainTransformationError, match="none of the features"):
        model(Table.from_list(Domain([], None, other.metas[:1]), [["x"]]))


def test_a_bag_is_recognised_never_made_dense_and_can_be_overruled():
    bag, toarray = TABLES["sparse_bag_of_words"](), sp.csr_matrix.toarray

    def narrow_only(matrix, *args, **options):
        assert matrix.shape[1] < 30
        return toarray(matrix, *args, **options)

    with mock.patch.object(sp.csr_matrix, "toarray", narrow_only):
        explanation = cb.explain(cb.NaiveBayesLearner()(bag), bag)
        assert "30 columns are read as word counts, because the table is sparse" in text_of(
            explanation.step(0)
        )
    assert len(cb.NaiveBayesLearner(word_columns=False)(bag).record.gaussians.columns) == 30
    dense = bag.to_dense()
    assert not hasattr(cb.NaiveBayesLearner()(dense), "words")
    for var in dense.domain.attributes[:5]:
        var.attributes["bow-feature"] = True
    model = cb.NaiveBayesLearner()(dense)
    assert (len(model.words.vocabulary), len(model.record.gaussians.columns)) == (5, 25)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "For the words in “text”"),
        ({"text": "body"}, "no text column “body”"),
        ({"text": "kind"}, "not a text column"),
        ({"text": "text", "word_alpha": 0}, "word_alpha must be"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(Refusal, match=message):
        cb.NaiveBayesLearner(**options)(cb.load_dataset("inbox"))


def test_a_clue_counted_twice_is_a_copied_column():
    golf = cb.load_dataset("golf")
    copy = golf.domain["Outlook"].copy(name="Copy")
    doubled = golf.add_column(copy, golf.X[:, 0], to_metas=False)
    expected = cb.NaiveBayesLearner()(doubled)(doubled[0], 1)[0]
    text = text_of(step_named(cb.explain(cb.NaiveBayesLearner()(golf), golf), "twice"))
    assert f"0.7954 | {expected:.4f}" in text
