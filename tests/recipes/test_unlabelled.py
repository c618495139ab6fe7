from resources.unlabelled import raw_reports


def test_raw_reports_leave_out_repeats_test_reports_and_evaluation_texts(tmp_path, monkeypatch):
    monkeypatch.setenv("AETAGGER_DATA", str(tmp_path))
    (tmp_path / "reports/covid").mkdir(parents=True)
    rows = "VAERS_ID,SYMPTOM_TEXT\n10,a\n11,b\n10,a\n133422,c\n13,d\n"
    (tmp_path / "reports/covid/narratives.csv").write_text(rows)
    assert [report.id for report in raw_reports()] == ["10", "13"]
