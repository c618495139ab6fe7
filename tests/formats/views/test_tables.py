import csv

import pytest

from aetagger.annotation.corpus_statistics import corpus_statistics
from aetagger.formats.views.result_tables import FORMATS, BestScore, PValue, Table


def holding(text):
    return Table(text, [text, "F1"], [[text, -0.25]], text)


@pytest.mark.parametrize("format", FORMATS)
def test_control_characters_never_pass(format):
    rendered = holding("a\x1b[2J\u202e\r\nb\ud800").render(format)
    assert rendered.replace("\n", "").isprintable()
    assert Table("Nothing", ["Label"], []).render(format).count("Label") == 1


def test_csv_disarms_formulas_and_keeps_numbers():
    rows = list(csv.reader(holding('=HYPERLINK("x")').render("csv").splitlines()))
    assert rows == [['\'=HYPERLINK("x")', "F1"], ['\'=HYPERLINK("x")', "-0.25"]]


def test_markdown_escapes_markup():
    rendered = holding("<b>|[x](y) _z_ other_AE").render("markdown")
    assert rendered.count(r"\<b\>\|\[x\](y) \_z\_ other_AE") == 4


def test_latex_escapes_commands():
    rendered = holding(r"[\input{x} 5% a_b").render("latex")
    assert rendered.count(r"{[}\textbackslash{}input\{x\} 5\% a\_b") == 4


def test_latex_has_rules_a_label_and_the_best_in_bold():
    rows = [["a", BestScore("0.7 (0.1)"), "-0.010 (-0.020 to +0.001)"], ["b-1.5", "0.6", None]]
    rendered = Table("F1: my_data", ["Tagger", "F1", "Gap"], rows, "Ten folds.").render("latex")
    for part in (
        "\\caption{F1: my\\_data. Ten folds.}\n\\label{tab:f1-my-data}",
        *(r"\toprule", r"\midrule", r"\bottomrule", r"\textbf{0.7 (0.1)}"),
        *("$-$0.010 ($-$0.020 to +0.001)", "b-1.5"),
    ):
        assert rendered.count(part) == 1


def test_a_small_p_is_never_shown_as_zero():
    table = Table("", ["p"], [[PValue(0.00004)], [PValue(0.36)]])
    assert table.render().split()[2:] == ["<0.001", "0.360"]
    assert table.render("csv").split() == ["p", "4e-05", "0.36"]


def test_text_that_looks_like_a_number_is_kept():
    assert "0000001" in holding("0000001").render().splitlines()[3]


def test_corpus_statistics(marked):
    splits = {
        "train": [marked("A [rash:AE]. Then [fever:AE].")],
        "test": [marked("[rash:AE]"), marked("None")],
    }
    rows = {name: cells for name, *cells in corpus_statistics(splits).rows}
    assert rows["AE"] == [2, 1, 3, 2]
    assert [rows[name][:3] for name in ("Reports", "Sentences", "Tokens")] == [
        [1, 2, 3],
        [2, 2, 4],
        [6, 2, 8],
    ]
    assert ["Reports †", *[None] * 4] in corpus_statistics(splits, whole_reports=False).rows
