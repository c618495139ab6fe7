import pytest

from aetagger import DictionaryTagger, Entity, InputError
from aetagger.text.batch import Batch

TEXT = "She took aspirin and had chest pain."


def test_contributions_add_up_to_the_margin_over_no_label(crf):
    scorer = crf.model_.scorer
    scores = scorer(Batch([TEXT])) - scorer.bias
    margin = scores[5, 1] - scores[5, 0] + scores[6, 2] - scores[6, 0]  # B-AE, then I-AE
    weights = [one.weight for one in crf.explain(TEXT, crf.tag(TEXT).entities[1], top=None)]
    assert sum(weights) == pytest.approx(margin, abs=1e-3)
    assert weights == sorted(weights, key=abs, reverse=True)


def test_features_are_named_by_group_template_and_offset(crf):
    entity = crf.tag(TEXT).entities[0]
    assert ("lexical", "word[-1]=took") in [one[:2] for one in crf.explain(TEXT, entity, top=None)]
    assert len(crf.explain(TEXT, entity, top=3)) == 3


def test_top_features_are_the_strongest_for_the_label(crf):
    everything = crf.top_features("AE", top=10**6)
    assert crf.top_features("AE", top=5) == everything[:5]
    weights = {one.feature: one.weight for one in everything}
    assert weights["word[-1]=had"] > max(weights["word[-1]=took"], 0)


def test_an_unknown_label_or_a_span_outside_the_text_is_named(crf):
    with pytest.raises(InputError, match="no label 'Drug'; it has AE, Medication"):
        crf.top_features("Drug")
    with pytest.raises(InputError, match="ends past"):
        crf.explain("Rash", Entity(0, 9, "AE"))


def test_the_command_explains_entities_or_labels(crf, command):
    crf.save("m.model")
    output = command("explain", TEXT, "-m", "m.model", "--label", "AE", "--top", 500)
    assert output.startswith("'chest pain': AE, score ")
    assert "word[-1]=had" in output
    assert "Medication" not in output
    assert crf.top_features("Medication")[0].feature in command("explain", "-m", "m.model")


@pytest.mark.parametrize("text", [[], [TEXT]])
def test_the_command_names_an_unknown_label(crf, command, text):
    crf.save("m.model")
    assert "no label 'ae'" in command("explain", *text, "-m", "m.model", "--label", "ae", status=1)


def test_the_command_refuses_a_model_without_features(training, command):
    DictionaryTagger().fit(training).save("m.model")
    assert "no features to show" in command("explain", "-m", "m.model", status=1)
