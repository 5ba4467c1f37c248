"""Text beside scikit-learn's pipeline, a large bag of words, and typing a message."""

import numpy as np
from Orange.data import ContinuousVariable, Domain, Table
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.widgets.ownaivebayes import OWNaiveBayes
from tests.benchmarks.timing import opened, peak_megabytes, race, time_moves, time_widget
from tests.tables import random_messages


def run():
    large = random_messages(0, 100_000, 50_000, 30)
    for name, data in (("reviews", cb.load_dataset("reviews")), ("100,000 messages", large)):
        texts = data.metas[:, 0]
        for model, peer in (("multinomial", MultinomialNB), ("bernoulli", BernoulliNB)):
            pipeline = make_pipeline(CountVectorizer(), peer())
            race(
                f"Fit and predict, {name}, {model}",
                lambda d=data, m=model: cb.NaiveBayesLearner(text="text", text_model=m)(d)(d, 1),
                {
                    "scikit-learn": lambda p=pipeline, t=texts, d=data: p.fit(t, d.Y).predict_proba(
                        t
                    )
                },
            )
    vectoriser = CountVectorizer(dtype=np.float64)
    counts = vectoriser.fit_transform(large.metas[:, 0])
    words = [ContinuousVariable(word) for word in vectoriser.get_feature_names_out()]
    bag = Table.from_numpy(Domain(words, large.domain.class_var), counts, large.Y)

    def ours():
        return cb.NaiveBayesLearner()(bag)(bag, 1)

    peer = {"scikit-learn": lambda: MultinomialNB().fit(counts, bag.Y).predict_proba(counts)}
    race(f"Fit and predict, a bag of {counts.shape[0]:,} × {counts.shape[1]:,}", ours, peer)
    print(f"    peak memory {peak_megabytes(ours):.0f} MB")
    for name, data in (("100,000 messages", large), ("their bag", bag)):
        time_widget(f"Naïve Bayes, {name}", OWNaiveBayes, data)
        widget, _, _ = opened(OWNaiveBayes, data, step="decision")
        time_moves(
            "    a key press", widget, widget.question.message.insertPlainText, " w1 w20 w300" * 3
        )
