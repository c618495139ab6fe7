"""A saved model keeps no word that one report alone has. All the names here are invented."""

import io
import zipfile

import pytest

from aetagger import (
    ClassifierTagger,
    CRFTagger,
    Document,
    FeatureGroup,
    NBTagger,
    Pair,
    SVMTagger,
    Template,
)
from aetagger.linear.groups import lower_words, words
from aetagger.text.column import Column

# The surname, its stem and its affixes, and the record number.
SECRETS = "qzywkovics", "qzywkov", "qzy-", "qzyw-", "-vics", "7719305"
SENTENCE = "Mrs Qzywkovics, record 7719305, had [zorbitis:AE]. QZYWKOVICS had [rash:AE] 7719305."


def first_word(batch):
    """A column that shows every token a word from elsewhere, with fixed keys."""
    return Column(
        batch.words.ids[batch.document_bounds[batch.document_ids] + 1], tuple(batch.words.keys)
    )


OWN = FeatureGroup(
    "own",
    [
        Template("backwards", lambda word: [word[::-1], word.upper()]),
        Template("triple", column=Pair(Pair(words, lower_words), words, 2)),
        Template("elsewhere", column=first_word),
    ],
)
FEATURES = ["all", "stem", OWN]


def saved_text(tagger, tmp_path):
    tagger.save(tmp_path / "m.model")
    with zipfile.ZipFile(io.BytesIO((tmp_path / "m.model").read_bytes())) as archive:
        return archive.read("manifest.json").decode().lower()


@pytest.mark.parametrize(
    "tagger",
    [
        CRFTagger(features=FEATURES, c1=0),
        CRFTagger(features=FEATURES, c1=0, solver="crfsuite"),
        CRFTagger(features=FEATURES, c1=0, base="faers"),
        SVMTagger(features=FEATURES),
        NBTagger(features=FEATURES),
        ClassifierTagger(features=FEATURES),
    ],
    ids=["adagrad", "crfsuite", "adapted", "svm", "nb", "classifier"],
)
def test_no_learner_keeps_a_word_of_one_report(tagger, training, marked, tmp_path):
    text = saved_text(tagger.fit([*training, marked(SENTENCE)]), tmp_path)
    assert "zorbitis" in text
    assert [secret for secret in (*SECRETS, "scivokwyzq") if secret in text] == []


@pytest.mark.parametrize(
    ("shared", "is_kept"),
    [({}, True), ({"id": "R-1"}, False), ({"group": "R-1"}, False)],
)
def test_documents_of_one_report_count_once(shared, is_kept, training, marked, tmp_path):
    parts = [marked(SENTENCE, **shared), Document("Qzywkovics went home.", **shared)]
    assert ("qzywkovics" in saved_text(NBTagger().fit(training + parts), tmp_path)) == is_kept


def test_a_copy_or_an_uncertain_span_makes_no_word_public(training, marked, tmp_path):
    unsure = marked("Record [7719305:O].")
    tagger = NBTagger().fit([*training, *[marked("Mrs Qzywkovics had [rash:AE].")] * 3, unsure])
    assert [secret for secret in SECRETS if secret in saved_text(tagger, tmp_path)] == []
