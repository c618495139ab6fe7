"""Rebuilds the `faers` model on a CPU: `python -m resources.faers --teacher MODEL`.

It learns from people's labels, from model-labelled narratives, from generated sentences, and from
VAERS sentences that the teacher labels.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import cast

import click

from aetagger import CRFTagger, Document, load_dataset
from aetagger.distilling.augmentation import copies, planted
from aetagger.distilling.pseudo_labels import teach
from aetagger.distilling.sentence_selection import pick_sentences
from aetagger.distilling.student import STUDENT_FEATURES, train_student
from aetagger.models.linear.model import LinearModel
from aetagger.text.spans import tag_names
from resources.drug_names import new_drug_names
from resources.faers_corpus import fda, maccrobat, phee, psytar
from resources.label_corrections import (
    overlaps_entity,
    with_events_corrected,
    with_listed_drugs,
    with_misuse_open,
)
from resources.listed_events import condition_words, with_lists_split
from resources.model_labelled.corpus import (
    invented_narratives,
    labelled_reports,
    marked_reports,
    whole_narratives,
)
from resources.model_labelled.wordings import generated_sentences
from resources.recipe import Build, sample_option
from resources.unlabelled import raw_reports

Documents = list[Document]

# The small corpora are oversampled, so that the teacher's sentences do not outweigh them.
COPIES = {"whole": 7, "invented": 4, "reports": 4, "phee": 8, "maccrobat": 5, "fda": 4, "psytar": 6}
USES_OF_A_DRUG_NAME = 2
GENERATED_SENTENCES = 30_000
RECENT_SENTENCES, OLD_SENTENCES = 20_000, 70_000
STUDENT = CRFTagger(features=[*STUDENT_FEATURES, "sections"], c1=0.02, c2=1.3)
EPOCHS, DROPOUT = 6, 0.3
# Added to the score of opening each label. A missed event costs a user more than a stray one, and
# the made-up drug names make any unknown word look too much like a drug.
LABEL_BIASES = {"AE": 0.2, "Indication": 0.2, "Medication": -0.3}

_FIRST_RECENT_REPORT = 800_000
_PLAIN_NAME = re.compile(r"[A-Za-z'-]+( [A-Za-z'-]+){0,3}")
_OUTCOME = re.compile("death|fatal|died")


def training_set(teacher: CRFTagger, build: Build, splits: Sequence[str]) -> Documents:
    """Return all that the student learns from. `splits` are those of the corpora to use."""

    def corpus(read: Callable[[str], Documents]) -> Documents:
        return build.take((one for split in splits for one in read(split)), 20)

    corpora = {
        "whole": build.take(whole_narratives(), 60),
        "invented": build.take(invented_narratives(), 20),
        "reports": build.take(labelled_reports(), 2) + _marked_training_reports(),
        "phee": with_listed_drugs(corpus(phee)),
        "maccrobat": corpus(maccrobat),
        "fda": corpus(fda),
        "psytar": _with_drugs_filled_in(corpus(psytar), teacher),
    }
    narratives = corpora["whole"] + corpora["invented"]
    like = [*narratives, *corpora["reports"], *corpora["fda"]]
    taught = teach(teacher.model_, _vaers_sentences(like, corpora["reports"], build))
    heads = condition_words(one for documents in corpora.values() for one in documents)
    corpora["fda"], taught = with_events_corrected(corpora["fda"]), with_events_corrected(taught)
    for name in "phee", "fda", "psytar":
        corpora[name] = with_misuse_open(with_lists_split(corpora[name], heads))

    reactions = build.take(_label_reactions(), 50)
    conditions = _conditions(narratives) + reactions
    return [
        *(one for name, documents in corpora.items() for one in copies(documents, COPIES[name])),
        *planted(narratives, "Medication", build.take(new_drug_names(), 50) * USES_OF_A_DRUG_NAME),
        *planted(narratives, "AE", reactions),
        *generated_sentences(narratives, conditions, build.size(GENERATED_SENTENCES, 200)),
        *with_misuse_open(with_lists_split(taught, heads)),
    ]


def _marked_training_reports() -> Documents:
    return [report for report in marked_reports() if int(report.id) % 5 != 2]


def _vaers_sentences(like: Documents, labelled: Documents, build: Build) -> Documents:
    """Pick recent and old sentences apart, since the old reports far outnumber the others."""
    held_out = [
        one.text
        for corpus in (phee, fda, maccrobat)
        for split in ("validation", "test")
        for one in corpus(split)
    ]
    known = {report.id for report in labelled}
    reports = [report for report in build.take(raw_reports(), 200) if report.id not in known]
    recent = [one.text for one in reports if int(one.id) >= _FIRST_RECENT_REPORT]
    old = [one.text for one in reports if int(one.id) < _FIRST_RECENT_REPORT]
    wanted = [one.text for one in like]
    return [
        *pick_sentences(recent, wanted, RECENT_SENTENCES, evaluation=held_out),
        *pick_sentences(old, wanted, OLD_SENTENCES, evaluation=held_out),
    ]


def _with_drugs_filled_in(documents: Documents, teacher: CRFTagger) -> Documents:
    """Have the teacher label drugs and regimens, and keep the conditions as people left them."""
    results = []
    for given, filled in zip(documents, teach(teacher.model_, documents), strict=True):
        added = [
            entity
            for entity in filled.entities
            if not overlaps_entity(given, entity.start, entity.end)
        ]
        results.append(Document(given.text, given.entities + added, given.id))
    return results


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


@click.command(help=__doc__)
@click.option("--teacher", default="faers", show_default=True, help="A model with the nine labels.")
@click.option("--hold-out", is_flag=True, help="Leave out the validation splits, to tune on them.")
@sample_option
def main(teacher: str, hold_out: bool, build: Build) -> None:
    splits = ("train",) if hold_out else ("train", "validation")
    documents = training_set(CRFTagger.load(teacher), build, splits)
    student = train_student(documents, STUDENT, epochs=EPOCHS, dropout=DROPOUT, progress=True)
    model = cast(LinearModel, student.model_)
    for label, bias in LABEL_BIASES.items():
        model.scorer.bias[tag_names(model.labels).index(f"B-{label}")] += bias
    student.save(build.output("models/faers.model"))


if __name__ == "__main__":
    main()
