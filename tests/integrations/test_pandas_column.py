from types import SimpleNamespace

import pytest

from aetagger import CRFTagger, InputError, tag_column

pd = pytest.importorskip("pandas")

TEXT = "😷 Two days later he developed nausea, but no fever."


def test_each_entity_gets_a_row_under_its_cells_index(example_tagger, model_file):
    column = pd.Series([TEXT, "The outcome is unknown.", TEXT], pd.Index(["b", "a", "b"], name="k"))
    table = tag_column(column, example_tagger)
    assert list(table.index) == ["b", "b", "a", "b", "b"]
    assert table.index.name == "k"
    assert list(table["text"].fillna("")) == ["nausea", "fever", "", "nausea", "fever"]
    assert list(table["assertion"][:2]) == ["present", "negated"]
    assert TEXT[table["start"].iloc[0] : table["end"].iloc[0]] == "nausea"
    assert not table["no_narrative"].any()
    pd.testing.assert_frame_equal(tag_column(column, model_file), table)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_missing_cells_keep_their_rows(example_tagger, dtype):
    column = pd.Series([None, float("nan"), pd.NA, "", "None"], dtype=dtype)
    table = tag_column(column, example_tagger)
    assert list(table.index) == [0, 1, 2, 3, 4]
    assert list(table["no_narrative"]) == [True, True, True, True, False]
    assert table["label"][:4].isna().all()


def test_an_empty_column_gives_the_same_columns_and_types(example_tagger):
    empty = tag_column(pd.Series([], dtype=object), example_tagger)
    assert empty.empty
    assert empty.dtypes.equals(tag_column(pd.Series([TEXT]), example_tagger).dtypes)


def test_a_multi_index_joins_back_to_its_table(example_tagger):
    reports = pd.DataFrame({"case": ["007", "007"], "version": [1, 2], "narrative": [None, TEXT]})
    reports = reports.set_index(["case", "version"])
    joined = reports.join(tag_column(reports["narrative"], example_tagger))
    assert list(joined.index) == [("007", 1), ("007", 2), ("007", 2)]


def test_rows_hold_roles_and_facts():
    text = "A 54-year-old woman started lisinopril and developed a rash. Lisinopril was stopped."
    table = tag_column(pd.Series([text]))
    assert table["role"].iloc[0] == "suspect"
    assert "action=withdrawn" in set(table["facts"].dropna())
    assert "sex=female" in table["report_facts"].iloc[0]


def test_a_taggers_lexicon_and_coder_apply(model_file, user_files):
    tagger = CRFTagger.load(model_file, **user_files)
    table = tag_column(pd.Series(["The pump failed and she developed nausea."]), tagger)
    assert "Device" in set(table["label"])
    assert "Stomach trouble" in table["report_terms"].iloc[0]


def test_start_dates_reach_the_pipeline():
    seen = []

    def stream(reports, jobs):
        seen.extend(reports)
        return seen

    spy = SimpleNamespace(pipeline=lambda: SimpleNamespace(stream=stream))
    dates = pd.Series(["2023-03-06", pd.Timestamp("2023-03-07 09:30"), pd.NaT, ""])
    tag_column(pd.Series([TEXT] * 4), spy, start_dates=dates)
    assert [one.meta.get("start_date") for one in seen] == ["2023-03-06", "2023-03-07", None, None]


@pytest.mark.parametrize(
    ("column", "start_dates", "cause"),
    [
        (pd.DataFrame({"text": [TEXT]}), None, "not a DataFrame"),
        (pd.Series([TEXT, 7]), None, "report 2 is a"),
        (pd.Series([TEXT]), pd.Series(["2020-01-01"], [9]), "same index"),
        (pd.Series([TEXT]), pd.Series(["03/04/2021"]), "start date of report 1"),
    ],
)
def test_bad_input_names_its_cause(example_tagger, column, start_dates, cause):
    with pytest.raises(InputError, match=cause):
        tag_column(column, example_tagger, start_dates=start_dates)
