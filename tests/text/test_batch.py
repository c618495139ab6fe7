"""Tokens and sentences. All texts are invented."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aetagger.text.batch import Batch
from aetagger.text.plain import plain_text
from aetagger.text.sentences import MAX_SENTENCE_TOKENS
from aetagger.text.tokens import fold

characters = st.sampled_from("aAbB019.,;!?'()- \n\r\0\ud800İé\u0301😷") | st.characters()
texts = st.lists(st.lists(characters, max_size=40).map("".join), max_size=4)


def tokens(batch):
    """Return (text's index, start, end) for each token."""
    first = np.arange(len(batch), dtype=np.int32)
    starts, ends = batch.offsets(first, first + 1)
    return list(zip(batch.document_ids.tolist(), starts.tolist(), ends.tolist(), strict=True))


def sentences(batch):
    return batch.slices(batch.sentence_bounds[:-1], batch.sentence_bounds[1:])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("aspirin81mg", "aspirin 81 mg"),
        ("rash/fever;NO cough", "rash / fever ; NO cough"),
        ("feverRash DTaP FluMist", "fever Rash DTaP FluMist"),
        ("Took 0,5 mg, then 1,000 mg.", "Took 0,5 mg , then 1,000 mg ."),
        ("38.5, 39.", "38.5 , 39 ."),
        (
            "She said ''it burns'' and \"it itches\".",
            "She said ' ' it burns ' ' and \" it itches \" .",
        ),
        ("Barre\u0301\0no\u00a0rash", "Barre\u0301 no rash"),
        ("\ud800", "\ud800"),
        (".125 mg (.5ml) of 0·4%", "0.125 mg ( 0.5 ml ) of 0.4 %"),
        ("had a rash.2 days on...5", "had a rash . 2 days on . . . 5"),
        ("50 000 IU, 1 200 000 U, 12\u2009500 U", "50,000 IU , 1,200,000 U , 12,500 U"),
        ("took 2 500 mg tablets, lot 4711 000", "took 2 500 mg tablets , lot 4711 000"),
        ("ﬁbrosis, hepa\xadti\xadtis \xad", "fibrosis , hepatitis"),
        ("thrombocyto-\r\n  penia, NEUTRO-\nPENIA", "thrombocytopenia , NEUTROPENIA"),
        ("drug-\ninduced Stevens-\nJohnson", "drug - induced Stevens - Johnson"),
        ("piperacillin-\ntazobactam", "piperacillin - tazobactam"),
        ("didn&#39;t&nbsp;eat &amp; Barr&eacute; &lt;5", "didn ' t eat & Barré < 5"),
        ("n&v; ALT<b and >3", "n & v ; ALT < b and > 3"),
        ('<p class="x">a <b>rash</b><br/>&lt;br&gt;fever</p>', "a rash fever"),
    ],
)
def test_tokens(text, expected):
    assert Batch([text]).words.values() == expected.split(" ")


@pytest.mark.parametrize(
    ("text", "word", "start"),
    [
        ("Took aspirin.\r\nRash next day.", "Rash", 15),
        ("😷 fever after shot", "fever", 2),
        ("<p>didn&#39;t ﬁnd a hepa-\ntitis rash", "rash", 32),
        ("İlaç: 50 µg, 39°C fever", "fever", 18),
    ],
)
def test_offsets_count_code_points_of_the_unaltered_text(text, word, start):
    batch = Batch(["Another report.", text])
    assert tokens(batch)[batch.words.values().index(word)] == (1, start, start + len(word))


@pytest.mark.parametrize(
    "marked",
    [
        "Pt. took approx. 5 mg p.o. b.i.d. for pain. |No fever.|Rash noted.",
        "severe chest\npain at night",
        "No fever\n|rash on arms\n|vomiting x3",
        "No fever\r\n|rash on arms",
        "The patient went to the clinic that evening and was\nseen for a rash.",
        "Seen by Dr. Gray. |Temp 38.5 today.",
        "1. Rash\n|2. Fever",
        "Symptoms were\n|- rash\n|- fever",
        'She said "it burns." |Then she fainted.',
        "?seizure after the shot. |Was it? |Yes.",
        "rash and\n\n|fever",
        "PT HAD A RASH. |SEEN IN ER.",
        "Took .5 mg. |Slept.",
        "Stevens-\nJohnson syndrome",
    ],
)
def test_sentences(marked):
    assert sentences(Batch([marked.replace("|", "")])) == list(map(str.strip, marked.split("|")))


@pytest.mark.parametrize("tag", ["<br>", "<BR />\n", "</p><p>", "</li>\n<li>"])
def test_html_breaks_end_sentences(tag):
    lines = ["she denies any chest pain, cough or palpitations", "nausea since Monday"]
    assert sentences(Batch([tag.join(lines)])) == lines


fragments = st.sampled_from(
    ["rash", "Fever", "5", "000", ".", " ", "-", "\n", "\xad", "ﬁ", "·", "<br>", "<b>", "&#39;"]
)


@given(st.lists(fragments, max_size=20).map("".join))
def test_a_token_of_irregular_text_reads_as_its_own_slice_does(text):
    batch = Batch([text])
    for (_, start, end), word in zip(tokens(batch), batch.words.values(), strict=True):
        assert Batch([text[start:end]]).words.values() == [word]
        assert not word.isalpha() or plain_text(text[start:end]) == word


@pytest.mark.parametrize("given_texts", [[], [""], [" ", "\n", "\0"]])
def test_nothing_has_no_tokens(given_texts):
    batch = Batch(given_texts)
    assert batch.sentence_bounds.tolist() == [0]
    assert batch.document_bounds.tolist() == [0] * (len(given_texts) + 1)


@pytest.mark.parametrize(
    ("text", "count"),
    [("rash " * 200_000, 200_000), ("7" * 100_000, 1), ("(" * 50_000 + ")" * 50_000, 100_000)],
    ids=["no full stop", "digits", "brackets"],
)
def test_a_run_on_is_cut_into_bounded_sentences(text, count):
    batch = Batch([text])
    assert len(batch) == count
    assert np.diff(batch.sentence_bounds).max() <= MAX_SENTENCE_TOKENS


def test_folding_drops_case_accents_and_typography():
    assert Batch(["BARRÉ didn’t İlaç"]).lower.values() == ["barre", "didn", "'", "t", "ilac"]


@given(texts)
def test_tokens_are_ordered_slices_that_lose_nothing_visible(given_texts):
    batch = Batch(given_texts)
    found = tokens(batch)
    for (owner, start, end), word in zip(found, batch.words.values(), strict=True):
        assert not word.isalpha() or plain_text(given_texts[owner][start:end]) == word
    assert all(a[0] < b[0] or a[2] <= b[1] for a, b in pairwise(found))
    covered = {(owner, place) for owner, start, end in found for place in range(start, end)}
    for owner, text in enumerate(given_texts):
        for place, character in enumerate(text):
            if character.isspace() or character.isprintable():
                assert ((owner, place) in covered) != character.isspace()


@given(texts)
def test_equal_tokens_share_an_id_and_fold_alike(given_texts):
    batch = Batch(given_texts)
    first = np.arange(len(batch), dtype=np.int32)
    assert len(set(batch.slices(first, first + 1))) == len(batch.words.keys)
    assert batch.lower.values() == list(map(fold, batch.words.values()))


@given(texts)
def test_a_text_is_cut_the_same_whatever_its_neighbours(given_texts):
    batch = Batch(given_texts)
    assert sentences(batch) == [one for text in given_texts for one in sentences(Batch([text]))]
    assert set(batch.document_bounds.tolist()) <= set(batch.sentence_bounds.tolist())
