import json

TEXTS = """MDR_REPORT_KEY|MDR_TEXT_KEY|TEXT_TYPE_CODE|PATIENT_SEQUENCE_NUMBER|DATE_REPORT|FOI_TEXT
1|11|D|1||"THE PUMP STOPPED | ALARM.
SHE HAD NAUSEA.

2|12|D|1||THE 2" TUBE LEAKED.
1|13|N|1||NO FAULT WAS FOUND.
"""
NARRATIVE = '"THE PUMP STOPPED | ALARM.\nSHE HAD NAUSEA.\n\nNO FAULT WAS FOUND.'
FIELDS = {
    "received_date": "2024-01-15",
    "coded_drugs": ["ZORPUMP"],
    "drug_roles": {"ZORPUMP": "suspect"},
    "lots": ["L9"],
    "age": 0.5,
    "sex": "female",
    "seriousness": ["life_threatening", "hospitalisation"],
    "serious": True,
}


def test_the_texts_of_a_report_are_joined_with_its_fields(tmp_path, write, read):
    write("foitext2024.txt", TEXTS)
    write("mdrfoi2024.txt", "MDR_REPORT_KEY|DATE_RECEIVED|EVENT_TYPE\n1|01/15/2024|IN\n2||D\n")
    write("DEVICE2024.txt", "MDR_REPORT_KEY|BRAND_NAME|LOT_NUMBER\n1|ZORPUMP|L9\n2|UNK|NI\n")
    patients = (
        "MDR_REPORT_KEY|SEQUENCE_NUMBER_OUTCOME|PATIENT_AGE|PATIENT_SEX\n1|H; L|6 MO|Female\n"
    )
    write("patient2024.txt", patients)
    result = read(tmp_path)
    assert (result.rows, result.errors) == ([("1", NARRATIVE), ("2", 'THE 2" TUBE LEAKED.')], [])
    fatal = {"seriousness": ["death"], "serious": True, "outcome": "fatal"}
    assert [document.meta for document in result.documents] == [FIELDS, fatal]


def test_texts_that_a_spreadsheet_saved_again(write, read):
    path = write("a.csv", 'MDR_TEXT_KEY,MDR_REPORT_KEY,FOI_TEXT\n11,1,"A, B"\n12,1,C\n')
    assert read(path).rows == [("1", "A, B\n\nC")]


def test_openfda_device_events(write, read):
    patient = {"patient_age": "6 MO", "patient_sex": "Female", "patient_problems": ["Queasy"]}
    event = {
        "mdr_report_key": "1",
        "date_received": "20240115",
        "device": [{"brand_name": "N/A", "generic_name": "ZORPUMP", "lot_number": "L9"}],
        "patient": [{**patient, "sequence_number_outcome": ["Hospitalization", " L"]}],
        "mdr_text": [{"text": "A"}, {"text": "B"}, {"text": "A"}],
    }
    export = {"meta": {}, "results": [event, {"mdr_report_key": "2", "mdr_text": []}]}
    first, second = read(write("a.json", json.dumps(export, indent=1))).documents
    assert (first.id, first.text) == ("1", "A\n\nB")
    assert (first.meta, second.meta) == (
        {**FIELDS, "coded_events": ["Queasy"]},
        {"no_narrative": True},
    )
