"""Trains the classifiers of `cases.model`: python -m resources.cases"""

from collections.abc import Sequence
from functools import cached_property

import click
import numpy as np

from aetagger import Document
from aetagger.cases.classifier.model import MentionClassifier, load_classifiers, save_classifiers
from aetagger.cases.classifier.training import UNKNOWN, Labelled
from aetagger.cases.context import ASSERTIONS
from aetagger.cases.facts.statements import VALUES
from aetagger.cases.links.roles import NO_ROLE, ROLES, Roles, choose_roles
from aetagger.document import FactType
from resources.cases import corpora, targets, windows
from resources.cases.fitting import YES_OR_NO, fit
from resources.cases.targets import Gold, relabelled
from resources.model_labelled.case_wordings import generated_cases
from resources.model_labelled.corpus import marked_reports, whole_narratives
from resources.recipe import Build, sample_option
from resources.vaers_fields import RECENT, vaers_reports

NAMES = ("assertion", "role", "attribute", "event", "fact_drug", "fact_event", *VALUES)
# The tagger takes some history and indications for events, and other models know no history.
_MISTAGGED = {
    "OSSD": {"AE": 0.5, "Indication": 0.2},
    "Indication": {"AE": 0.3},
    "AE": {"OSSD": 0.04, "Indication": 0.02},
}
# How often each entry of the grammar's tables is expanded.
_REPEATS = {"sentences": 40, "reports": 30, "facts": 24}
_WITHOUT_FACTS = ("sentence_patterns", "sentences", "reports")  # files and tables
_ROLE_FOLDS = 4
_SAMPLE_SIZE = 150


class Recipe:
    """A method for each classifier, and the data that they share."""

    def __init__(self, build: Build) -> None:
        self._build = build

    def _take(self, documents: Sequence[Document]) -> list[Document]:
        return self._build.take(documents, _SAMPLE_SIZE)

    def _vaers(self, source: str, every: int = 1) -> list[Document]:
        return corpora.tagged(self._take(vaers_reports(source, "train")[::every]))

    @cached_property
    def documents(self) -> list[Document]:
        marked = [one for one in marked_reports() if int(one.id) % 5 != 2]
        invented = whole_narratives()
        # Each pattern is the only example of its kind, so it is repeated.
        patterns = [one for one in invented if "patterns" in one.id]
        written = [one for one in invented if "patterns" not in one.id]
        generated = [
            one
            for table, repeats in _REPEATS.items()
            for one in self._take(generated_cases(written, table, repeats))
        ]
        return self._take(invented) + self._take(marked) + self._take(patterns) * 2 + generated

    @cached_property
    def narratives(self) -> Gold:
        return Gold(self.documents)

    @cached_property
    def with_facts(self) -> Gold:
        return Gold([one for one in self.documents if not one.id.startswith(_WITHOUT_FACTS)])

    @cached_property
    def mistagged(self) -> Gold:
        return Gold(relabelled(self.documents, _MISTAGGED))

    @cached_property
    def misjudged(self) -> Gold:
        return Gold(targets.with_history_present(self.mistagged.documents))

    @cached_property
    def phee(self) -> Gold:
        return Gold(self._take(corpora.linked_corpus("phee", "train")))

    @cached_property
    def archive(self) -> list[Document]:
        return self._vaers("2021")

    @cached_property
    def recent(self) -> list[Document]:
        return self._vaers(RECENT)

    @cached_property
    def older(self) -> list[Document]:
        return [one for year in (1995, *range(2001, 2006)) for one in self._vaers(str(year))]

    @cached_property
    def facts(self) -> dict[str, Labelled]:
        return targets.facts(self.with_facts)

    @cached_property
    def patients(self) -> dict[str, Labelled]:
        return corpora.patient_fields(self.archive + self.recent + self._vaers("2004", 6))

    @cached_property
    def role_corpora(self) -> list[Gold]:
        return [self.narratives, self.phee, Gold(self.recent), self.misjudged]

    @cached_property
    def role_sets(self) -> list[Labelled]:
        """The first four are those of `role_corpora`."""
        others = Gold(self.archive[1::2] + self.older[::3]).cases
        return [
            targets.roles(self.narratives, NO_ROLE),
            targets.roles(self.phee, UNKNOWN),
            corpora.not_suspects(self.role_corpora[2].cases),
            targets.roles(self.misjudged, NO_ROLE),
            targets.roles(Gold(corpora.with_field_roles(self.archive[::2])), UNKNOWN),
            corpora.not_suspects(others),
            corpora.vaccine_suspects(others),
        ]

    @cached_property
    def held_out_roles(self) -> list[Roles]:
        """Predict roles fold by fold, so that links learn how far to trust one."""
        golds, sets = self.role_corpora, self.role_sets
        folds = [gold.products.reports[gold.products.leaders] % _ROLE_FOLDS for gold in golds]
        chances = [np.zeros((len(own), len(ROLES)), np.float32) for own in folds]
        for fold in range(_ROLE_FOLDS):
            rest = [
                one._replace(classes=np.where(own == fold, UNKNOWN, one.classes))
                for one, own in zip(sets, folds, strict=False)
            ]
            classifier = fit([*rest, *sets[len(golds) :]], ROLES, windows.ROLE)
            for one, own, filled in zip(sets, folds, chances, strict=False):
                filled[own == fold] = classifier.probabilities(one.examples, owners=one.owners)[
                    own == fold
                ]
        return [choose_roles(gold.cases, one) for gold, one in zip(golds, chances, strict=True)]

    def assertion(self) -> MentionClassifier:
        negex = Gold(self._take(corpora.negex()))
        coded = Gold(corpora.with_coded_events(self.recent + self.archive))
        widened = Gold(targets.with_cues_inside(self.documents))
        sets = map(targets.assertions, (self.narratives, self.mistagged, negex, coded, widened))
        return fit(list(sets), ASSERTIONS, windows.ASSERTION, c1=0.12, c2=0.2, dropout=0.25)

    def role(self) -> MentionClassifier:
        return fit(self.role_sets, ROLES, windows.ROLE)

    def attribute(self) -> MentionClassifier:
        maccrobat = Gold(self._take(corpora.linked_corpus("maccrobat", "train")))
        sets = map(targets.attributes, (self.narratives, maccrobat, self.phee))
        return fit(list(sets), YES_OR_NO, windows.ATTRIBUTE)

    def event(self) -> MentionClassifier:
        sets = map(targets.events, (self.misjudged, self.phee), self.held_out_roles)
        remedies = corpora.not_blamed(self.role_corpora[2].cases, self.held_out_roles[2])
        return fit([*sets, remedies], YES_OR_NO, windows.EVENT, c2=1.5)

    def fact_drug(self) -> MentionClassifier:
        ties = targets.fact_drugs(self.narratives, self.held_out_roles[0])
        return fit([ties], YES_OR_NO, windows.FACT_DRUG)

    def fact_event(self) -> MentionClassifier:
        return fit([targets.fact_events(self.narratives)], YES_OR_NO, windows.FACT_EVENT)

    def fact(self, name: FactType) -> MentionClassifier:
        classes, sets = ("none", *VALUES[name]), [self.facts[name]]
        if name == "sex":
            return fit([*sets, self.patients[name]], classes, windows.SEX, c2=2.0)
        if name in ("age", "lot"):
            own = windows.AGE if name == "age" else windows.LOT
            return fit([*sets, self.patients[name]], classes, own, c2=0.5)
        if name == "seriousness":
            first = fit(sets, classes, windows.FACT)
            sets = [*sets * 3, corpora.seriousness_fields(self.archive + self.older, first)]
        return fit(sets, classes, windows.FACT, c2=0.5)


@click.command(help=__doc__)
@click.option(
    "--only", type=click.Choice(NAMES), multiple=True, help="Keep the others as they are."
)
@sample_option
def main(only: Sequence[str], build: Build) -> None:
    path, recipe = build.output("cases.model"), Recipe(build)
    classifiers = dict(load_classifiers(path)) if only else {}
    for name in only or NAMES:
        classifiers[name] = recipe.fact(name) if name in VALUES else getattr(recipe, name)()
    save_classifiers(classifiers, path)


if __name__ == "__main__":
    main()
