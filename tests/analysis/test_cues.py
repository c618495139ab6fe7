import pickle

import pytest

from aetagger.analysis.cues import Cues
from aetagger.errors import InputError
from aetagger.text.batch import Batch


def marks(states):
    return "".join(state[:1] or "." for state in states.values())


def test_states_of_each_feature():
    cues = Cues.load()
    batch = Batch(["No fever but possible seizure; hx of asthma"])
    assert marks(cues.negation_states(batch)) == "cs......."
    assert marks(cues.hedge_states(batch)) == "...cs...."
    assert marks(cues.history_states(batch)) == "......ccs"


def test_a_negation_that_denies_no_event_is_still_a_feature():
    assert marks(Cues.load().negation_states(Batch(["She could not walk far."]))) == ".ccss."


def test_a_scope_ends_with_its_text():
    assert marks(Cues.load().negation_states(Batch(["Denies:", "rash"]))) == "cs."


def test_cues_rebuilt_from_rows_or_a_pickle_share_one_pass():
    cues, batch = Cues.load(), Batch(["No fever."])
    for copy in Cues([list(row) for row in cues.rows]), pickle.loads(pickle.dumps(cues)):
        assert copy == cues
        assert hash(copy) == hash(cues)
        assert copy.scopes(batch) is cues.scopes(batch)


def test_a_file_with_word_lists_and_choices(tmp_path):
    path = tmp_path / "cues.toml"
    path.write_text(
        '[words]\nno = ["kein", "keine"]\n[negated]\nbefore = ["{|gar }{$no}"]\n'
        '[all]\nterminator = ["aber"]\n'
    )
    batch = Batch(["Gar kein Fieber aber Husten"])
    assert marks(Cues.load(path).negation_states(batch)) == "ccs.."


def test_no_cues_at_all():
    assert marks(Cues([]).negation_states(Batch(["No fever"]))) == ".."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[negated", "not a valid cue file"),
        ('[negated]\nbefore = "no"', "Expected `array`"),
        ('[denied]\nbefore = ["no"]', "'denied' is no cue topic"),
        ('[negated]\nahead = ["no"]', "'ahead' is no kind"),
        ('[negated]\nbefore = ["{$no}"]', "no list named 'no'"),
        ('[negated]\nbefore = ["{no|nil"]', "unmatched brace"),
        ('[negated]\nbefore = ["' + "{a|b} " * 30 + '"]', "more than 200,000"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, cause):
    path = tmp_path / "mine.toml"
    path.write_text(content)
    with pytest.raises(InputError, match=f"mine.toml.*{cause}"):
        Cues.load(path)


@pytest.mark.parametrize("piece", ["no ", "hx of ( ", "rash, ", "were absent ", "-"])
def test_a_run_on_text(piece):
    batch = Batch([piece * 20_000 + ". Then no fever"])
    assert marks(Cues.load().negation_states(batch)).endswith(".cs")
