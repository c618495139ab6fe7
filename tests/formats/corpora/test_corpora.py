"""Each sample follows the layout of its tool's own exports."""

import json

import pytest

from aetagger.document import Relation
from aetagger.errors import InputError
from aetagger.formats.reading import read_corpus, splits_of

TEXT = "😷 rash after aspirin 81 mg"
SPANS = [("rash", "AE"), ("aspirin", "Medication"), ("81 mg", "Dosage")]
DOSE = [Relation("dosage", 1, 2)]


@pytest.mark.parametrize(
    "tags", ["I-AE I-AE B-AE O I-Drug", "B-AE I-AE B-AE O B-Drug", "B-AE E-AE S-AE O U-Drug"]
)
def test_conll_schemes(tags, write, read):
    rows = zip(["chest", "pain", "rash", "on", "MMR"], tags.split(), strict=True)
    result = read(write("a.txt", "# a comment\n" + "".join(f"{w}\tNN\t{tag}\n" for w, tag in rows)))
    assert result.spans == [("chest pain", "AE"), ("rash", "AE"), ("MMR", "Drug")]


def test_conll_reports_and_faults(write, read):
    start = "-DOCSTART- -X- O O\n\n"
    result = read(write("a.conll", f"{start}a B-X\n\nb I-X\n\nc\n\n{start}d O\n"))
    assert (result.rows, result.spans) == (
        [("a:1", "a\nb"), ("a:2", "d")],
        [("a", "X"), ("b", "X")],
    )
    assert "line 7" in result.errors[0]


def test_brat_policy(write, read):
    write("a.txt", "leg and arm pain\nat night, aspirin 81 mg")
    lines = [
        "T1\tAE 0 3;12 16\tleg pain",
        "T2\tAE 8 16;17 25\tarm pain at night",
        "T3\tMedication 27 34\taspirin",
        "T4\tDosage 35 40\t81 mg",
        "E1\tMedication:T3 ",
        "R1\tMODIFY Arg1:T4 Arg2:E1\t",
        "R2\tBEFORE Arg1:T1 Arg2:T2",
    ]
    result = read(write("a.ann", "\r\n".join(lines)))
    assert [text for text, _ in result.spans[:3]] == ["leg", "arm pain\nat night", "pain"]
    assert result.documents[0].relations == [Relation("dosage", 3, 4)]
    assert result.losses["discontinuous mentions, split into their fragments"] == 1
    assert result.losses["relations of other types"] == 1


@pytest.mark.parametrize(
    ("text", "start"), [("a\r\nrash", 3), ("a\r\nrash", 2), ("\ufeffrash", 1), ("\ufeffrash", 0)]
)
def test_brat_offsets_follow_the_quoted_words(text, start, write, read):
    write("a.txt", text)
    assert read(write("a.ann", f"T1\tAE {start} {start + 4}\trash\n")).spans == [("rash", "AE")]


def test_brat_with_an_edited_text_is_refused(write):
    write("a.txt", "Mild rash")
    with pytest.raises(InputError, match=r"a\.ann: the span 0-4"):
        read_corpus(write("a.ann", "T1\tAE 0 4\trash\n"))


def test_a_text_that_nobody_annotated_is_not_a_negative_example(tmp_path, write):
    for name, content in {"a.txt": "Fine", "a.ann": "", "README.txt": "Rash means AE"}.items():
        write(name, content)
    assert [document.id for document in read_corpus(tmp_path)] == ["a"]


def test_pubtator(write, read):
    lines = ["7|t|Rash.", "7|a|On aspirin.", "7\t0\t4\tRash\tDisease\tD005076"]
    lines += ["7\t9\t16\taspirin\tChemical\t-1", "7\tCID\tD001241\tD005076", "", "8|t|None", "8|a|"]
    result = read(write("cdr.txt", "\n".join(lines)))
    assert result.rows == [("7", "Rash. On aspirin."), ("8", "None")]
    rash, aspirin = result.documents[0].entities
    assert (rash.concept.id, aspirin.text, aspirin.concept) == ("D005076", "aspirin", None)


def test_pubtator_with_shifted_offsets_is_reported(write, read):
    result = read(write("a.pubtator", "7|t|A rash.\n7\t0\t4\trash\tAE\n\n8|t|Fine\n"))
    assert result.rows == [("8", "Fine")]
    assert "line 1: the span 0-4" in result.errors[0]


# Java and JavaScript count the emoji twice.
JAVA = [(3, 7, "rash", "AE"), (14, 21, "aspirin", "Medication"), (22, 27, "81 mg", "Dosage")]
POINTS = [(start - 1, end - 1, text, label) for start, end, text, label in JAVA]


def test_knowtator_1(tmp_path, write, read):
    write("corpus/a.txt", TEXT)
    mentions = "".join(
        f'<annotation><mention id="m{start}"/><annotator id="x">x</annotator>'
        f'<span start="{start}" end="{end}"/><spannedText>{text}</spannedText></annotation>'
        f'<classMention id="m{start}"><mentionClass id="{label}">{text}</mentionClass>'
        f'<hasSlotMention id="s{start}"/></classMention>'
        for start, end, text, label in JAVA
    )
    link = '<mentionSlot id="has_dose"/><complexSlotMentionValue value="m22"/>'
    link = f'<complexSlotMention id="s14">{link}</complexSlotMention>'
    write(
        "saved/a.txt.knowtator.xml",
        f'<annotations textSource="a.txt">{mentions}{link}</annotations>',
    )
    result = read(tmp_path)
    assert (result.rows, result.spans) == ([("a", TEXT)], SPANS)
    assert result.documents[0].relations == DOSE


def test_knowtator_2(tmp_path, write, read):
    write("Articles/a.txt", TEXT)
    mentions = "".join(
        f'<annotation id="m{start}" type="identity"><class id="urn:{label}" label="{label}"/>'
        f'<span start="{start}" end="{end}">{text}</span></annotation>'
        for start, end, text, label in JAVA
    )
    document = f'<document id="a" text-file="a.txt">{mentions}</document>'
    write("Annotations/a.xml", f"<knowtator-project>{document}</knowtator-project>")
    result = read(tmp_path)
    assert (result.rows, result.spans) == ([("a", TEXT)], SPANS)


def test_knowtator_cannot_name_a_file_elsewhere(write, read):
    secret = write("private/secret.txt", "private")
    result = read(write("set/in/a.xml", f'<annotations textSource="{secret}"/>'))
    assert result.rows == []
    assert "its text is not beside it" in result.errors[0]


def test_clamp(write, read):
    mentions = "".join(
        f'<typesystem:ClampNameEntityUIMA xmi:id="{start}" sofa="1" begin="{start}" end="{end}" '
        f'semanticTag="{label}" assertion="absent"/>'
        for start, end, _, label in JAVA
    )
    xmi = f"""<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
      xmlns:typesystem="http:///edu/uth/clamp/nlp/typesystem.ecore">{mentions}
      <typesystem:ClampRelationUIMA xmi:id="40" entFrom="14" entTo="22" semanticTag="hasAttr"/>
      <cas:Sofa xmi:id="1" sofaString="{TEXT}&#13;&#10;"/></xmi:XMI>"""
    result = read(write("a.xmi", xmi))
    [document] = result.documents
    assert (document.text, result.spans, document.relations) == (f"{TEXT}\r\n", SPANS, DOSE)
    assert document.entities[0].assertion == "negated"


@pytest.mark.parametrize("mentions", [JAVA, POINTS], ids=["old offsets", "code points"])
def test_label_studio(mentions, write):
    values = [{"start": a, "end": b, "text": text, "labels": [x]} for a, b, text, x in mentions]
    result = [{"id": v["text"], "type": "labels", "value": v} for v in values]
    result.append({"type": "relation", "from_id": "81 mg", "to_id": "aspirin", "labels": []})
    annotations = [{"result": result}, {"result": [], "was_cancelled": True}]
    tasks = [
        {"id": 1, "data": {"text": TEXT}, "annotations": annotations},
        {"id": 2, "data": {"text": TEXT}, "annotations": [], "predictions": [{"result": result}]},
    ]
    [full] = read_corpus(write("full.json", json.dumps(tasks)))
    [brief] = read_corpus(write("min.json", json.dumps([{"id": 1, "text": TEXT, "ner": values}])))
    assert full.entities == brief.entities
    assert (full.id, [(e.text, e.label) for e in full.entities], full.relations) == (
        "1",
        SPANS,
        DOSE,
    )


def test_doccano(write, read):
    triples = [[start, end, label] for start, end, _, label in JAVA]
    entities = [{"id": a, "start_offset": a, "end_offset": b, "label": x} for a, b, x in triples]
    relations = [{"id": 0, "from_id": 14, "to_id": 22, "type": "Dosage"}]
    lines = [
        {"id": 1, "text": TEXT, "label": triples, "Comments": []},
        {"id": 2, "data": TEXT, "label": triples},
        {"id": 3, "text": TEXT, "entities": entities, "relations": relations},
        {"id": 4, "text": "Fine", "entities": [], "relations": []},
        {"id": 5, "data": "Fine", "label": []},
    ]
    result = read(write("all.jsonl", "\n".join(map(json.dumps, lines))))
    assert (len(result.rows), result.spans, result.errors) == (5, SPANS * 3, [])
    assert result.documents[2].relations == DOSE


def test_offsets_that_pandas_made_floats_are_read(write, read):
    line = '{"text": "Rash", "entities": [{"start": 0.0, "end": 4.0, "label": "AE"}]}'
    assert read(write("a.jsonl", line)).spans == [("Rash", "AE")]


def test_nested_gold_stays(write):
    spans = [{"start": 0, "end": 6, "label": "Drug"}, {"start": 0, "end": 15, "label": "AE"}]
    [document] = read_corpus(
        write("a.jsonl", json.dumps({"text": "statin myopathy", "entities": spans}))
    )
    assert [entity.text for entity in document.entities] == ["statin", "statin myopathy"]


def test_a_folder_of_splits_never_mixes_them(tmp_path, write):
    for name in ("train", "my_test"):
        file = write(f"{name}.conll", f"{name} O\n")
    assert (splits_of(tmp_path), splits_of(file)) == (("train", "test"), ())
    assert [document.text for document in read_corpus(tmp_path)] == ["train"]
    assert read_corpus(tmp_path, default_split="test") == read_corpus(file, default_split="train")
    with pytest.raises(InputError, match="no validation split"):
        read_corpus(tmp_path, split="validation")
    with pytest.raises(InputError, match="no splits"):
        read_corpus(file, split="test")
