from aetagger import Document, Entity
from aetagger.distilling.augmentation import misspelled


def test_misspelling_keeps_the_spans_and_falls_mostly_on_rare_words():
    document = Document("Severe mesoappendicitis followed.", [Entity(7, 23, "AE")])
    results = misspelled([document] * 400)
    assert results == misspelled([document] * 400)
    assert {(one.entities[0].start, one.entities[0].end) for one in results} == {(7, 23)}
    assert all(one.entities[0].text == one.text[7:23] for one in results)
    rare = sum("mesoappendicitis" not in one.text for one in results)
    common = sum("followed" not in one.text for one in results)
    assert 0 < 3 * common < rare < 200
