from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from aetagger.document import Document, Entity, Fact, Term
from aetagger.highlight import segments


@given(st.text(min_size=1), st.data())
def test_segments_rebuild_the_text_and_every_mention(text, data):
    edges = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    entities = [Entity(*span, "AE") for span in data.draw(st.lists(edges, max_size=6))]
    pieces = list(segments(text, entities))
    assert "".join(piece.text for piece in pieces) == text
    for index, entity in enumerate(entities):
        own = [piece for piece in pieces if index in piece.covering]
        assert "".join(piece.text for piece in own) == text[entity.start : entity.end]
        assert [piece for piece in pieces if index in piece.ending] == own[-1:]


def test_a_notebook_shows_mentions_with_their_labels_in_words():
    document = Document("😷 No fever.", [Entity(5, 10, "AE", assertion="negated")], "R-1")
    root = ElementTree.fromstring(document._repr_html_().replace("<br>", ""))
    assert list(root.itertext()) == ["R-1", "😷 No ", "fever", "AE, negated", "."]
    assert ["".join(mark.itertext()) for mark in root.iter("mark")] == ["fever"]


def test_a_notebook_gets_text_and_never_markup():
    markup = '"><script>x</script>\ud800'
    html = Document(markup, [Entity(0, 5, markup)], markup)._repr_html_()
    assert b"<script" not in html.encode()
    assert html.count("&lt;/script&gt;") == 3


def test_a_notebook_says_when_there_is_no_narrative():
    assert "No narrative" in Document("")._repr_html_()


def test_roles_facts_and_terms_show_in_a_notebook():
    drugs = [Entity(start, start + 5, "Medication", role="suspect") for start in (0, 7)]
    facts = [
        Fact("action", "withdrawn", 0, 1, entity=0),
        Fact("age", 1 / 12, 0, 1),
        Fact("lot", "A_1\x1b<b>", 0, 1, entity=1),
        *[Fact("seriousness", "life_threatening", 0, 1)] * 2,
    ]
    terms = [Term("Red\nskin", 0.9, 0, 1), Term("Itch", 0.8, 0, 1)]
    html = Document("Zorva, ZORVA", drugs, facts=facts, terms=terms)._repr_html_()
    assert "Medication, suspect" in html
    assert "Facts: age 0.0833, life threatening; Zorva: withdrawn, lot A_1\x1b&lt;b&gt;" in html
    assert "Terms: Red skin; Itch" in html
