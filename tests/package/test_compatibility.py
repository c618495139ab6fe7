"""Saved models must keep opening. After a release, add to what is recorded here and change nothing.

format1.model is a CRF with lexical features, trained on examples/annotator_a.jsonl (invented).
"""

from pathlib import Path

import pytest

from aetagger import CRFTagger
from aetagger.analysis.variants import VARIANTS_FILE
from aetagger.features.catalogue import BUILT_IN, build_groups
from aetagger.features.records import record_groups
from aetagger.resources.loader import resource_digest
from aetagger.text.batch import Batch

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
}


def test_a_format_1_file_gives_the_answers_that_it_gave_when_saved():
    tagger = CRFTagger.load(Path(__file__).with_name("format1.model"))
    text = (
        "He was given zorvalimab 20 mg orally for gout. Two days later he presented with dizziness."
    )
    entities = tagger.tag(text).entities
    assert [(one.text, one.label) for one in entities] == [
        ("zorvalimab", "Medication"),
        ("20 mg", "Dosage"),
        ("orally", "Route"),
        ("gout", "Indication"),
        ("dizziness", "AE"),
    ]
    assert [one.score for one in entities] == pytest.approx(
        [0.8182, 0.8051, 0.7071, 0.4538, 0.5561], abs=1e-3
    )


def test_built_in_groups_have_the_fingerprints_that_saved_models_record():
    records = record_groups(build_groups(list(BUILT_IN), CRFTagger().sources()), Batch([]))
    assert {record["name"]: record["fingerprint"] for record in records} == FINGERPRINTS


def test_word_variants_have_the_hash_that_metamap_models_record():
    assert resource_digest(VARIANTS_FILE) == "1700cf5108d08033"
