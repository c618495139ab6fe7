import pytest

from aetagger import Document, Entity, Fact, InputError, Relation, read_corpus, write_documents

REPORT = Document(
    "Mild rash on aspirin",
    [Entity(0, 4, "Severity"), Entity(5, 9, "ADR"), Entity(5, 9, "WD"), Entity(13, 20, "Drug")],
    id="1",
    annotated_labels=["Severity", "ADR", "WD", "Drug"],
    relations=[Relation("event", 3, 1), Relation("event", 3, 2), Relation("dosage", 3, 0)],
    facts=[Fact("lot", "A1", 0, 4, entity=3)],
)


@pytest.fixture
def path(tmp_path):
    write_documents([REPORT], tmp_path / "a.jsonl")
    return tmp_path / "a.jsonl"


def test_labels_merge_and_drop_and_links_follow(path):
    [report] = read_corpus(path, label_map={"ADR": "AE", "WD": "AE", "Severity": None})
    assert [(e.text, e.label) for e in report.entities] == [("rash", "AE"), ("aspirin", "Drug")]
    assert report.annotated_labels == ["AE", "Drug"]
    assert (report.relations, report.facts[0].entity) == ([Relation("event", 1, 0)], 1)


def test_labels_can_be_swapped(path):
    [report] = read_corpus(path, label_map={"ADR": "Drug", "Drug": "ADR"})
    assert [entity.label for entity in report.entities] == ["Severity", "Drug", "WD", "ADR"]


def test_a_label_that_matches_nothing_is_named(path, caplog):
    read_corpus(path, label_map={"adr": "AE"})
    assert "named 'adr'. The corpus has 'ADR', 'Drug'" in caplog.text


def test_a_map_must_be_a_dict(path):
    with pytest.raises(InputError, match="must be a dict"):
        read_corpus(path, label_map=["ADR=AE"])


def test_the_command(path, command):
    printed = command("convert", path, "--map", "ADR=AE", "--map", "WD=", "-o", "b.jsonl")
    assert "spans of the dropped label WD: 1" in printed
    assert [e.label for e in read_corpus("b.jsonl")[0].entities] == ["Severity", "AE", "Drug"]
    assert "OLD=NEW" in command("convert", path, "--map", "ADR", status=2)
    assert "two new names" in command("convert", path, "--map", "A=B", "--map", "A=C", status=2)
