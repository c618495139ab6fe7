import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aetagger.analysis.backends.candidates import exact_terms
from aetagger.analysis.backends.matches import id_column
from aetagger.analysis.concepts import concept_ids, concept_types
from aetagger.resources.word_classes import CLASS_COUNTS, common_words, word_classes, word_vectors
from aetagger.text.batch import Batch
from resources.supplement import expand

WORDS = ["ALL", "all", "MS", "JOINTS", "chest", "pain", "flu", "shot", "Taxol", "-", ".", "\n", "é"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join), max_size=4)


def types_of(text):
    batch = Batch([text])
    return dict(zip(batch.words.values(), concept_types(batch).values(), strict=True))


@pytest.mark.parametrize(
    ("term", "semantic_type"),
    [
        ("lisinopril", "T121"),
        ("ZYRTEC", "T121"),
        ("flu shot", "T129"),
        ("Comirnaty", "T129"),
        ("Guillain-Barré syndrome", "T047/nervous"),
        ("pins and needles", "T184/nervous"),
        ("redness at inj site", "T184"),
        ("diarrhoea", "T184"),
        ("lumbar puncture", "T060/nervous"),
        ("cbc", "T059"),
        ("plasmapheresis", "T061"),
    ],
)
def test_a_term_is_covered_whole(term, semantic_type):
    first, *others = concept_types(Batch([term])).values()
    assert first == f"B-{semantic_type}"
    assert set(others) <= {f"I-{semantic_type}"}


def test_ordinary_words_are_not_terms():
    assert set(types_of("Today he gave no sign of it, as ever, and all was soft").values()) == {""}


@pytest.mark.parametrize("text", ["AFTER TAXOL, ALL JOINTS HURT", "She wrote: ALL JOINTS HURT"])
def test_an_acronym_is_not_matched_among_capitals(text):
    assert types_of(text)["ALL"] == ""


def test_an_acronym_is_matched_where_it_stands_out():
    assert types_of("History of ALL, now on TAXOL")["ALL"] == "B-T191"
    assert types_of("AFTER TAXOL, ALL JOINTS HURT")["TAXOL"] == "B-T121"


def test_synonyms_share_a_concept():
    assert concept_ids(Batch(["Tylenol or paracetamol"])).values() == ["D000082", "", "D000082"]


@given(TEXTS)
def test_a_text_is_analysed_alike_in_any_batch(texts):
    batch = Batch(texts)
    for analysis in (concept_types, concept_ids):
        alone = [key for text in texts for key in analysis(Batch([text])).values()]
        assert analysis(batch).values() == alone
    assert id_column(batch, exact_terms(batch)).values() == concept_ids(batch).values()


def test_word_classes_group_like_words():
    assert len(word_classes("fever")) == len(CLASS_COUNTS)
    assert word_classes("advil")[0] == word_classes("motrin")[0] != word_classes("fever")[0]
    assert word_classes("zorvalimab") == ()


def test_vectors_have_unit_length():
    words, vectors = word_vectors()
    assert vectors.shape == (len(words), 100)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=0.02)


def test_common_words_are_single_tokens():
    words = common_words()
    assert len(set(words)) == len(words)
    assert Batch([" ".join(words)]).words.values() == words


def test_supplement_patterns_expand():
    assert list(expand("{arm,leg} {joint,} pain")) == [
        "arm joint pain",
        "arm pain",
        "leg joint pain",
        "leg pain",
    ]
