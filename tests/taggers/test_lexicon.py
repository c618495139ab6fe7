"""All the texts and products here are invented."""

import json
import pickle
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aetagger import CRFTagger, Document, InputError
from aetagger.models.lexicon import UserLexicon
from aetagger.text.batch import Batch
from aetagger.text.spans import labels_of, to_entities, to_spans


def corrected(document, lexicon):
    """Treat the document's entities as what a model found."""
    batch = Batch([document.text])
    found = to_spans(batch, [document], tuple(sorted({"AE", *labels_of([document])})))
    entities = to_entities(batch, UserLexicon(lexicon).apply(batch, found))
    return [f"{one.text}:{one.label}" for one in entities]


@pytest.mark.parametrize(
    ("markup", "lexicon", "expected"),
    [
        ("had BRAIN-zaps", {"brain zaps": "AE"}, ["BRAIN-zaps:AE"]),
        ("had brain zaps", {"brain zaps": "ae"}, ["brain zaps:AE"]),
        ("took [Zorva:AE] XR", {"Zorva XR": "Drug", "Zorva": "AE"}, ["Zorva XR:Drug"]),
        ("had [awful zaps:AE]", {"zaps": "AE"}, ["zaps:AE"]),
        ("had [chest pain:AE]", {"pain": "AE"}, ["chest pain:AE"]),
        ("had [chest pain:AE]", {"chest": "Site"}, ["chest:Site"]),
        ("had [zaps and nausea:AE]", {"zaps": "AE"}, ["zaps:AE", "nausea:AE"]),
        ("[Cold:AE], [cold sweat:AE]", {"cold": "O"}, ["cold sweat:AE"]),
        ("the [Rash:AE] Clinic saw a [rash:AE]", {"rash clinic": "o"}, ["rash:AE"]),
        ("cold pack for a cold", {"cold": "AE", "cold pack": "O"}, ["cold:AE"]),
        ("all had ALL", {"ALL": "AE"}, ["ALL:AE"]),
        ("took Zorva", {"Zorva®": "Drug"}, ["Zorva:Drug"]),
        ("zapster", {"zaps": "AE"}, []),
        ("a [rash:AE]", {}, ["rash:AE"]),
    ],
)
def test_the_lexicon_overrules_the_model(markup, lexicon, expected, marked):
    assert corrected(marked(markup), lexicon) == expected


WORDS = st.sampled_from(["chest", "pain", "rash", "and", "zaps"])
PHRASES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


@given(
    st.lists(PHRASES | PHRASES.map("[{}:AE]".format), max_size=6).map(" ".join),
    st.dictionaries(PHRASES, st.sampled_from(["AE", "Site", "O"]), max_size=4),
)
def test_spans_stay_in_order_and_apart(marked, markup, lexicon):
    batch = Batch([(document := marked(markup)).text])
    spans = UserLexicon(lexicon).apply(batch, to_spans(batch, [document], ("AE",)))
    entities = to_entities(batch, spans)
    assert all(one.end <= following.start for one, following in pairwise(entities))
    assert all(one.label in ("AE", "Site") for one in entities)


def test_later_steps_see_a_listed_phrase_as_any_other_mention():
    lexicon = {"blue ones": "Medication", "wobbles": "AE", "zaps": "AE"}
    tagger = CRFTagger.load("faers", lexicon=lexicon, min_score=0.99)
    text = "She took the blue ones and developed wobbles. She denies zaps."
    document = pickle.loads(pickle.dumps(tagger)).tag(text)
    drug, event, denied = document.entities
    assert (drug.role, event.assertion, denied.assertion) == ("suspect", "present", "negated")
    assert [(one.head, one.tail) for one in document.relations] == [(0, 1)]


def test_a_term_that_holds_the_end_of_a_sentence_is_named(caplog):
    UserLexicon({"Zorva": "Drug", "Blip. Extra": "Drug"})
    assert "1 of the lexicon's terms" in caplog.text
    assert "'Blip. Extra'" in caplog.text


def test_a_changed_dict_is_noticed(crf):
    tagger = pickle.loads(pickle.dumps(crf)).set_params(lexicon={"zaps": "AE"})
    assert tagger.tag("zaps").entities
    tagger.lexicon["zaps"] = "O"
    assert not tagger.tag("zaps").entities


def test_a_label_of_unknown_meaning_is_named_once(caplog):
    tagger = CRFTagger.load("faers", lexicon={"pump": "Device"})
    assert [tagger.tag(Document("The pump.")).entities[0].label for _ in "12"] == ["Device"] * 2
    assert caplog.text.count("'Device'") == 1


@pytest.mark.parametrize(
    "content",
    [
        b"term,label\nblue ones,Medication\nrash,O\n",
        "Our list\n\nLabel;Note;Term\nmedication;é;Blue Ones\nO;;RASH\n".encode("cp1252"),
        "TERM\tLABEL\r\nblue ones\tMedication\r\n\r\nrash \tO\r\n".encode("utf-16"),
    ],
)
def test_the_command_reads_a_lexicon_as_people_save_it(content, command):
    Path("terms.csv").write_bytes(content)
    Path("report.txt").write_text("A rash after the blue ones.")
    tagged = json.loads(command("tag", "report.txt", "--lexicon", "terms.csv"))
    assert [(one["text"], one["label"]) for one in tagged["entities"]] == [
        ("blue ones", "Medication")
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("zaps,AE\n", "the columns term and label"),
        ("term,label\nzaps,AE\nrash,\n", "entry 2 needs a term, and a label"),
        ("term,label\nzaps,AE\nZaps,O\n", "entries 1 and 2 give one term two labels"),
        ("term,label\nrash,AE\nzaps, brain,AE\n", "entry 2 has more cells"),
    ],
)
def test_a_bad_lexicon_is_named(content, cause, command):
    Path("terms.csv").write_text(content)
    Path("report.txt").write_text("A rash.")
    assert cause in command("tag", "report.txt", "--lexicon", "terms.csv", status=1)


@pytest.mark.parametrize("lexicon", [5, ["zaps"], {"zaps": None}])
def test_a_lexicon_of_the_wrong_type_is_refused(lexicon):
    with pytest.raises(InputError, match="lexicon"):
        CRFTagger.load("faers", lexicon=lexicon).tag("zaps")
