"""Saving, damage, and the promise that saved models keep opening."""

import errno
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from aetagger import (
    ClassifierTagger,
    CRFTagger,
    EnsembleTagger,
    FeatureGroup,
    InputError,
    ModelError,
    SVMTagger,
    bundle,
)
from aetagger.bundle import Bundle

SMALL = Bundle(
    "outer", {"é": [1, None]}, {"a": np.arange(3)}, {"f.txt": b"\0"}, [Bundle("inner", {"x": 1})]
)


@pytest.fixture
def file(crf, tmp_path):
    crf.save(tmp_path / "m.model")
    return tmp_path / "m.model"


def test_a_bundle_comes_back_whole():
    restored = Bundle.from_bytes(SMALL.to_bytes())
    assert restored.arrays["a"].tolist() == [0, 1, 2]
    assert replace(restored, arrays={}) == replace(SMALL, arrays={})


def test_every_cut_and_every_changed_byte_is_noticed():
    content = SMALL.to_bytes()
    for place, byte in enumerate(content):
        for damaged in content[:place], content[:place] + bytes([byte ^ 1]) + content[place + 1 :]:
            with pytest.raises(ModelError):
                Bundle.from_bytes(damaged)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: content[:999] + bytes([content[999] ^ 1]) + content[1000:],
        lambda content: content + b"\n",
        lambda content: b"",
        lambda content: SMALL.to_bytes(),
    ],
    ids=["cut", "changed", "lengthened", "empty", "another kind"],
)
def test_the_error_names_the_damaged_file(file, damage):
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(ModelError, match=re.escape(str(file))):
        CRFTagger.load(file)


def test_a_later_format_asks_for_an_upgrade(crf, file, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(bundle, "FORMAT_VERSION", bundle.FORMAT_VERSION + 1)
        crf.save(file)
    with pytest.raises(ModelError, match=r"m\.model has format version.*upgrade"):
        CRFTagger.load(file)


def test_a_file_cannot_name_code(file):
    content = Bundle.load(file)
    content.settings["tagger"] = "read_corpus"
    content.save(file)
    with pytest.raises(ModelError, match="saved by 'read_corpus'"):
        CRFTagger.load(file)
    content.parts[0].kind = "os.path"
    content.save(file)
    with pytest.raises(ModelError, match=r"'os\.path', is unknown"):
        CRFTagger.load(file)


def test_a_file_opens_as_the_class_that_saved_it_or_a_subclass(file):
    class Mine(CRFTagger):
        pass

    assert type(SVMTagger.load(file, min_score=0.5)) is CRFTagger
    assert type(Mine.load(file)) is Mine


def test_a_wrong_name_is_told_the_right_ones():
    with pytest.raises(ModelError, match="the shipped models are faers"):
        CRFTagger.load("fears")


def test_training_again_gives_the_same_bytes(training, file, tmp_path):
    CRFTagger().fit(training).save(tmp_path / "again.model")
    assert (tmp_path / "again.model").read_bytes() == file.read_bytes()


def test_a_failed_save_leaves_the_old_file_and_nothing_else(crf, file, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    before = file.read_bytes()
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        crf.save(file)
    assert [one.read_bytes() for one in file.parent.iterdir()] == [before]


def test_saving_keeps_permissions_and_needs_a_folder(crf, file):
    file.chmod(0o600)
    crf.save(file)
    assert file.stat().st_mode & 0o777 == 0o600
    with pytest.raises(InputError, match="does not exist"):
        crf.save(file.parent / "absent" / "m.model")


def test_numpy_parameters_and_members_are_saved(training, file):
    group = FeatureGroup.of_words("capitals", str.upper)
    members = [CRFTagger(max_iterations=np.int64(7)), SVMTagger(features=["affix", group], C=2)]
    EnsembleTagger(members=members, method="average", seed=np.int32(4)).fit(training).save(file)
    loaded = EnsembleTagger.load(file, groups=[group])
    assert loaded.seed == 4
    assert [one.get_params() for one in loaded.members] == [one.get_params() for one in members]


def test_a_parameter_that_is_code_is_named_on_saving(training, file, caplog):
    class Mine(LogisticRegression):
        pass

    ClassifierTagger(classifier=Mine(), features="affix").fit(training).save(file)
    assert "not the parameter classifier" in caplog.text


def test_a_parameter_cannot_name_code(file):
    content = Bundle.load(file)
    content.settings["parameters"]["base"] = {"__type__": "estimator", "name": "Path", "value": {}}
    content.save(file)
    with pytest.raises(ModelError, match="cannot be used: 'Path'"):
        CRFTagger.load(file)
