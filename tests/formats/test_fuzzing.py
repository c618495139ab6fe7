"""Damages a sound file of each format. Reading must give sound documents or our own errors."""

import gzip
import json
import os
import random
import re
import zipfile
from contextlib import suppress

import pytest

from aetagger.document import Document, Entity, Relation
from aetagger.errors import InputError
from aetagger.formats.reading import read_reports
from aetagger.formats.writing import write_documents

ROUNDS = int(os.environ.get("AETAGGER_FUZZ_ROUNDS", "150"))
ENTITIES = [Entity(0, 4, "AE", assertion="negated"), Entity(10, 13, "Medication")]
DOCUMENT = Document("Rash 😷 on\nMMR.", ENTITIES, "a", relations=[Relation("event", 1, 0)])
MENTION = {"text": [["MMR"]], "start": [[0]]}
EVENT = {"event_type": "Adverse_event", "Treatment": {"Drug": MENTION}, "Effect": MENTION}
VAERS = 'sep=,\nVAERS_ID,SYMPTOM_TEXT,VAX_DATE,NUMDAYS\n1,"a\n""b""",01/02/2005,3\n2,c,,\n'
SAMPLES = {
    "VAERSDATA.csv": VAERS,
    "VAERSVAX.csv": "VAERS_ID,VAX_NAME,ORDER\n1,MMR,1\n2,FLU,1\n",
    "table.txt": "id\ttext\n1\tRash\n2\tFever\n",
    "phee.json": json.dumps({"id": "1_1", "context": "MMR", "annotations": [{"events": [EVENT]}]}),
    "openfda.json": json.dumps(
        {"meta": {}, "results": [{"safetyreportid": "1", "patient": {"drug": [{}]}}]}, indent=1
    ),
    "foitext.txt": "MDR_REPORT_KEY|MDR_TEXT_KEY|FOI_TEXT\n1|2|a\nb\n3|4|c|d\n1|5|e\n",
    "device.json": '{"mdr_report_key": "1", "mdr_text": [{"text": "a"}], "device": [{}], '
    '"patient": [{"patient_age": "3 YR", "sequence_number_outcome": ["Death"]}]}',
    "wonder.txt": '"Notes"\t"VAERS ID"\t"VAERS ID Code"\tAdverse Event Description\n'
    '\t"1-1"\t"1-1"\t"a "b" c"\n"---"\n"Dataset"\n',
    "r2.xml": '<?xml version="1.0" encoding="utf-8"?><ichicsr><safetyreport><drug>'
    "<drugstartdate>20240101</drugstartdate></drug></safetyreport></ichicsr>",
}
WRITTEN = {
    **{name: f"a.{name}" for name in ("jsonl", "json", "conll", "pubtator", "xlsx", "parquet")},
    "label-studio": "a.json",
    "doccano": "a.jsonl",
    **dict.fromkeys(("brat", "knowtator", "clamp"), "folder"),
}
PIECES = [
    *(bytes([byte]) for byte in b'\0\t\n\r ",-:;<>[]{}|\xff\xed'),
    *(b"null", b"[]", b"{}", b'""', b"-1", b"1e999", b"9" * 5000, b"\\ud800", b"\xed\xa0\x80"),
    *(b"\xff\xfe", "²".encode(), b"true"),
]


def damaged(content, rng):
    parts = re.findall(rb'"[\w ]*"|\w+|.', content, re.DOTALL)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(parts) + 1)
        stop = start + rng.choice([0, 1, 1, 1, 1, 5, len(parts)])
        parts[start:stop] = [rng.choice(rng.choice([PIECES, PIECES, parts or PIECES, [b""]]))]
    return b"".join(parts)


def fuzz(target, path, **options):
    rng, sound = random.Random(0), target.read_bytes()
    assert list(read_reports(path, **options))
    for _ in range(ROUNDS):
        target.write_bytes(damaged(sound, rng))
        with suppress(InputError):
            for document in read_reports(path, on_error=lambda error: None, **options):
                document.check()


@pytest.mark.parametrize("name", SAMPLES)
def test_reports(name, write):
    data = write("VAERSDATA.csv", VAERS)
    target = write(name, SAMPLES[name])
    fuzz(target, data if "VAERS" in name else target)


@pytest.mark.parametrize("format", WRITTEN)
def test_written_files(format, tmp_path):
    path = tmp_path / WRITTEN[format]
    write_documents([DOCUMENT], path, format=format)
    annotations = [file for file in path.glob("a.*") if file.suffix != ".txt"]
    column = "text" if format in ("xlsx", "parquet") else None
    fuzz(annotations[0] if annotations else path, path, text_column=column)


def test_archives(tmp_path, write):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("VAERSDATA.csv", "VAERSVAX.csv"):
            archive.writestr(zipfile.ZipInfo(name), SAMPLES[name], zipfile.ZIP_DEFLATED)
    for path in (tmp_path / "a.zip", write("a.csv.gz", gzip.compress(VAERS.encode(), mtime=0))):
        fuzz(path, path)
