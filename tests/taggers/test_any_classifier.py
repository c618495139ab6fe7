import joblib
import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LinearRegression, LogisticRegression, SGDClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.svm import SVC

from aetagger import ClassifierTagger, CRFTagger, EnsembleTagger, InputError, ModelError

FEATURES = ["lexical", "semantic"]
FOREST = RandomForestClassifier(10, random_state=0)


@pytest.mark.parametrize(
    "classifier",
    [
        FOREST,
        GradientBoostingClassifier(n_estimators=10, learning_rate=0.5),
        HistGradientBoostingClassifier(max_iter=8, learning_rate=0.5, min_samples_leaf=3),
        SVC(),
        make_pipeline(TruncatedSVD(30, random_state=0), KNeighborsClassifier(1)),
    ],
    ids=lambda classifier: type(classifier).__name__,
)
def test_any_classifier_tags_and_is_kept_as_a_pickle(classifier, training, held_out, tmp_path):
    tagger = ClassifierTagger(classifier=classifier, features=FEATURES).fit(training)
    assert tagger.score(held_out) > 0.8
    assert [one.entities for one in tagger.predict(["", "\n"])] == [[], []]
    with pytest.raises(ModelError, match=r"cannot be saved as plain data.*joblib\.dump"):
        tagger.save(tmp_path / "m.model")
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(InputError, match="no features to show"):
        tagger.top_features("AE")
    joblib.dump(tagger, tmp_path / "m.joblib")
    assert joblib.load(tmp_path / "m.joblib").predict(held_out) == tagger.predict(held_out)


@pytest.mark.parametrize(
    "classifier",
    [
        SGDClassifier(random_state=np.int64(3), class_weight={1: 2.0}),
        make_pipeline(MaxAbsScaler(), LogisticRegression(C=np.inf)),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ],
)
def test_a_linear_one_is_saved_with_its_parameters(classifier, training, held_out, tmp_path):
    tagger = ClassifierTagger(classifier=classifier, features=FEATURES).fit(training)
    tagger.save(tmp_path / "m.model")
    loaded = ClassifierTagger.load(tmp_path / "m.model")
    assert loaded.predict(held_out) == tagger.predict(held_out)
    assert loaded.fit(training).predict(held_out) == tagger.predict(held_out)


def test_a_forest_joins_an_ensemble_that_pickles(training, held_out, tmp_path):
    members = [ClassifierTagger(classifier=FOREST, features=FEATURES), CRFTagger()]
    joblib.dump(EnsembleTagger(members=members, method="average").fit(training), tmp_path / "m")
    assert joblib.load(tmp_path / "m").score(held_out) > 0.8


@pytest.mark.parametrize("wrong", ["forest", SVC, LinearRegression()])
def test_what_is_no_classifier_is_refused(wrong, training):
    with pytest.raises(InputError, match="classifier"):
        ClassifierTagger(classifier=wrong, features=FEATURES).fit(training)
