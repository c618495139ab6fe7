"""Writes the files that the timed commands read."""

import csv
import io
import json
import zipfile
from collections.abc import Collection
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl

from aetagger.errors import require
from aetagger.formats.writing import write_documents
from benchmarks.speed.measuring import Reports

# What comes before the reports, each report, and what comes after.
_E2B = {
    "E2B(R2)": (
        "<ichicsr>",
        "<safetyreport><safetyreportid>{}</safetyreportid><patient><summary>"
        "<narrativeincludeclinical>{}</narrativeincludeclinical></summary></patient></safetyreport>",
        "</ichicsr>",
    ),
    "E2B(R3)": (
        '<MCCI_IN200100UV01 xmlns="urn:hl7-org:v3">',
        '<investigationEvent><id root="2.16.840.1.113883.3.989.2.1.3.1" extension="{}"/>'
        "<text>{}</text></investigationEvent>",
        "</MCCI_IN200100UV01>",
    ),
}


def enlarge(archive_path: Path, folder: Path, copies: int) -> Path:
    """Unpack a VAERS archive into a new folder, with its rows repeated under new IDs."""
    folder.mkdir()
    with zipfile.ZipFile(archive_path) as archive:
        for name in archive.namelist():
            # Latin-1 carries every byte through unchanged.
            text = io.StringIO(archive.read(name).decode("latin-1"), newline="")
            header, *rows = csv.reader(text)
            with (folder / name).open("w", encoding="latin-1", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(header)
                for copy in range(1, copies + 1):
                    writer.writerows([f"{copy}{id}", *cells] for id, *cells in rows)
    return folder


def write_inputs(reports: Reports, folder: Path, skip: Collection[str]) -> dict[str, list[object]]:
    """Write the narratives in each format of reports. Return the arguments that read each."""
    header = "id", "text"
    # Spreadsheets and XML refuse control characters.
    rows = [
        (one.id, "".join(char if char.isprintable() else " " for char in one.text))
        for one in reports
    ]
    paths = {
        name: folder / f"reports.{name}"
        for name in ("jsonl", "jsonl.gz", "json", "csv", "tsv", "xlsx", "parquet")
        if name not in skip
    }
    for name in ("jsonl", "jsonl.gz", "json"):
        write_documents(reports, paths[name])
    for name, dialect in (("csv", csv.excel), ("tsv", csv.excel_tab)):
        with paths[name].open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, dialect).writerows([header, *rows])
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in (header, *rows):
        sheet.append(row)
    workbook.save(paths["xlsx"])
    if "parquet" in paths:
        table = require("pyarrow", extra="parquet").table(list(zip(*rows, strict=True)), header)
        require("pyarrow.parquet", extra="parquet").write_table(table, paths["parquet"])

    (texts := folder / "texts").mkdir()
    for id, text in rows:
        (texts / f"{id}.txt").write_text(text, "utf-8")
    paths["a folder of texts"] = texts

    records = [
        {"safetyreportid": id, "patient": {"summary": {"narrativeincludeclinical": text}}}
        for id, text in rows
    ]
    paths["openFDA"] = folder / "openfda.json"
    paths["openFDA"].write_text(json.dumps({"results": records}), "utf-8")
    for name, (opening, report, closing) in _E2B.items():
        body = "".join(report.format(id, escape(text)) for id, text in rows)
        paths[name] = folder / f"{name}.xml"
        paths[name].write_text(opening + body + closing, "utf-8")

    (lines := folder / "lines.txt").write_text("\n".join(text for _, text in rows), "utf-8")
    arguments: dict[str, list[object]] = {name: [path] for name, path in paths.items()}
    return {**arguments, "lines": [lines, "--format", "lines"]}
