"""The labelled, the made-up and the unlabelled text that `faers` and its teachers learn from."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from aetagger import Document, load_dataset
from aetagger.distilling.augmentation import planted
from aetagger.distilling.sentence_selection import pick_sentences
from resources.drug_names import new_drug_names
from resources.faers_corpus import fda, maccrobat, phee, psytar
from resources.label_corrections import with_events_corrected, with_listed_drugs, with_misuse_open
from resources.listed_events import condition_words, with_lists_split
from resources.model_labelled.corpus import (
    FOLDER,
    invented_narratives,
    labelled_reports,
    marked_reports,
    whole_narratives,
)
from resources.model_labelled.markup import read_narratives
from resources.model_labelled.wordings import generated_sentences
from resources.recipe import Build
from resources.unlabelled import raw_reports

Documents = list[Document]
Corpora = dict[str, Documents]

USES_OF_A_DRUG_NAME = 2
GENERATED_SENTENCES = 33_000
RECENT_SENTENCES, OLD_SENTENCES = 35_000, 60_000

_FIRST_RECENT_REPORT = 800_000
_PLAIN_NAME = re.compile(r"[A-Za-z'-]+( [A-Za-z'-]+){0,3}")
_OUTCOME = re.compile("death|fatal|died")

# Slow to read, and needed for the teachers and again for the student.
_marked_reports, _drug_names = cache(marked_reports), cache(new_drug_names)


def labelled_corpora(build: Build, splits: Sequence[str]) -> Corpora:
    """Return each labelled source, brought near to the guideline. `splits` are the public ones'."""

    def public(read: Callable[[str], Documents]) -> Documents:
        return build.take((one for split in splits for one in read(split)), 20)

    marked = (report for report in _marked_reports() if int(report.id) % 5 != 2)
    corpora = {
        "whole": build.take(whole_narratives(), 60),
        "invented": build.take(invented_narratives(), 20),
        "posts": build.take(read_narratives(FOLDER / "posts.txt"), 20),
        "reports": build.take(labelled_reports(), 2) + build.take(marked, 2),
        "phee": with_listed_drugs(public(phee)),
        "maccrobat": public(maccrobat),
        "fda": public(fda),
        "psytar": public(psytar),
    }
    heads = condition_words(one for documents in corpora.values() for one in documents)
    corpora["fda"] = with_events_corrected(corpora["fda"])
    for name in "phee", "fda", "psytar":
        corpora[name] = with_misuse_open(with_lists_split(corpora[name], heads))
    return corpora


def made_up_sentences(corpora: Corpora, build: Build) -> Documents:
    """Return sentences that teach names and wordings which no corpus has."""
    narratives = corpora["whole"] + corpora["invented"] + corpora["posts"]
    reactions = build.take(_label_reactions(), 50)
    conditions = _conditions(narratives) + reactions
    return [
        *planted(narratives, "Medication", build.take(_drug_names(), 50) * USES_OF_A_DRUG_NAME),
        *planted(narratives, "AE", reactions),
        *generated_sentences(narratives, conditions, build.size(GENERATED_SENTENCES, 200)),
    ]


def vaers_sentences(corpora: Corpora, build: Build) -> Documents:
    """Pick recent sentences in the style of drug reports and posts, and old ones in the FDA's."""
    held_out = [
        one.text
        for corpus in (phee, fda, maccrobat)
        for split in ("validation", "test")
        for one in corpus(split)
    ]
    known = {report.id for report in corpora["reports"] + _marked_reports()}
    reports = [report for report in build.take(raw_reports(), 200) if report.id not in known]
    recent = [one.text for one in reports if int(one.id) >= _FIRST_RECENT_REPORT]
    old = [one.text for one in reports if int(one.id) < _FIRST_RECENT_REPORT]

    def texts(*names: str) -> list[str]:
        return [one.text for name in names for one in corpora[name]]

    lay = texts("whole", "posts", "psytar")
    return [
        *pick_sentences(recent, lay, RECENT_SENTENCES, evaluation=held_out),
        *pick_sentences(old, texts("fda"), OLD_SENTENCES, evaluation=held_out),
    ]


def _label_reactions() -> list[str]:
    """Return the wordings of adverse reactions in TAC 2017's drug labels."""
    sections = load_dataset("tac2017", "train")
    wordings = (
        wording for one in sections for wording in one.meta["reactions"] if wording in one.text
    )
    return sorted({name for name in _plain_names(wordings) if not _OUTCOME.search(name)})


def _conditions(narratives: Documents) -> list[str]:
    """Return the narratives' illnesses, as often as they occur, and each of BC5CDR's once."""
    illnesses = (
        entity.text
        for one in narratives
        for entity in one.entities
        if entity.label in ("Indication", "OSSD")
    )
    diseases = {
        entity.text
        for split in ("train", "validation")
        for one in load_dataset("bc5cdr", split, scored_on=["phee"])
        for entity in one.entities
        if entity.label == "Disease" and entity.text.islower()
    }
    return _plain_names([*illnesses, *sorted(diseases)])


def _plain_names(names: Iterable[str]) -> list[str]:
    return list(filter(_PLAIN_NAME.fullmatch, names))
