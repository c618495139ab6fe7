import json
from functools import partial

import pytest

from aetagger.document import Relation
from aetagger.errors import InputError
from aetagger.formats.datasets import fda
from aetagger.formats.datasets.catalogue import SPLITS, load_dataset
from aetagger.formats.reading import read_corpus, splits_of


def test_phee_maps_to_the_faers_labels(write):
    text = "Rash in a diabetic with gout on insulin daily"

    def argument(words):
        return {"text": [[words]], "start": [[text.index(words)]]}

    treatment = {
        "Drug": argument("insulin"),
        "Freq": argument("daily"),
        "Disorder": argument("diabetic"),
    }
    subject = {"Disorder": {"text": [["diabetic"], ["gout"]], "start": [[10], [24]]}}
    events = [
        {"event_type": "Adverse_event", "Treatment": treatment, "Effect": argument("Rash")},
        {"event_type": "Potential_therapeutic_event", "Subject": subject, "Effect": argument("on")},
    ]
    record = {"id": "77_3", "context": text, "annotations": [{"events": events}]}
    [document] = read_corpus(write("dev.json", json.dumps(record)))
    labels = [entity.label for entity in document.entities]
    assert (labels, document.group) == (
        ["AE", "Indication", "OSSD", "Medication", "Frequency"],
        "77",
    )
    links = [Relation("event", 3, 0), Relation("indication", 3, 1), Relation("frequency", 3, 4)]
    assert document.relations == links


def test_fda_labels_times_and_splits(tmp_path, write):
    ids = ["10-1", "11-1", "13-1", "564723-1"]  # reserved, test, train, a test report's twin
    write(fda.NARRATIVES, "VAERS_ID,FREE_TEXT\n" + "".join(f"{id},Rash on 1/5\n" for id in ids))
    write(
        fda.CLINICAL,
        "VAERS_ID,FEATURE_TYPE,START_POS,END_POS,TIME_ID,TIME_REL\n"
        "13-1,SYM,0,4,0,AFTER\n13-1,sDx,0,4,1,\n",
    )
    write(
        fda.TEMPORAL,
        "VAERS_ID,ANNOTATION_ID,DATETIME,TIME_TYPE,START_POS,END_POS\n"
        "13-1,0,1/2/2000,Date,0,0\n13-1,1,1/5/2000,Date,8,11\n",
    )
    load = partial(load_dataset, "vaers_fda", folder=tmp_path)
    found = [[document.id for document in load(split)] for split in SPLITS]
    assert found == [["13-1"], [], ["11-1"]]
    [report] = read_corpus(tmp_path / fda.CLINICAL)
    assert [(e.text, e.label, e.time) for e in report.entities] == [
        ("Rash", "AE", 0),
        ("1/5", "Time", None),
    ]
    assert (report.meta["start_date"], report.times[0].days) == ("2000-01-02", 3)


def test_a_missing_dataset_names_the_command(tmp_path, monkeypatch):
    monkeypatch.setenv("AETAGGER_DATA", str(tmp_path))
    for load in (load_dataset, read_corpus):
        with pytest.raises(InputError, match="aetagger data fetch phee"):
            load("phee")


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("vaers_gbs", [603, 126, 286]),
        ("vaers_fda", [378, 216, 195]),
        ("phee", [2898, 961, 968]),
        ("maccrobat", [80, 33, 43]),
        ("bc5cdr", [500, 500, 500]),
        ("psytar", [3850, 550, 1191]),
        ("tac2017", [141, 47, 51]),
    ],
)
def test_real_splits(name, sizes, data_folder):
    splits = [load_dataset(name, split) for split in SPLITS]
    assert list(map(len, splits)) == sizes
    assert len({document.id for split in splits for document in split}) == sum(sizes)
    assert splits_of(name) == SPLITS
    assert read_corpus(data_folder / "corpora" / name) == splits[0]


def test_real_gbs_counts_stray_inside_tags(data_folder):
    documents = read_corpus(data_folder / "corpora/vaers_gbs/vaers_gbs_test.txt")
    assert sum(len(document.entities) for document in documents) == 648


def test_real_overlaps_with_other_test_splits_are_dropped(data_folder):
    scored = {document.group for document in load_dataset("phee", "test")}
    kept = [d.id for split in SPLITS for d in load_dataset("bc5cdr", split, scored_on=["phee"])]
    assert len(kept) == 1496
    assert not scored.intersection(kept)


def test_tac_sections_keep_their_mentions_and_terms(tmp_path, write):
    write(
        "tac2017/ZORVANIB.xml",
        """<Label><Text><Section id="S1">Rash; ALT and AST rose</Section></Text>
        <Mention section="S1" type="AdverseReaction" start="0" len="4" str="Rash"/>
        <Mention section="S1" type="AdverseReaction" start="6,18" len="3,4" str="ALT rose"/>
        <Reaction str="rash"><Normalization meddra_pt="Invented term"/></Reaction></Label>""",
    )
    load = partial(load_dataset, "tac2017", folder=tmp_path / "tac2017")
    [section] = [one for split in SPLITS for one in load(split)]
    assert [entity.text for entity in section.entities] == ["Rash", "ALT", "rose"]
    assert (section.group, section.meta) == ("ZORVANIB", {"reactions": {"rash": ["Invented term"]}})
