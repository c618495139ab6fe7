"""Trains the classifiers of `cases.model`.

python -m resources.cases [NAME...]
"""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property

from sklearn.linear_model import LogisticRegression

from aetagger import Document
from aetagger.cases.classifier.examples import Window
from aetagger.cases.classifier.model import MentionClassifier, load_classifiers, save_classifiers
from aetagger.cases.classifier.training import UNKNOWN, Labelled, train_classifier
from aetagger.cases.context import ASSERTIONS
from aetagger.cases.facts.statements import VALUES
from aetagger.cases.links.roles import ROLES
from aetagger.learners.classifier import ClassifierLearner
from aetagger.resources.loader import resource_path
from resources.cases import corpora, targets, windows
from resources.cases.targets import Gold, relabelled
from resources.model_labelled.corpus import marked_reports, whole_narratives
from resources.vaers_fields import RECENT, vaers_reports

_YES_OR_NO = ("no", "yes")
# The tagger takes some history and indications for events, and other models know no history.
_MISTAGGED = {"OSSD": ("AE", 0.5), "Indication": ("AE", 0.3), "AE": ("OSSD", 0.04)}
_UNTYPED = dict.fromkeys(("AE", "OSSD", "Indication"), ("Finding", 1.0))


def fit(
    sets: Sequence[Labelled], classes: Sequence[str], features: Sequence[Window], c: float
) -> MentionClassifier:
    """Train logistic regression, whose `c` was chosen on the checking narratives."""
    learner = ClassifierLearner(
        LogisticRegression(C=c, max_iter=200, tol=1e-3 if len(classes) > 9 else 1e-4)
    )
    return train_classifier(sets, classes, features, learner)


class Recipe:
    """A method for each classifier, and the data that they share."""

    @cached_property
    def documents(self) -> list[Document]:
        return whole_narratives() + [one for one in marked_reports() if int(one.id) % 5 != 2]

    @cached_property
    def narratives(self) -> Gold:
        return Gold(self.documents)

    @cached_property
    def mistagged(self) -> Gold:
        return Gold(relabelled(self.documents, _MISTAGGED))

    @cached_property
    def phee(self) -> Gold:
        return Gold(corpora.linked_corpus("phee", "train"))

    @cached_property
    def archive(self) -> list[Document]:
        return corpora.tagged(vaers_reports("2021", "train"))

    @cached_property
    def facts(self) -> dict[str, Labelled]:
        return targets.facts(self.narratives)

    @cached_property
    def patients(self) -> dict[str, Labelled]:
        recent = corpora.tagged(vaers_reports(RECENT, "train")[::2])
        return corpora.patient_fields(
            self.archive + recent + corpora.tagged(vaers_reports("2004", "train")[::6])
        )

    def assertion(self) -> MentionClassifier:
        untyped = Gold(relabelled(self.documents[::3], _UNTYPED) + corpora.negex())
        sets = [targets.assertions(gold) for gold in (self.narratives, self.mistagged, untyped)]
        return fit(sets, ASSERTIONS, windows.ASSERTION, 0.15)

    def role(self) -> MentionClassifier:
        sets = [
            targets.roles(self.narratives),
            targets.roles(self.mistagged),
            targets.roles(Gold(corpora.with_field_roles(self.archive))),
            targets.roles(Gold(self.phee.documents[::2]), UNKNOWN),
        ]
        return fit(sets, ROLES, windows.ROLE, 0.15)

    def attribute(self) -> MentionClassifier:
        maccrobat = Gold(corpora.linked_corpus("maccrobat", "train"))
        sets = [targets.attributes(gold) for gold in (self.narratives, maccrobat)]
        return fit(sets, _YES_OR_NO, windows.ATTRIBUTE, 0.3)

    def event(self) -> MentionClassifier:
        sets = [targets.events(gold) for gold in (self.mistagged, self.phee)]
        return fit(sets, _YES_OR_NO, windows.EVENT, 0.1)

    def fact_drug(self) -> MentionClassifier:
        return fit([targets.fact_drugs(self.narratives)], _YES_OR_NO, windows.FACT_DRUG, 0.2)

    def fact_event(self) -> MentionClassifier:
        return fit([targets.fact_events(self.narratives)], _YES_OR_NO, windows.FACT_EVENT, 0.2)

    def fact(self, name: str) -> MentionClassifier:
        classes = ("none", *VALUES[name])  # type: ignore[index]
        sets = [self.facts[name]]
        if name in ("age", "sex"):
            sets.append(self.patients[name])
        if name == "seriousness":
            first = fit(sets, classes, windows.FACT, 0.5)
            older = [
                one for year in ("1996", "2000", "2004") for one in vaers_reports(year, "train")
            ]
            sets.append(corpora.seriousness_fields(self.archive + corpora.tagged(older), first))
        return fit(sets, classes, windows.FACT, 0.2 if name == "sex" else 0.5)

    def train(self, name: str) -> MentionClassifier:
        method: Callable[[], MentionClassifier] | None = getattr(self, name, None)
        return method() if method else self.fact(name)


NAMES = ("assertion", "role", "attribute", "event", "fact_drug", "fact_event", *VALUES)


def main() -> None:
    import time

    path, recipe = resource_path("cases.model"), Recipe()
    classifiers = dict(load_classifiers(path)) if sys.argv[1:] else {}
    for name in sys.argv[1:] or NAMES:
        t = time.process_time()
        classifiers[name] = recipe.train(name)
        print(name, len(classifiers[name].codes), round(time.process_time() - t, 1))
    save_classifiers(classifiers, path)


if __name__ == "__main__":
    main()
