import pytest

from aetagger.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "Patient had anaphylaxis and was admitted.\n\nID\tComments\n1\tTryptase high\n",
        "She had a rash after it.\nTest\tValue\tUnit\nALT\t80\tU/L\nAST\t60\tU/L\nCK\t9\tU/L\n",
        "pt recvd vax;mom reported crying;high pitch\ncry;advised to see MD;to er\n",
        "Case ID: 12, seen on Monday\nNarrative: rash, then fever\n",
        "Case ID\t4471\nAge\t4\nNarrative\tRash\n",
        "PT ADMITTED WITH SEPSIS\nTest,Result,Notes\nALT,80,high\nAST,70,high\n",
        "Narrative\tRash\nAge\t4\n",
        "BP\t120/80\nHR\t88\n",
        "Narrative\nRash on Monday.\nFever on Tuesday.\n",
        "Hepatitis B\nBlood group O\nTakes vitamin E\n",
    ],
)
def test_a_narrative_is_read_whole(text, write, read):
    assert read(write("note.txt", text)).rows == [("note", text)]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "start", ["id/narrative", "site/narrative", "Monthly cases\n\nid/narrative"]
)
def test_a_table_is_read_as_one(start, separator, write, read):
    result = read(write("a.txt", f"{start}\n1/Rash\n2/Fever\n".replace("/", separator)))
    assert [text for _, text in result.rows] == ["Rash", "Fever"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("primaryid$caseid$pt$drug_rec_act\n11$1$Nausea$\n21$2$Rash$\n", "FAERS quarterly"),
        ("ISR$PT\n11$NAUSEA$\n21$RASH$\n31$COUGH$\n", "FAERS quarterly"),
        ("MDR_REPORT_KEY|BRAND_NAME\n1|PUMP\n", "which column is the narrative"),
        ("key\tstory\n1\tRash\n2\tFever\n", "--format csv or --format text"),
        ("Jane Roe,1961-04-02,Rash\nJohn Doe,1950-01-01,Fever\n", "--format csv or"),
        ("She had anaphylaxis after penicillin.\nID\tNarrative\n1\tRash\n", "--format csv or"),
        ("narrative\nRash\nFever\n", "--format csv or"),
    ],
)
def test_any_other_table_is_refused(text, cause, write, read):
    with pytest.raises(InputError, match=cause):
        read(write("a.txt", text))
