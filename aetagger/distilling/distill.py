"""From a little labelled text and many raw reports to a small, fast CRF."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from sklearn.base import clone

from aetagger.distilling.augmentation import copies
from aetagger.distilling.pseudo_labels import content_key, teach
from aetagger.distilling.sentence_selection import pick_sentences
from aetagger.distilling.student import MAX_WEIGHTS, STUDENT_FEATURES, train_student
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.pipeline import Report
from aetagger.taggers.base import Tagger, labelled
from aetagger.taggers.linear import CRFTagger
from aetagger.taggers.neural import NeuralTagger, TransformerTagger
from aetagger.text.partial import definite_labels

# The labelled corpus is oversampled this many times.
GOLD_COPIES = 3
SENTENCES = 100_000

_log = logging.getLogger(__name__)


def distill(
    reports: Iterable[Report],
    corpus: Iterable[Document] = (),
    *,
    teacher: Tagger | None = None,
    student: CRFTagger | None = None,
    exclude: Iterable[Report] = (),
    sentences: int = SENTENCES,
    max_weights: int = MAX_WEIGHTS,
    work_folder: PathLike | None = None,
    seed: int = 0,
    progress: bool = False,
) -> CRFTagger:
    """Return a CRF trained on `corpus` and on sentences of `reports` that a teacher labels.

    Parameters
    ----------
    reports : iterable of str or Document
        Unlabelled narratives.
    corpus : iterable of Document, default=()
        Labelled reports. It is needed unless the teacher is already trained.
    teacher : Tagger, optional
        A trained tagger, or one to train on `corpus`. By default a TransformerTagger.
    student : CRFTagger, optional
        An untrained tagger, for its features, back end and penalties.
    exclude : iterable of str or Document, default=()
        Evaluation data. Reports that overlap it are not used.
    sentences : int, default=100_000
        How many sentences the teacher labels, at most.
    max_weights : int, default=900_000
        How many weights survive pruning, at most.
    work_folder : path, optional
        Keeps the teacher and its labels, narratives included, so that a stopped run resumes.
    seed : int, default=0
        Seeds the variations of the text and the order of training.
    progress : bool, default=False
        Show progress bars on a terminal.

    Returns
    -------
    CRFTagger
        The trained student.

    Raises
    ------
    InputError
        If no sentence is usable, the teacher finds nothing, or it lacks a label of the corpus.

    Examples
    --------
    >>> reports = [f"She had {event} on warfarin." for event in ("a rash", "nausea", "hives")]
    >>> distill(reports, teacher=CRFTagger.load("faers")).labels_
    ('AE', 'Medication')
    """
    if sentences < 1 or max_weights < 1:
        raise InputError("sentences and max_weights must be 1 or more")
    gold = labelled(corpus)
    texts = [document.text for document in labelled(reports)]
    evaluation = [document.text for document in labelled(exclude)]
    picked = pick_sentences(
        texts, [one.text for one in gold] or texts, sentences, evaluation=evaluation
    )
    if not picked:
        raise InputError("the reports hold no usable sentence outside the excluded texts")
    _log.info("Picked %d sentences from %d reports.", len(picked), len(texts))

    folder = None if work_folder is None else Path(work_folder)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    teacher = trained(TransformerTagger() if teacher is None else teacher, gold, folder)
    if foreign := set(definite_labels(gold)) - set(teacher.labels_):
        raise InputError(
            f"the corpus has labels that the teacher lacks: {', '.join(sorted(foreign))}"
        )
    taught = teach(teacher.model_, gold + picked, folder=folder, progress=progress)
    if not any(document.entities for document in taught):
        raise InputError("the teacher found no entity in the reports")

    student = CRFTagger(features=STUDENT_FEATURES) if student is None else clone(student)
    if student.label_scheme is None:
        student.label_scheme = teacher.pipeline().saved.scheme.unusual() or None
    if student.drop_lone_times is None:
        student.drop_lone_times = teacher.pipeline().saved.drop_lone_times
    documents = copies(taught[: len(gold)], GOLD_COPIES, seed) + taught[len(gold) :]
    return train_student(documents, student, max_weights=max_weights, seed=seed, progress=progress)


def trained(teacher: Tagger, corpus: Sequence[Document], folder: Path | None) -> Tagger:
    """Return the teacher if it is trained, and else a copy trained now or by an earlier run."""
    if hasattr(teacher, "saved_"):
        return teacher
    if not corpus:
        raise InputError("give a labelled corpus, or a teacher that is already trained")
    key = content_key(type(teacher).__name__, teacher.get_params(), corpus)
    # Only a neural teacher is slow enough to be worth keeping, and it opens with nothing supplied.
    is_kept = isinstance(teacher, NeuralTagger)
    file = folder / f"teacher-{key}.model" if folder and is_kept else None
    if file and file.exists():
        return type(teacher).load(file)
    _log.info("Training the teacher on %d documents.", len(corpus))
    fitted: Tagger = clone(teacher).fit(corpus)
    if file:
        fitted.save(file)
    return fitted
