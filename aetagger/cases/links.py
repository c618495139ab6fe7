"""Links doses, routes, frequencies, durations, indications and events to their drugs.

A link is what the report states. It is no finding of causation.
"""

import numpy as np

from aetagger.cases import case_batch
from aetagger.cases import word_marks as marked
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.pairs import NOT_RECORDED, UNLINKABLE, score_pairs, shipped_weights
from aetagger.cases.runs import (
    ACTUAL,
    DENIED,
    FIRST,
    ROLE,
    SENTENCE,
    STANDING,
    STOP,
    TEXT,
    mark_at,
    marks_in,
)
from aetagger.cases.scene import Scene
from aetagger.cases.suspects import CLEARED, REMEDY, SUSPECT
from aetagger.cases.word_marks import ATTRIBUTES, DRUG, EVENT, INDICATION, set_of
from aetagger.document import RelationType
from aetagger.kernels import Bytes, Floats, Ints, kernel

RELATION_TYPES: dict[int, RelationType] = {
    EVENT: "event",
    marked.DOSAGE: "dosage",
    marked.ROUTE: "route",
    marked.FREQUENCY: "frequency",
    marked.DURATION: "duration",
    INDICATION: "indication",
}
# The most drugs that one event is linked to.
_MOST_DRUGS = 8
_PARTS_DRUGS = set_of(EVENT, marked.CHANGING, marked.BUT)
_BLAMES_DRUG = ATTRIBUTES | set_of(
    marked.ON, marked.AFTER, marked.WHILE, marked.CAUSE, marked.TO, marked.BY, marked.WITH,
    marked.OF, marked.THE, marked.USING, marked.TIME,
)  # fmt: skip
_LISTS_DRUGS = ATTRIBUTES | set_of(
    DRUG, marked.AND, marked.WITH, marked.COMMA, marked.DASH, marked.OPENER, marked.CLOSER
)


def score_drugs(scene: Scene, weights: Floats, record: Ints = NOT_RECORDED) -> tuple[Ints, Floats]:
    """Return the drugs in each mention's sentence and their scores, as `score_pairs` does."""
    sentences, mentions = scene.batch.sentence_bounds, scene.mentions
    return score_pairs(scene.marks, sentences, mentions, mentions, 0, weights, record)


def link_mentions(cases: CaseBatch) -> None:
    """The links step."""
    scene = Scene.of(cases)
    scored = score_drugs(scene, shipped_weights()["drugs"])
    bounds = np.zeros(len(scene.batch.texts) + 1, np.int32)
    links = _choose(
        scene.marks, scene.batch.document_bounds, scene.mentions, scene.verdicts, *scored, bounds
    ).T.copy()
    links[:, 0] = [case_batch.RELATION_TYPES.index(RELATION_TYPES[role]) for role in links[:, 0]]
    links[:, 1:] += cases.bounds[:-1].repeat(np.diff(bounds))[:, None]
    cases.links = links


@kernel
def _suspects_from(mentions: Ints, verdicts: Bytes, start: int, suspects: Ints) -> int:
    """Fill `suspects` from the text's next sentence that names any. Return how many there are."""
    count = 0
    for row in range(start, len(mentions)):
        if mentions[row, TEXT] != mentions[start, TEXT] or count == len(suspects):
            break
        if count and mentions[row, SENTENCE] != mentions[suspects[0], SENTENCE]:
            break
        if verdicts[row] == SUSPECT:
            suspects[count] = row
            count += 1
    return count


@kernel
def _between(marks: Bytes, mentions: Ints, one: int, other: int) -> int:
    """Return the set of marks between two mentions."""
    return marks_in(marks, mentions[min(one, other), STOP], mentions[max(one, other), FIRST])


@kernel
def _is_alias(marks: Bytes, mentions: Ints, drug: int, text_end: int) -> bool:
    """Say whether a drug only renames the one before: "isoniazid (INH)" or "(INH, 300 mg)"."""
    first, stop = mentions[drug, FIRST], mentions[drug, STOP]
    if mentions[drug - 1, ROLE] != DRUG or mentions[drug - 1, STOP] + 1 != first:
        return False
    if marks[first - 1] != marked.OPENER or stop >= text_end:
        return False
    dosed = (
        marks[stop] == marked.COMMA and mark_at(marks, stop + 1, stop, text_end) == marked.DOSAGE
    )
    return bool(dosed or marks[stop] == marked.CLOSER)


@kernel
def _choose(
    marks: Bytes,
    texts: Ints,
    mentions: Ints,
    verdicts: Bytes,
    candidates: Ints,
    scores: Floats,
    bounds: Ints,
) -> Ints:
    """Return rows of roles, heads and tails. Fill in the `bounds` of each text's share."""
    links = np.empty((3, _MOST_DRUGS * len(mentions)), np.int32)
    suspects = np.empty(_MOST_DRUGS, np.int32)
    chosen = np.empty(_MOST_DRUGS, np.int32)
    total = origin = suspect_count = run_start = 0
    text = last_drug = last_sentence = -1
    for row in range(len(mentions)):
        role, sentence = mentions[row, ROLE], mentions[row, SENTENCE]
        opens_text = mentions[row, TEXT] != text
        if opens_text:
            text, origin, last_drug = mentions[row, TEXT], row, -1
        if opens_text or (verdicts[row] == SUSPECT and sentence > mentions[suspects[0], SENTENCE]):
            suspect_count = _suspects_from(mentions, verdicts, row, suspects)
        if opens_text or mentions[row, FIRST] != mentions[row - 1, STOP]:
            run_start = row
        if role == DRUG:
            last_drug, last_sentence = row, sentence
        if role <= DRUG or mentions[row, STANDING] == DENIED:
            continue

        best, best_score = -1, UNLINKABLE
        for column in range(candidates.shape[1]):
            head, score = candidates[row, column], scores[row, column]
            if head >= 0 and role == EVENT:
                if verdicts[head] <= (REMEDY if head > row else CLEARED):
                    continue
                between = _between(marks, mentions, row, head) if head > row else 0
                if between and not between & ~_BLAMES_DRUG:  # "a cough on X"
                    score = -UNLINKABLE
            if score > best_score:
                best, best_score = head, score
        # In a list with no punctuation, "X 5 mg daily Y 10 mg", each drug heads its attributes.
        listed = last_drug >= run_start and mentions[run_start, ROLE] == DRUG
        if listed and ATTRIBUTES >> role & 1 and (role != marked.ROUTE or row > last_drug + 1):
            best = last_drug
        if (
            best > origin
            and ATTRIBUTES >> role & 1
            and _is_alias(marks, mentions, best, texts[text + 1])
        ):
            best -= 1

        chosen[0], count = best, int(best >= 0)
        if best >= 0 and not ATTRIBUTES >> role & 1:  # drugs share an event, but never a dose
            count = 0
            for column in range(candidates.shape[1]):
                head = candidates[row, column]
                if head >= 0 and (role != EVENT or verdicts[head] == verdicts[best]):
                    parting = _PARTS_DRUGS if role == EVENT else ~_LISTS_DRUGS
                    chosen[count] = head
                    count += not _between(marks, mentions, head, best) & parting
        elif best < 0 and role == EVENT:
            count = suspect_count if mentions[row, STANDING] == ACTUAL else 0
            for index in range(count):
                chosen[index] = suspects[index]
        elif best < 0 and last_drug >= 0 and sentence - last_sentence <= 1:
            chosen[0], count, last_sentence = last_drug, 1, sentence  # a form has a line for each
        for index in range(count):
            links[0, total], links[1, total] = role, chosen[index] - origin
            links[2, total] = row - origin
            total += 1
        bounds[text + 1] = total
    for text in range(len(bounds) - 1):
        bounds[text + 1] = max(bounds[text], bounds[text + 1])
    return links[:, :total]
