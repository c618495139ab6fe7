import csv
import io
import json
import zipfile

import pytest

from aetagger.errors import InputError
from aetagger.formats.reading import read_reports

US = {"date_order": "month_first"}
DATA = "VAERS_ID,RECVDATE,SYMPTOM_TEXT,VAX_DATE,ONSET_DATE,NUMDAYS"
VAERS = {
    "2005VAERSDATA.csv": f"{DATA}\r\n9,01/09/2005,Rash,01/02/2005,01/02/2005,0\r\n7,,,,,\r\n",
    "2005VAERSVAX.csv": "VAERS_ID,VAX_TYPE,VAX_NAME\r\n9,M,MMR\r\n7,,FLU\r\n9,D,DTAP\r\n",
    "2005VAERSSYMPTOMS.csv": (
        "VAERS_ID,SYMPTOM1,SYMPTOMVERSION1,SYMPTOM2\r\n9,A,8,B\r\n9,C,8,\r\n9,D,8,\r\n"
    ),
}


@pytest.mark.parametrize("given_as", ["zip", "folder", "data file", "all files"])
def test_vaers_joins_make_one_report(given_as, tmp_path, write, read):
    files = [write(f"year/{name}", content) for name, content in VAERS.items()]
    with zipfile.ZipFile(tmp_path / "year.zip", "w") as archive:
        for file in files:
            archive.write(file, file.name)
    inputs = {"zip": tmp_path / "year.zip", "folder": tmp_path / "year", "data file": files[0]}
    result = read(inputs.get(given_as, files))
    assert (result.rows, result.errors) == ([("9", "Rash"), ("7", "")], [])
    assert result.documents[0].meta == {
        "start_date": "2005-01-02",
        "received_date": "2005-01-09",
        "onset_date": "2005-01-02",
        "onset_days": 0,
        "vaccine_types": ["M", "D"],
        **US,
        "coded_drugs": ["MMR", "DTAP"],
        "drug_roles": {"MMR": "suspect", "DTAP": "suspect"},
        "coded_events": ["A", "B", "C", "D"],
    }
    assert result.documents[1].meta == {
        **US,
        "no_narrative": True,
        "coded_drugs": ["FLU"],
        "drug_roles": {"FLU": "suspect"},
    }


def test_vaers_follow_ups_are_kept_and_told_apart(write, read):
    write("VAERSSYMPTOMS.csv", "VAERS_ID,SYMPTOM1,ORDER\n9,A,1\n9,B,2\n")
    write("VAERSVAX.csv", "VAERS_ID,VAX_NAME\n9,MMR\n")
    result = read(write("VAERSDATA.csv", "VAERS_ID,SYMPTOM_TEXT,ORDER\n9,Rash,1\n9,Better,2\n"))
    assert result.rows == [("9", "Rash"), ("9", "Better")]
    vaccine = {"coded_drugs": ["MMR"], "drug_roles": {"MMR": "suspect"}}
    assert [document.meta for document in result.documents] == [
        {**US, "follow_up": 1, **vaccine, "coded_events": ["A"]},
        {**US, "follow_up": 2, **vaccine, "coded_events": ["B"]},
    ]


R2 = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE ichicsr SYSTEM "icsr.dtd">
<ichicsr><safetyreport>
  <safetyreportversion>2</safetyreportversion><safetyreportid>GB-1</safetyreportid>
  <receivedate>20240201</receivedate>
  <serious>1</serious><seriousnessdeath>2</seriousnessdeath>
  <seriousnesshospitalization>1</seriousnesshospitalization>
  <patient>
    <patientonsetage>18</patientonsetage><patientonsetageunit>802</patientonsetageunit>
    <patientsex>2</patientsex><parent><parentsex>1</parentsex></parent>
    <reaction><primarysourcereaction>hives</primarysourcereaction>
      <reactionmeddrapt>10000001</reactionmeddrapt><reactionstartdate>20240112</reactionstartdate>
      <reactionoutcome>2</reactionoutcome>
    </reaction>
    <drug><drugcharacterization>2</drugcharacterization><medicinalproduct>Old</medicinalproduct>
      <drugstartdate>20100101</drugstartdate></drug>
    <drug><drugcharacterization>1</drugcharacterization><medicinalproduct>New</medicinalproduct>
      <drugstartdate>20240110</drugstartdate><drugbatchnumb>A1</drugbatchnumb></drug>
    <summary><narrativeincludeclinical>39°C &amp; Barr&eacute;</narrativeincludeclinical></summary>
  </patient>
</safetyreport><safetyreport><safetyreportid>GB-2</safetyreportid></safetyreport></ichicsr>"""

R3_DRUG = """<component><substanceAdministration><id root="1.2" extension="{0}"/>
  <consumable><instanceOfKind><kindOfProduct><name>{0}</name></kindOfProduct></instanceOfKind>
  </consumable><outboundRelationship2><substanceAdministration>
  <effectiveTime><comp><low value="{1}"/></comp></effectiveTime>
  <consumable><instanceOfKind><productInstanceInstance><lotNumberText>{2}</lotNumberText>
  </productInstanceInstance></instanceOfKind></consumable>
  </substanceAdministration></outboundRelationship2></substanceAdministration></component>"""
R3_DETAIL = """<outboundRelationship2><observation><code code="{0}"/><value {1}/></observation>
  </outboundRelationship2>"""
R3_ROLE = """<component><causalityAssessment><code code="20"/><value code="{1}"/>
  <subject2><productUseReference><id root="1.2" extension="{0}"/></productUseReference></subject2>
  </causalityAssessment></component>"""
R3 = f"""<MCCI_IN200100UV01 xmlns="urn:hl7-org:v3"><PORR_IN049016UV><investigationEvent>
  <id extension="worldwide" root="2.16.840.1.113883.3.989.2.1.3.2"/>
  <id extension="GB-1" root="2.16.840.1.113883.3.989.2.1.3.1"/>
  <text>39°C &amp; Barré</text><effectiveTime><low value="20240201101010-0500"/></effectiveTime>
  <component><adverseEventAssessment><subject1><primaryRole>
    <player1><administrativeGenderCode code="2"/></player1>
    <subjectOf2><observation><code code="3"/><value value="18" unit="mo"/></observation>
    </subjectOf2>
    <subjectOf2><organizer><code code="2"/>{R3_DRUG.format("Past", "1999", "")}</organizer>
    </subjectOf2>
    <subjectOf2><observation><code code="29"/><effectiveTime><low value="20240112"/></effectiveTime>
      <value code="10000001"><originalText>hives</originalText></value>
      {R3_DETAIL.format(34, 'nullFlavor="NI"')}{R3_DETAIL.format(33, 'value="true"')}
      {R3_DETAIL.format(27, 'code="2"')}</observation></subjectOf2>
    <subjectOf2><organizer><code code="4"/>
      {R3_DRUG.format("Old", "20100101", "UNKNOWN")}{R3_DRUG.format("New", "20240110", "A1")}
    </organizer></subjectOf2></primaryRole></subject1>
    {R3_ROLE.format("Old", 2)}{R3_ROLE.format("New", 3)}
  </adverseEventAssessment></component>
</investigationEvent></PORR_IN049016UV></MCCI_IN200100UV01>"""
CODED = {
    "start_date": "2024-01-10",
    "received_date": "2024-02-01",
    "onset_date": "2024-01-12",
    "coded_drugs": ["Old", "New"],
    "coded_events": ["hives"],
    "drug_roles": {"Old": "concomitant", "New": "suspect"},
    "age": 1.5,
    "sex": "female",
    "seriousness": ["hospitalisation"],
    "serious": True,
    "outcome": "recovering",
    "lots": ["A1"],
}


def test_e2b_r2(write, read):
    result = read(write("r2.xml", R2.encode("latin-1")))
    assert result.rows == [("GB-1", "39°C & Barré"), ("GB-2", "")]
    assert [d.meta for d in result.documents] == [{**CODED, "follow_up": 2}, {"no_narrative": True}]


def test_e2b_r3(write, read):
    result = read(write("r3.xml", R3))
    assert (result.rows, result.documents[0].meta) == ([("GB-1", "39°C & Barré")], CODED)


@pytest.mark.parametrize(
    "message", ["<ichicsrack/>", '<MCCI_IN200101UV01 xmlns="urn:hl7-org:v3"/>']
)
def test_an_acknowledgement_has_no_narrative(message, write, read):
    [document] = read(write("a.ack", message)).documents
    assert (document.id, document.meta) == ("a", {"no_narrative": True, "no_id": True})


@pytest.mark.parametrize("definition", ['SYSTEM "{secret}"', '"laugh"'])
def test_xml_entities_are_refused(definition, write, read):
    definition = definition.format(secret=write("secret.dat", "private").as_uri())
    declared = R2.replace('SYSTEM "icsr.dtd"', f"[<!ENTITY x {definition}>]").replace("39°C", "&x;")
    with pytest.raises(InputError, match="declares entities"):
        read(write("entity.xml", declared))


def test_an_external_dtd_is_not_read(write, read):
    dtd = write("icsr.dtd", '<!ENTITY x "private">')
    with pytest.raises(InputError, match="undefined entity"):
        read(write("r2.xml", R2.replace("icsr.dtd", dtd.as_uri()).replace("39°C", "&x;")))


def test_limit_on_xml_depth(write, read):
    with pytest.raises(InputError, match="nesting is 100"):
        read(write("deep.xml", "<ichicsr>" + "<a>" * 100_000))


@pytest.mark.parametrize("indent", [None, 2])
def test_openfda_has_codes_but_no_narrative(indent, write, read):
    patient = {
        "drug": [{"medicinalproduct": "NEW", "drugstartdate": "201403"}],
        "reaction": [{"reactionmeddrapt": "Hives"}],
        "summary": {"narrativeincludeclinical": "CASE EVENT DATE: 20140312"},
    }
    export = {
        "meta": {"results": {"skip": 0, "total": 1}},
        "results": [{"safetyreportid": "5-7", "patient": patient}],
    }
    [document] = read(write("events.json", json.dumps(export, indent=indent))).documents
    assert document.id == "5-7"
    assert document.meta == {
        "coded_drugs": ["NEW"],
        "coded_events": ["Hives"],
        "no_narrative": True,
        "onset_date": "2014-03-12",
    }


def test_every_real_vaers_report_comes_out_in_order(data_folder):
    for path in sorted((data_folder / "reports/vaers").glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            text = archive.read(path.name.replace("Data.zip", "DATA.csv")).decode("latin-1")
        rows = csv.DictReader(io.StringIO(text, newline=""))
        for row, document in zip(rows, read_reports(path), strict=True):
            assert document.id == row["VAERS_ID"]
            assert document.text == row["SYMPTOM_TEXT"] or not row["SYMPTOM_TEXT"].isascii()


@pytest.mark.parametrize(("name", "count"), [("e2b_r2", 3), ("e2b_r3", 7), ("openfda", 100)])
def test_real_messages(name, count, data_folder):
    documents = list(read_reports(data_folder / "reports" / name))
    assert len(documents) == count
    assert all(d.meta["coded_drugs"] and d.meta["coded_events"] for d in documents if d.text)


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [("Shift_JIS", "cp932", "発疹①"), ("GB2312", "gb2312", "皮疹"), ("ISO-8859-1", "utf-8", "°")],
)
def test_xml_in_the_encoding_that_it_declares(declared, saved, text, write, read):
    message = R2.replace("ISO-8859-1", declared).replace("39°C", text)
    assert read(write("a.xml", message.encode(saved))).rows[0][1] == f"{text} & Barré"


def test_a_role_that_matches_no_drug_is_counted(write, read):
    result = read(
        write("r3.xml", R3.replace('extension="Old"/></product', 'extension="X"/></product'))
    )
    assert result.documents[0].meta["start_date"] == "2024-01-10"
    assert result.losses == {"drug roles that match no single drug": 1}
