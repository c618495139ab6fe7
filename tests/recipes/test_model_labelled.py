from aetagger.labels import FAERS_LABELS
from resources.model_labelled.corpus import invented_narratives
from resources.model_labelled.wordings import generated_sentences


def test_markup_becomes_spans_with_the_nine_labels():
    documents = invented_narratives()
    assert {e.label for document in documents for e in document.entities} == set(FAERS_LABELS)
    assert not [document.id for document in documents if set("[]\\") & set(document.text)]


def test_offsets_skip_the_markup():
    by_text = {document.text: document for document in invented_narratives()}
    entities = by_text["Rash after 20 mg of lisinopril."].entities
    assert [(entity.text, entity.label) for entity in entities] == [
        ("Rash", "AE"),
        ("20 mg", "Dosage"),
        ("lisinopril", "Medication"),
    ]


def test_generated_sentences_repeat_and_keep_no_markup():
    arguments = invented_narratives(), ["gout"], 2000
    sentences = generated_sentences(*arguments)
    assert sentences == generated_sentences(*arguments)
    assert {e.label for sentence in sentences for e in sentence.entities} == set(FAERS_LABELS)
    assert not [one.text for one in sentences if set("[]{}|<\\") & set(one.text)]
