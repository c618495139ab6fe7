import json
import pickle
import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from aetagger import (
    ClassifierTagger,
    CRFTagger,
    Document,
    EnsembleTagger,
    Entity,
    FeatureGroup,
    InputError,
    ModelError,
    NBTagger,
    Pair,
    SVMTagger,
    Template,
    write_documents,
)
from aetagger.linear.groups import lower_words

# Only its ending tells a drug from a word that is none.
DRUGS, OTHERS = ["imatinib", "rituximab", "ramipril", "atenolol"], ["tea", "toast", "soup", "rest"]
CORPUS = 3 * [
    Document(f"had {word}", [Entity(4, 4 + len(word), "Medication")] * (word in DRUGS))
    for word in DRUGS + OTHERS
]


@pytest.fixture(scope="module")
def plugin(checkout):
    return checkout / "features/drug_stems.py"


@pytest.fixture(scope="module")
def group(plugin):
    return runpy.run_path(str(plugin))["drug_stems"]


@pytest.fixture
def file(group, tmp_path):
    CRFTagger(features=["bag_of_words", group]).fit(CORPUS).save(tmp_path / "m.model")
    return tmp_path / "m.model"


def found(tagger):
    tagged = tagger.predict(["had zorvasartan", "had porridge"])
    return [entity.text for one in tagged for entity in one.entities]


@pytest.mark.parametrize("kind", [CRFTagger, SVMTagger, NBTagger, ClassifierTagger])
def test_a_group_works_with_every_learner_and_survives_saving(kind, group, tmp_path):
    kind(features=["bag_of_words", group]).fit(CORPUS).save(tmp_path / "m.model")
    loaded = kind.load(tmp_path / "m.model", groups=[group])
    assert found(loaded) == ["zorvasartan"]
    assert loaded.features == ["bag_of_words", group]


def test_a_group_survives_pickling_in_an_ensemble():
    member = CRFTagger(features=["bag_of_words", FeatureGroup.of_words("capitals", str.upper)])
    tagger = EnsembleTagger(members=[member], method="average").fit(CORPUS)
    assert pickle.loads(pickle.dumps(tagger)).predict(CORPUS) == tagger.predict(CORPUS)


def test_a_plugins_group_reaches_worker_processes(group, file, monkeypatch):
    monkeypatch.setattr("aetagger.pipeline._BATCH_REPORTS", 1)
    assert found(CRFTagger.load(file, groups=[group], n_jobs=3)) == ["zorvasartan"]


def test_a_missing_group_is_named(file):
    with pytest.raises(ModelError, match=r"'drug_stems'.*groups=.*--plugin"):
        CRFTagger.load(file)


def test_a_changed_group_is_refused(group, file):
    (template,) = group.templates

    def forgetful(word):
        return [] if word.endswith("nib") else template.describe(word)

    for changed in (
        replace(group, templates=[replace(template, describe=forgetful)]),
        replace(group, templates=[replace(template, offsets=(0,))]),
        replace(group, templates=[template, template]),
        replace(group, settings={"version": 2}),
    ):
        with pytest.raises(ModelError, match="'drug_stems' is not the one"):
            CRFTagger.load(file, groups=[changed])


def test_a_taken_name_is_refused(group):
    for features in [group, group], [replace(group, name="affix")]:
        with pytest.raises(InputError, match="is taken"):
            CRFTagger(features=features).fit(CORPUS)


@pytest.mark.parametrize("learner", ["crf", "svm", "nb"])
def test_commands_take_a_plugin(learner, plugin, command):
    write_documents(CORPUS, "train.jsonl")
    Path("new.txt").write_text("had zorvasartan")
    options = "--learner", learner, "--features", "bag_of_words", "--plugin", plugin
    command("train", "train.jsonl", "-o", "m.model", *options)
    tagged = json.loads(command("tag", "new.txt", "-m", "m.model", "--plugin", plugin))
    assert [entity["text"] for entity in tagged["entities"]] == ["zorvasartan"]
    assert "drug_stems=any" in command("explain", "-m", "m.model", "--plugin", plugin)
    assert "--plugin MODULE" in command("tag", "new.txt", "-m", "m.model", status=1)


@pytest.mark.parametrize(
    ("name", "cause"), [("absent.py", "cannot import the plugin"), ("json", "no FeatureGroup")]
)
def test_a_bad_plugin_is_named(name, cause, file, command):
    assert cause in command("explain", "-m", file, "--plugin", name, status=1)


def endings(batch):
    return [word[-2:] for word in batch.words.values()]


@pytest.mark.parametrize(
    "template",
    [
        Template("dict", lambda word: {"ending": word[-2:], "long": len(word) > 5, "no": None}),
        Template("list", column=endings),
        Template("nested", column=Pair(Pair(endings, endings, 0), lower_words, -1)),
    ],
    ids=lambda template: template.name,
)
def test_dicts_lists_and_nested_pairs_are_learned_and_saved(template, tmp_path):
    group = FeatureGroup("own", [template])
    CRFTagger(features=group).fit(CORPUS).save(tmp_path / "m.model")
    loaded = CRFTagger.load(tmp_path / "m.model", groups=[group])
    assert [len(one.entities) for one in loaded.predict(["had zorvamab", "had crust"])] == [1, 0]
    assert loaded.score(CORPUS) == 1


@pytest.mark.parametrize("column", [lambda _: ["one"], lambda _: None, lambda one: [1] * len(one)])
def test_a_bad_column_is_named(column):
    with pytest.raises(InputError, match="one string for each token"):
        CRFTagger(features=FeatureGroup("own", [Template("bad", column=column)])).fit(CORPUS)


def test_a_gazetteer_marks_unseen_phrases_and_is_checked_on_loading(marked, tmp_path):
    listed = ["Zorva XR", "blue ones", "Tum Tum Plus"]
    corpus = [marked("had [zorva-xr:Drug] today"), marked("had [blue ones:Drug] and blue cheese")]
    group = FeatureGroup.of_phrases("products", listed)
    CRFTagger(features=group).fit(corpus * 5).save(tmp_path / "m.model")
    loaded = CRFTagger.load(tmp_path / "m.model", groups=[group])
    tagged = pickle.loads(pickle.dumps(loaded)).tag("had a tum tum plus today")
    assert [one.text for one in tagged.entities] == ["tum tum plus"]
    with pytest.raises(ModelError, match="'products' is not the one"):
        CRFTagger.load(
            tmp_path / "m.model", groups=[FeatureGroup.of_phrases("products", listed[1:])]
        )
