import json

import pytest


@pytest.mark.parametrize(
    "other",
    [
        {"patient": {"age": 3}},
        {"patient": {"drug": "aspirin"}},
        {"patient": {"drug": [{"medicinalproduct": "ASPIRIN"}]}},
        {"data": {"site": "York"}},
        {"context": "ward", "annotations": []},
        {"report_number": "10", "device": ["pump"]},
        {"facts": "none", "terms": ["Rash"]},
    ],
    ids=str,
)
def test_another_formats_key_does_not_hide_the_narrative(other, write, read):
    record = {"safetyreportid": 10, "narrative": "Rash after aspirin", **other}
    result = read(write("a.jsonl", json.dumps(record)))
    assert (result.rows, result.errors) == ([("10", "Rash after aspirin")], [])
    assert "no_narrative" not in result.documents[0].meta


def test_another_tools_spans_are_kept_or_counted(write, read):
    records = [
        {"text": "Rash", "spans": [{"start": 0, "end": 4, "label": "AE", "token_start": 0}]},
        {"text": "Rash", "annotations": [{"label": 7, "start_offset": 0, "end_offset": 4}]},
    ]
    result = read(write("a.jsonl", "\n".join(map(json.dumps, records))))
    assert result.spans == [("Rash", "AE")]
    assert result.losses == {"annotations under the key 'annotations'": 1}
