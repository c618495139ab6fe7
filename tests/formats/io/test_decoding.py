import pytest
from hypothesis import given
from hypothesis import strategies as st

from aetagger.formats.io.source import BLOCK
from aetagger.formats.reading import read_reports

DENIED = "She didn’t have fever. Guillain-Barré syndrome."


@given(st.binary(max_size=8).map(lambda content: content.translate(None, b'",\r\n')), st.booleans())
def test_one_rows_bytes_never_change_another(tmp_path_factory, stray, marked):
    path = tmp_path_factory.getbasetemp() / "bytes.csv"
    start = f"id,narrative\n1,{DENIED}\n2,".encode("utf-8-sig" if marked else "utf-8")
    path.write_bytes(start + stray + b"\n3,Caf\xe9 didn\x92t help\n")
    first, _, last = read_reports(path)
    assert (first.text, last.text) == (DENIED, "Café didn’t help")


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.xml"])
def test_a_stray_byte_leaves_the_rest_of_its_narrative(name, write, read):
    around = {
        "a.txt": b"%s",
        "a.jsonl": b'{"text": "%s"}',
        "a.xml": b"<ichicsr><safetyreport><narrativeincludeclinical>%s"
        b"</narrativeincludeclinical></safetyreport></ichicsr>",
    }
    [document] = read(write(name, around[name] % (DENIED.encode() + b" 39\xb0C"))).documents
    assert document.text == f"{DENIED} 39°C"


def test_a_character_across_the_end_of_the_first_block(write, read):
    start = "id,Récit\n1,".encode()
    path = write("a.csv", start + b"a" * (BLOCK - len(start) - 1) + "é\n".encode())
    assert read(path, text_column="Récit").rows[0][1].endswith("aé")
