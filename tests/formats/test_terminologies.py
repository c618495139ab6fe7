"""The files here are invented, in the documented layouts. None of it is from MedDRA or the UMLS."""

import pytest

from aetagger.cases.coding.coder import Coder
from aetagger.document import Concept
from aetagger.errors import InputError
from aetagger.formats.terminologies import read_terminology


def write(folder, separator, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in files.items():
        lines = (separator.join(row) + separator + "\r\n" for row in rows)
        (folder / ".".join(name.rsplit("_", 1))).write_bytes("".join(lines).encode("cp1252"))


def atom(code, text, *, source="TEST", kind="PT", status="P", language="ENG", suppressed="N"):
    first = [code, language, status, "", "PF", "", "Y", "", "", "", ""]
    return [*first, source, kind, "", text, "", suppressed, ""]


def coded(coder, mention, label="AE"):
    return coder.code([mention], [label])[0]


@pytest.fixture
def meddra(tmp_path):
    def lowest(code, name, parent, current="Y"):
        return [code, name, parent, *[""] * 6, current, ""]

    write(
        tmp_path / "release/MedAscii",
        "$",
        llt_asc=[
            lowest("90000001", "Quarbé pain", "90000001"),
            lowest("90000002", "Zib ache", "90000001"),
            lowest("90000003", "Ache in zib", "90000001"),
            lowest("90000004", "Old zibbing", "90000001", "N"),
        ],
        pt_asc=[["90000001", "Quarbé pain", "", "90000009", *[""] * 7]],
        soc_asc=[["90000009", "Quarb disorders", "Quarb", *[""] * 7]],
        meddra_release_asc=[["99.1", "English", "", "", ""]],
    )
    return tmp_path / "release"


@pytest.mark.parametrize("place", ["", "MedAscii", "MedAscii/llt.asc", "MedAscii/pt.asc"])
def test_meddra_gives_all_three_levels(meddra, place):
    assert coded(read_terminology(meddra / place), "zib ache") == Concept(
        "90000002", "Zib ache", "MedDRA", "99.1", "90000001", "Quarbé pain", "Quarb disorders"
    )


def test_meddra_terms_of_one_meaning_do_not_cancel_out(meddra):
    coder = read_terminology(meddra)
    assert coded(coder, "ache in zib").id == "90000003"
    assert coded(coder, "mild zib aches").preferred_id == "90000001"


def test_a_non_current_term_is_coded_as_its_preferred_term(meddra):
    assert coded(read_terminology(meddra), "old zibbing").id == "90000001"


def test_an_incomplete_meddra_release_is_refused(meddra):
    (meddra / "MedAscii/pt.asc").write_text("")
    with pytest.raises(InputError, match="90000001"):
        read_terminology(meddra)
    (meddra / "MedAscii/pt.asc").write_text("90000001$Quarb")
    with pytest.raises(InputError, match=r"pt\.asc, line 1"):
        read_terminology(meddra)
    (meddra / "MedAscii/soc.asc").unlink()
    with pytest.raises(InputError, match=r"needs soc\.asc"):
        read_terminology(meddra)


def test_umls_uses_types_languages_and_preferred_names(tmp_path):
    write(
        tmp_path / "META",
        "|",
        MRCONSO_RRF=[
            atom("C1", "zibbing", status="S"),
            atom("C1", "Quarbitis"),
            atom("C1", "quarbite aigu", language="FRE"),
            atom("C1", "wobble", suppressed="O"),
            atom("C2", "Zorvalimab"),
        ],
        MRSTY_RRF=[["C1", "T047", "", "", "", ""], ["C2", "T121", "", "", "", ""]],
    )
    (tmp_path / "release.dat").write_text("umls.release.name=2099AA\n")
    coder = read_terminology(tmp_path / "META")
    assert coded(coder, "zibbing") == Concept("C1", "Quarbitis", "UMLS", "2099AA")
    assert coded(coder, "zorvalimab", "Medication").id == "C2"
    assert not any(coded(coder, text) for text in ("quarbite aigu", "wobble", "zorvalimab"))


def test_rxnorm_and_meddra_together(tmp_path, meddra):
    write(
        tmp_path / "rrf",
        "|",
        RXNCONSO_RRF=[atom("7", "ZVM-7"), atom("7", "zorvalimab", source="RXNORM", kind="IN")],
        RXNSAB_RRF=[["", "", "", "RXNORM", "", "", "99AA_990101F"]],
    )
    coder = read_terminology([tmp_path / "rrf", meddra])
    expected = Concept("7", "zorvalimab", "RxNorm", "99AA_990101F")
    assert coded(coder, "zvm 7", "Medication") == expected
    assert coded(coder, "quarbe pain").vocabulary == "MedDRA"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "table",
    [
        'code,term\n007,"Quarbé, acute"\n007,zibbing\n',
        "Term;ID\r\nQuarbé, acute;007\r\n\r\nzibbing;007\r\n",
        "007\tQuarbé, acute\n007\tzibbing",
        "Quarbé, acute | 007\nzibbing | 007\n",
        "sep=;\n007;Quarbé, acute;\n007;zibbing;\n",
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, table, encoding):
    (tmp_path / "house.csv").write_bytes(table.encode(encoding))
    coder = read_terminology(str(tmp_path / "house.csv"))
    concept = coded(coder, "zibbing")
    assert (concept.id, concept.name, concept.vocabulary) == ("007", "Quarbé, acute", "house")
    assert coded(coder, "acute quarbe") == concept
    assert coded(coder, "term") is None


def test_a_table_may_map_wordings_to_names(tmp_path):
    (tmp_path / "t.csv").write_text("verbatim,preferred term\nzibbing,Quarbitis\n")
    coder = read_terminology(tmp_path / "t.csv")
    assert coded(coder, "zibbing").name == coded(coder, "quarbitis").id == "Quarbitis"


def test_the_earlier_source_wins(tmp_path):
    for name in "12":
        (tmp_path / name).write_text(f"X{name},zibbing")
    assert coded(read_terminology([tmp_path / "2", tmp_path / "1"]), "zibbing").id == "X2"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "two cells"), ("1,a\n2,b,c\n", "two cells"), ("code,term\n", "holds no terms")],
)
def test_a_bad_table_is_refused(tmp_path, content, cause):
    (tmp_path / "t.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_terminology(tmp_path / "t.csv")


def test_a_wrong_place_is_refused(tmp_path):
    with pytest.raises(InputError, match="no terminology at"):
        read_terminology(tmp_path / "absent")
    with pytest.raises(InputError, match=r"llt\.asc"):
        read_terminology(tmp_path)


def test_nothing_means_the_embedded_terminology():
    assert read_terminology(None) is read_terminology(Coder.load()) is Coder.load()
