import os

import pytest

from aetagger.errors import InputError
from aetagger.files import check_writable, format_by_suffix, replacing

TABLES = {"terminal": [".txt"], "csv": [".csv", ".txt"]}


@pytest.mark.parametrize(
    ("path", "chosen", "format"),
    [
        ("-", None, "terminal"),
        ("a.CSV", None, "csv"),
        ("a.txt", "csv", "csv"),
        ("a.v2", "csv", "csv"),
    ],
)
def test_the_suffix_or_the_user_chooses(path, chosen, format):
    assert format_by_suffix(path, TABLES, chosen) == format


@pytest.mark.parametrize(
    ("path", "chosen"), [("a.xlsx", None), ("a.v2", None), ("a.csv", "terminal"), ("a.gz", "csv")]
)
def test_a_suffix_that_says_something_else_is_refused(path, chosen):
    with pytest.raises(InputError, match="does not fit"):
        format_by_suffix(path, TABLES, chosen)


def test_an_empty_path_is_not_the_current_folder():
    with pytest.raises(InputError, match="path is empty"):
        check_writable("")


@pytest.mark.skipif(os.name != "posix", reason="needs groups")
@pytest.mark.parametrize("folder", [False, True])
def test_a_replaced_output_keeps_its_group_and_permissions(folder, tmp_path):
    path = tmp_path / "out"
    path.mkdir() if folder else path.touch()
    group = 12345 if os.geteuid() == 0 else max(os.getgroups(), default=os.getegid())
    os.chown(path, -1, group)
    path.chmod(0o770)
    with replacing(path, folder=folder):
        pass
    assert (path.stat().st_gid, path.stat().st_mode & 0o777) == (group, 0o770)
