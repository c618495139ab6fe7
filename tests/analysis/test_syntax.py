from hypothesis import given, seed, settings
from hypothesis import strategies as st

from aetagger.analysis.connectives import connectives
from aetagger.analysis.syntax import phrase_classes, pos_tags
from aetagger.text.batch import Batch
from benchmarks.syntax import accuracy
from resources import treebanks
from resources.treebanks import Aligned, Word

TEXT = "The patient was treated with zorvalimab for 5 days."


def test_tags_in_lower_case_and_capitals_with_an_unseen_word():
    for text in TEXT, TEXT.upper():
        batch = Batch([text])
        assert " ".join(pos_tags(batch).values()) == "DT NN VBD VBN IN NN IN CD NNS ."
        phrases = " ".join(phrase_classes(batch).values())
        assert phrases == "B-NP I-NP B-VP I-VP B-PP B-NP B-PP B-NP I-NP O"


def test_connectives_are_told_from_other_uses():
    texts = [
        "She had fever and chills.",
        "She fainted, and he called us.",
        "He worked as a nurse.",
        "AS A RESULT, HE LEFT.",
    ]
    found = [[key for key in connectives(Batch([text])).values() if key] for text in texts]
    assert found == [[], ["and"], [], ["as a result"] * 3]


@seed(0)
@settings(deadline=None, max_examples=40)
@given(st.lists(st.text(max_size=20) | st.sampled_from([TEXT, "and", "but he left"]), max_size=4))
def test_texts_in_a_batch_do_not_affect_each_other(texts):
    for analysis in pos_tags, phrase_classes, connectives:
        alone = [key for text in texts for key in analysis(Batch([text])).values()]
        assert analysis(Batch(texts)).values() == alone


def test_treebank_words_line_up_with_tokens():
    aligned = Aligned([[Word(text, "") for text in ("IL-2", "did", "n't", "can", "not", ".")]])
    assert aligned.batch.words.values() == ["IL", "-", "2", "didn", "'", "t", "cannot", "."]
    assert aligned.owners.tolist() == [0, 0, 0, 1, 2, 2, 3, 5]
    assert aligned.heads.tolist() == [0, 3, 4, 6, 6, 7]


def test_accuracy_on_development_articles(data_folder):
    aligned = Aligned(treebanks.craft("dev"))
    assert accuracy(aligned, pos_tags, [word.pos for word in aligned.words]) > 0.96
