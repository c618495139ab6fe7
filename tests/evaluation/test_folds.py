import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aetagger import Document, InputError, select_cohort, split_corpus
from aetagger.evaluation.folds import assign_folds
from aetagger.formats.datasets.catalogue import load_dataset


def reports(count):
    return [Document(f"report {number}", id=str(number)) for number in range(count)]


@given(st.lists(st.sampled_from("abcdefg"), max_size=30), st.integers(0, 99))
def test_groups_stay_whole_and_no_fold_is_empty(groups, seed):
    documents = reports(len(groups) + 3)
    for document, group in zip(documents, groups, strict=False):
        document.group = group
    folds = assign_folds(documents, 3, seed=seed).tolist()
    assert set(folds) == {0, 1, 2}
    assert len(set(zip(groups, folds, strict=False))) == len(set(groups))


def test_groups_follow_ups_and_near_duplicates_chain_together():
    chain = [
        Document("first", group="g"),
        Document("fever and chills all night long", group="g"),
        Document("Fever and chills all night long.", id="7", meta={"follow_up": 1}),
        Document("recovered", id="7", meta={"follow_up": 2}),
    ]
    assert len(set(assign_folds([*chain, *reports(20)], 5)[:4])) == 1


def test_the_seed_decides_the_split():
    documents = reports(100)
    splits = split_corpus(documents, seed=1)
    assert [len(split) for split in splits.values()] == [70, 10, 20]
    assert sorted(int(one.id) for split in splits.values() for one in split) == list(range(100))
    assert splits == split_corpus(documents, seed=1) != split_corpus(documents, seed=2)


def test_too_many_folds_are_explained():
    with pytest.raises(InputError, match=r"cannot make 10 folds of 4 documents$"):
        assign_folds(reports(4))
    with pytest.raises(InputError, match=r"near-duplicates stay together, they make only 1$"):
        assign_folds([Document("rash")] * 20)
    with pytest.raises(InputError, match="three numbers"):
        split_corpus(reports(9), ratio=(1, 0, 1))


@pytest.mark.usefixtures("data_folder")
@pytest.mark.parametrize("name", ["vaers_gbs", "phee"])
def test_repeated_sentences_do_not_unbalance_the_public_corpora(name):
    sizes = np.bincount(assign_folds(load_dataset(name)))
    assert sizes.max() <= 1.5 * sizes.min()


def test_a_cohort_narrows_step_by_step():
    def report(text, kind="FLU3", event="Numb feet"):
        return Document(text, meta={"vaccine_types": [kind], "coded_events": ["Cough", event]})

    story = "both feet went numb ten days after the shot"
    given = [
        report(story, kind="MMR"),
        report(story, event="Rash"),
        report("numb"),
        report(story),
        report("could not climb the stairs"),
        report(f"{story} was given", kind="FLU4"),
    ]
    criteria = {"vaccines": ["flu*"], "symptoms": ["numb feet"], "min_length": 10}
    cohort = select_cohort(given, **criteria)
    assert cohort.documents == given[4:]
    assert list(cohort.counts.values()) == [6, 5, 4, 3, 2]
    with pytest.raises(InputError, match="cannot draw 3 reports from the 2"):
        select_cohort(given, **criteria, size=3)
    with pytest.raises(InputError, match="read: 6; with the vaccine: 0"):
        select_cohort(given, vaccines=["FLU"])


def test_the_seed_decides_the_sample():
    first, again, other = (select_cohort(reports(50), size=5, seed=seed) for seed in (1, 1, 2))
    assert len(first.documents) == 5
    assert first == again != other
