from aetagger.formats.io.ids import is_own_id


def test_generated_ids_differ_between_files_of_one_name(write, read):
    paths = [write(f"{quarter}/cases.csv", "narrative\nRash\n") for quarter in ("q1", "q2")]
    assert [id for id, _ in read(paths).rows] == ["cases:1", "q2/cases:1"]


def test_only_a_reports_own_id_identifies_it(write, read):
    table = write("a.csv", "id,text\n007,a\n,b\nN/A,c\nunknown,d\n-,e\nNA-1,f\n")
    documents = read([table, write("note.txt", "Rash")]).documents
    assert [one.id for one in documents] == ["007", "a:2", "N/A", "unknown", "-", "NA-1", "note"]
    assert [one.id for one in documents if is_own_id(one)] == ["007", "NA-1"]
