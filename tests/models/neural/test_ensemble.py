import numpy as np
import pytest

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.models.base import Model
from aetagger.models.ensemble import AverageModel, BestPerLabelModel
from aetagger.taggers.ensemble import METHODS, EnsembleTagger
from aetagger.taggers.linear import CRFTagger, SVMTagger
from aetagger.taggers.neural import BiLSTMTagger, TransformerTagger
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans

PLAIN = {"features": ["lexical"], "steps": ()}


class Spanner(Model):
    """Finds the same (first, stop, score) spans in any text."""

    kind = "spanner"
    to_bundle = from_bundle = None

    def __init__(self, label, *spans):
        self.labels, self.spans = (label,), spans

    def find(self, batch):
        first, stop, scores = np.array(self.spans).T
        ids = np.zeros(len(first), np.int32)
        return Spans(first.astype(np.int32), stop.astype(np.int32), ids, scores, self.labels)


class Guesser(Spanner):
    def __init__(self, *rows):
        self.labels, self.rows = ("AE",), np.array(rows, np.float32)

    def tag_probabilities(self, batch):
        return self.rows


def rows(spans):
    labels = [spans.labels[label] for label in spans.label_ids]
    return list(zip(spans.first.tolist(), spans.stop.tolist(), labels, strict=True))


def test_of_overlapping_spans_the_higher_score_stays_and_then_the_longer():
    owners = {
        "Drug": Spanner("Drug", (1, 2, 0.9), (3, 4, 0.5), (6, 7, 0.1)),
        "AE": Spanner("AE", (0, 3, 0.6), (3, 5, 0.5)),
    }
    found = BestPerLabelModel(owners).find(Batch(["a b c d e f g"]))
    assert rows(found) == [(1, 2, "Drug"), (3, 5, "AE"), (6, 7, "Drug")]


def test_a_sure_member_outweighs_an_unsure_one_and_no_span_opens_with_i():
    sure, unsure = Guesser([0.9, 0.1, 0], [0, 0.3, 0.7]), Guesser([0.4, 0.6, 0], [1, 0, 0])
    batch = Batch(["a b"])
    assert AverageModel([sure, unsure]).tag_probabilities(batch)[0] == pytest.approx(
        [0.65, 0.35, 0]
    )
    assert rows(AverageModel([sure]).find(batch)) == [(1, 2, "AE")]


def test_each_label_goes_to_the_member_that_is_best_at_it(training, held_out):
    def good_at(label):
        """Sees the other label in one report only, so as good as never tags it."""
        rest = [Document(d.text, [e for e in d.entities if e.label == label]) for d in training]
        return CRFTagger(**PLAIN).fit([training[0], *rest])

    events, drugs = good_at("AE"), good_at("Medication")
    ensemble = EnsembleTagger.combine([drugs, events], validation=training, steps=())
    assert ensemble.model_.owners == {"AE": events.model_, "Medication": drugs.model_}
    assert max(events.score(held_out), drugs.score(held_out)) < 0.7
    assert ensemble.score(held_out) > 0.85


@pytest.mark.parametrize("method", METHODS)
def test_fit_trains_copies_and_the_file_holds_them(method, training, held_out, tmp_path):
    members = [CRFTagger(**PLAIN), SVMTagger(**PLAIN)]
    ensemble = EnsembleTagger(members=members, method=method, steps=()).fit(training)
    assert ensemble.score(held_out) > 0.9
    assert not hasattr(members[0], "saved_")
    ensemble.save(tmp_path / "model")
    loaded = EnsembleTagger.load(tmp_path / "model", steps=())
    assert (loaded.method, loaded.predict(held_out)) == (method, ensemble.predict(held_out))
    assert loaded.tag("").entities == []


def test_linear_and_neural_members_average(encoder, training, held_out, tmp_path):
    members = [
        CRFTagger(**PLAIN),
        BiLSTMTagger(hidden_size=8, epochs=5, learning_rate=0.02),
        TransformerTagger(encoder=encoder, epochs=5, learning_rate=0.01),
    ]
    EnsembleTagger(members=members, method="average").fit(training).save(tmp_path / "model")
    assert EnsembleTagger.load(tmp_path / "model").score(held_out) > 0.9


def test_what_cannot_be_combined_is_refused(training):
    crf = CRFTagger(**PLAIN).fit(training)
    one_group = [Document(one.text, one.entities, group="all") for one in training]
    for attempt, message in [
        (lambda: EnsembleTagger().fit(training), "one or more taggers"),
        (lambda: EnsembleTagger(members=[crf], method="vote").fit(training), "method"),
        (lambda: EnsembleTagger(members=[crf]).fit(one_group), "pass validation"),
        (lambda: EnsembleTagger.combine([crf]), "needs validation"),
        (lambda: AverageModel([crf.model_, Spanner("AE")]), "no probabilities"),
        (lambda: AverageModel([crf.model_, Guesser()]), "lack Medication"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
