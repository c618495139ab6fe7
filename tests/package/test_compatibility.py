"""Saved files must keep opening. After a release, add to what is recorded here and change nothing.

format1/ holds files saved by the first release, and its answers: see format1/save.py.
lexical_crf.model is a CRF with lexical features, trained on examples/annotator_a.jsonl (invented).
"""

import json
from pathlib import Path

import msgspec
import pytest

from aetagger import CRFTagger, read_corpus, write_documents
from aetagger.analysis.variants import VARIANTS_FILE
from aetagger.features.catalogue import BUILT_IN, build_groups
from aetagger.features.records import record_groups
from aetagger.resources.loader import resource_digest
from aetagger.text.batch import Batch

FORMAT_1 = Path(__file__).with_name("format1")
ANSWERS = json.loads((FORMAT_1 / "answers.json").read_text())

# These cover the hashes of the terminology, the word classes and the syntax model.
FINGERPRINTS = {
    "bag_of_words": "20653de20769a0fd",
    "lexical": "e6f98fad50aef1c3",
    "affix": "c1e0c318a1c7c2ce",
    "morphological": "d69e21f5abf2f0d8",
    "syntactic": "7770d3b8bbbc84d5",
    "semantic": "72ea8a7b8b5cf7bd",
    "negation_hedge": "9e92ba9170d3badc",
    "connective": "0f0bbe3289720128",
    "history": "26ded21b84dc4487",
    "word_classes": "4e65ed820ddd1405",
    "word_vectors": "a12dd470e1073842",
    "context": "148a350ed1a4ddce",
    "sections": "611f166ddfdf91cc",
    "stem": "3e689ca9e7d362b5",
}


def assert_holds(new, old):
    """Assert that JSON data holds all of the old data. Its objects may have gained keys."""
    if isinstance(old, dict):
        for key in old:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


@pytest.mark.parametrize("name", ANSWERS["models"])
def test_a_format_1_model_gives_the_answers_that_it_gave_when_saved(name, tmp_path):
    recorded = ANSWERS["models"][name]
    opened = CRFTagger.load(FORMAT_1 / f"{name}.model", steps=())
    opened.save(tmp_path / "again.model")
    for tagger in opened, CRFTagger.load(tmp_path / "again.model", steps=()):
        assert type(tagger).__name__ == recorded["tagger"]
        for parameter, value in recorded["parameters"].items():
            # `features` comes back as the list of the model's groups.
            assert parameter == "features" or getattr(tagger, parameter) == value
        entities = [one for report in tagger.predict(ANSWERS["texts"]) for one in report.entities]
        assert [[one.start, one.end, one.label, one.score] for one in entities] == [
            [*span, pytest.approx(score, abs=1e-3)] for *span, score in recorded["entities"]
        ]


def test_json_lines_of_the_first_release_open_whole(tmp_path):
    def records(path):
        return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))

    saved = records(FORMAT_1 / "reports.jsonl")
    documents = read_corpus(FORMAT_1 / "reports.jsonl")
    for record, document in zip(saved, documents, strict=True):
        record["id"] = record["id"] or document.id  # a blank ID is replaced by the line's place
    assert_holds(json.loads(msgspec.json.encode(documents)), saved)
    write_documents(documents, tmp_path / "again.jsonl")
    assert read_corpus(tmp_path / "again.jsonl") == documents


def test_built_in_groups_have_the_fingerprints_that_saved_models_record():
    records = record_groups(build_groups(list(BUILT_IN), CRFTagger().sources()), Batch([]), list)
    assert {record["name"]: record["fingerprint"] for record in records} == FINGERPRINTS


def test_word_variants_have_the_hash_that_metamap_models_record():
    assert resource_digest(VARIANTS_FILE) == "1700cf5108d08033"
