import pytest

from resources.listed_events import with_lists_split


@pytest.mark.parametrize(
    "items",
    [
        "rash| and |itching",
        "fever|, |rash|, and a |swelling of the lips and tongue",
        "renal and hepatic failure",
        "painful, itchy rash",
        "rash|/|hepatitis",
    ],
)
def test_a_list_is_cut_only_between_conditions(items, marked):
    heads = {"rash", "itching", "fever", "swelling", "renal", "failure"}
    [split] = with_lists_split([marked(f"Had [{items.replace('|', '')}:AE].")], heads)
    assert [entity.text for entity in split.entities] == items.split("|")[::2]
