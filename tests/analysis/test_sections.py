"""All texts are invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aetagger.analysis.sections import sections
from aetagger.text.batch import Batch


def section_of(text, word):
    batch = Batch([text])
    return sections(batch).values()[batch.words.values().index(word)].partition(" ")[0]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("PMH: gout, X", "history"),
        ("Past medical history:\n- gout\n- X", "history"),
        ("ALLERGIES\ncodeine\nX", "allergies"),
        ("Medical history: Gout. X. Asthma.", "history"),
        ("Family history:\nMother: X", "family"),
        ("Concomitant products included aspirin and X.", "concomitant"),
        ("Company comment: The case is confounded. It may be X.", "comment"),
        ("PMH: gout. Allergies: X", "allergies"),
        ("PMH:\n1. gout\n2. asthma\nNew X on arms", ""),
        ("PMH:\ngout\n\nX", ""),
        ("PMH: gout\nX since Monday", ""),
        ("PMH: gout. She had X.", ""),
        ("PMH: gout, presented with X", ""),
        ("Her history and X were reviewed.", ""),
        ("Concomitant products included aspirin. X followed.", ""),
    ],
)
def test_how_far_a_section_reaches(text, wanted):
    assert section_of(text, "X") == wanted


PIECES = ["PMH", "Comment", ":", "-", "1.", "gout", "she", "history included", ".", "\n", "\n\n"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join), max_size=4))
def test_no_section_runs_into_the_next_report(texts):
    alone = [key for text in texts for key in sections(Batch([text])).values()]
    assert sections(Batch(texts)).values() == alone
