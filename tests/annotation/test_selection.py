"""All the texts here are invented."""

from pathlib import Path

import numpy as np
import pytest

from aetagger import CRFTagger, DictionaryTagger, Document, InputError, read_reports
from aetagger.annotation.selection import choose_reports

PLAIN = ["She was seen.", "He was seen at home."]
ODD = ["Felt zappy on Zorva.", "Felt zappy on Zorva!", "Felt wobbly on Blipto."]


@pytest.fixture(scope="module")
def tagger():
    return CRFTagger.load("faers")


def texts(*arguments, **options):
    return [one.text for one in choose_reports(*arguments, **options)]


class Unsure:
    """A tagger of one label that is sure of every word but the long ones."""

    labels = ("AE",)

    @property
    def model_(self):
        return self

    def tag_probabilities(self, batch):
        chances = np.array([0.5 * (len(word) > 4) for word in batch.words.values()])
        return np.stack([1 - chances, chances, 0 * chances], axis=1)


@pytest.mark.parametrize("batch_size", [2, 100])
def test_uncertain_reports_come_first_and_a_near_copy_waits(batch_size, monkeypatch):
    monkeypatch.setattr("aetagger.pipeline._BATCH_REPORTS", batch_size)
    assert texts([*PLAIN, *ODD], Unsure()) == [ODD[0], ODD[2], ODD[1], *PLAIN]


def test_empty_repeated_and_labelled_reports_are_passed_over(tagger):
    reports = ["", None, ODD[0], ODD[2], ODD[2], Document("x", meta={"no_narrative": True})]
    assert texts(reports, tagger, labelled=[Document(ODD[0])]) == [ODD[2]]


def test_what_cannot_be_chosen_is_named(tagger, corpus, marked):
    for reports, model, options, cause in [
        ([""], tagger, {}, "no report to choose"),
        (ODD, tagger, {"size": 0}, "size must be"),
        (ODD, tagger, {"labelled": [marked("a [pump:Device]")]}, "first adapt it"),
        (ODD, DictionaryTagger().fit(corpus), {}, "gives no probabilities"),
    ]:
        with pytest.raises(InputError, match=cause):
            choose_reports(reports, model, **options)


def test_the_command_writes_the_reports_with_their_ids(command):
    Path("raw.csv").write_text(f"id,narrative\nA,{PLAIN[0]}\nB,{ODD[0]}\n")
    assert "Chose 1 " in command("choose", "raw.csv", "--size", "1", "-o", "next.jsonl")
    assert [(one.id, one.entities) for one in read_reports("next.jsonl")] == [("B", [])]
