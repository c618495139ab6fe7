"""Whole exports of labelling tools, with what they hold besides annotations."""

import json
import re

import pytest

from aetagger import InputError, read_corpus, write_documents


def spans(documents):
    return [[(entity.text, entity.label) for entity in one.entities] for one in documents]


def test_doccano_gives_each_text_once_with_its_labels(tmp_path, write):
    for member, labelled in (("admin", None), ("ann", 1), ("bob", 2)):
        records = (
            {"id": id, "text": text, "label": [[0, 4, "AE"]] * (id == labelled), "Comments": []}
            for id, text in ((1, "Rash"), (2, "Pain"), (3, "Fine"))
        )
        write(f"{member}.jsonl", "\n".join(map(json.dumps, records)))
    assert spans(read_corpus(tmp_path)) == [[("Rash", "AE")], [("Pain", "AE")], []]


def test_label_studios_short_export_gives_each_task_once(write, read):
    label = [{"start": 0, "end": 4, "labels": ["AE"]}]
    records = [{"id": 1, "text": "Rash", "label": label, "annotation_id": id} for id in (7, 8)]
    result = read(write("a.json", json.dumps(records)))
    assert (result.spans, result.losses) == (
        [("Rash", "AE")],
        {"other annotations of the same task": 1},
    )


def test_an_ehost_project(tmp_path, write):
    annotation = """<annotations textSource="a.txt"><annotation><mention id="m"/>
      <span start="0" end="4"/></annotation>
      <classMention id="m"><mentionClass id="AE"/></classMention></annotations>"""
    write("config/projectschema.xml", "<eHOST_Project_Configure/>")
    write("corpus/a.txt", "Rash")
    for folder in ("saved", "adjudication"):
        write(f"{folder}/a.txt.knowtator.xml", annotation)
    assert spans(read_corpus(tmp_path)) == [[("Rash", "AE")]]


def test_a_suffix_in_capitals_does_not_make_a_file_its_own_text(write, read):
    write("a.txt", "Rash")
    assert read(write("a.txt.knowtator.XML", "<annotations/>")).rows == [("a", "Rash")]


def test_only_an_empty_fragment_is_dropped(tmp_path, write, read):
    write("Articles/a.txt", "Rash after aspirin.")
    write(
        "Annotations/a.xml",
        """<knowtator-project><document id="a"><annotation id="1"><class id="AE"/>
        <span start="0" end="4">Rash</span><span start="10" end="10"/>
        </annotation></document></knowtator-project>""",
    )
    result = read(tmp_path)
    assert (result.spans, result.losses) == ([("Rash", "AE")], {"empty spans": 1})


def test_label_studio_spells_a_line_break(write):
    value = {"start": 0, "end": 10, "text": "chest\\npain", "labels": ["AE"]}
    task = {"data": {"text": "chest\npain"}, "annotations": [{"result": [{"value": value}]}]}
    assert spans(read_corpus(write("a.json", json.dumps([task])))) == [[("chest\npain", "AE")]]


@pytest.mark.parametrize(("start", "texts"), [("-X- O\n", ["a", "b"]), ("-X- O O\n\n", ["a\nb"])])
def test_label_studios_conll_has_a_task_in_each_block(start, texts, write):
    path = write("a.conll", f"-DOCSTART- {start}a -X- _ B-AE\n\nb -X- _ O\n")
    assert [document.text for document in read_corpus(path)] == texts


def test_tags_without_a_type_get_one_label(write):
    path = write("a.tsv", "Severe\tO\nskin rash\tB\nitch\tI\nfever\tB\n")
    assert spans(read_corpus(path)) == [[("skin rash itch", "Entity"), ("fever", "Entity")]]


def test_webanno_is_refused_by_name(write):
    xmi = '<XMI><Event begin="0" end="4" value="AE"/><Sofa sofaString="Rash"/></XMI>'
    for path in (write("a.xmi", xmi), write("a.tsv", "#FORMAT=WebAnno TSV 3.3\n")):
        with pytest.raises(InputError, match="WebAnno"):
            read_corpus(path)


def test_brat_can_parse_concepts_that_name_no_vocabulary(tmp_path, write):
    lines = "1|t|Rash on ACE\n1\t0\t4\tRash\tDisease\tOMIM:123\n1\t8\t11\tACE\tGene\t1234\n"
    write_documents(read_corpus(write("a.pubtator", lines)), tmp_path / "out", format="brat")
    written = (tmp_path / "out/1.ann").read_text()
    assert re.findall(r"Reference T\d (\S+)\t\S", written) == ["OMIM:123", "Unknown:1234"]
