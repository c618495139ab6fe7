import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from click.testing import CliRunner

from aetagger.cli.main import main
from aetagger.formats.datasets.catalogue import DATASETS, Dataset
from aetagger.formats.reading import read_corpus

CONTENT = b"Rash B-other_AE\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """Stand a local server in for the GBS corpus's host, and return the folder that it serves."""
    folder = tmp_path / "served"
    folder.mkdir()
    files = dict.fromkeys(DATASETS["vaers_gbs"].files, hashlib.sha256(CONTENT).hexdigest())
    for name in files:
        (folder / name).write_bytes(CONTENT)
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setitem(DATASETS, "vaers_gbs", Dataset("conll", address, files))
        monkeypatch.setenv("AETAGGER_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder
        server.shutdown()


def fetch(*arguments):
    return CliRunner().invoke(main, ["data", "fetch", *arguments])


def test_a_fetched_corpus_loads_by_name_and_is_not_fetched_twice(served):
    assert fetch("vaers_gbs").exit_code == 0
    assert read_corpus("vaers_gbs", split="test")[0].entities[0].text == "Rash"
    (served / "vaers_gbs_train.txt").unlink()
    assert fetch("vaers_gbs").exit_code == 0


def test_an_altered_file_is_refused_and_not_kept(served, tmp_path):
    (served / "vaers_gbs_train.txt").write_text("altered")
    result = fetch("vaers_gbs")
    assert result.exit_code == 1
    assert "SHA256" in result.output
    assert not list((tmp_path / "data/corpora/vaers_gbs").iterdir())


def test_a_mirror_replaces_the_address(served):
    result = fetch("vaers_gbs", "--mirror", f"{DATASETS['vaers_gbs'].address}/elsewhere/")
    assert result.exit_code == 1
    assert "/elsewhere/vaers_gbs_train.txt" in result.output


def test_maccrobat_says_where_to_get_it(served):
    result = fetch("maccrobat")
    assert result.exit_code == 1
    assert "figshare" in result.output
