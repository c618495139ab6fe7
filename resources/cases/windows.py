"""The features of each classifier.

Each position of a window costs time for every example. The lists were cut on held-out narratives.
"""

from aetagger.cases.classifier.examples import NEXT, Window


def traits(names: str, partner: str = "") -> list[Window]:
    """Return a window for each named trait."""
    return [Window(name, partner=partner) for name in names.split()]


def around(layer: str, back: int, ahead: int, partner: str = "", prefix: str = "") -> list[Window]:
    """Return windows on the last keys before an example, and on the first after it."""
    return [
        Window(layer, f"{prefix}before", -back, 0, partner),
        Window(layer, f"{prefix}after", 0, ahead, partner),
    ]


ASSERTION = [
    *traits("cue section mention answer exposures_before signal double_negative"),
    *traits("cue section signal signalled exposures_before", "mention"),
    *traits("section signal signalled", "cue"),
    *traits("signal_distance signal_state exposures_before", "signalled"),
    *traits("cue term", "cue_inside"),
    *traits("signal_distance signal_state double_negative", "signal"),
    *around("word", 1, 1),
    *around("word", 3, 3, NEXT),
    *around("word", 1, 1, "signalled"),
    *around("frame", 1, 1),
    *around("frame", 2, 2, NEXT),
    *around("frame", 5, 4),
    *around("group", 4, 4, NEXT),
    *around("frame_group", 3, 3, NEXT),
    *around("frame_group", 7, 5),
    *around("frame_group", 3, 2, "mention"),
    *around("frame_group", 3, 3, "cue"),
    Window("frame", "before", -2, 0, "signalled"),
    Window("frame_group", "after", 0, 4, "signalled"),
    Window("frame_group", "after", -3, 0, NEXT),
    Window("frame_group", "after", -3, 0),
    Window("frame_group", "lead_in", -4, 0),
    Window("frame", "lead_in", -4, 0),
    Window("token", "after", 0, 1, "mention"),
    Window("token", "inside", 0, 3),
    Window("token", "cue", 0, 3, "cue"),
    Window("token", "cue", 0, 1, "double_negative"),
    Window("token", "from_signal", 0, 1),
    Window("token", "from_signal", 0, 2, NEXT),
    Window("frame_group", "from_signal", 1, 5, "signal"),
    Window("group", "from_signal", -4, 0, "signalled"),
    Window("group", "from_signal", -3, 0, "cue"),
    Window("group", "before", 0, 2),
    Window("group", "to_person", -3, 0, NEXT),
    Window("group", "to_person", -3, 0, "signal"),
    Window("token", "to_person", -1, 0),
    Window("token", "to_person", -2, 0, NEXT),
]

ROLE = [
    *traits("name ending cue answer mentions products"),
    *traits("events_before_first section overtaken", "interaction"),
    *traits("overtaken mentions events_before_first", "overtaken"),
    *around("frame_group", 2, 2, "overtaken"),
    Window("frame", "before", -1, 0, "overtaken"),
    *traits("vaccine_words event_count events_before_first", "onset_follows"),
    *traits("exposures_before name", "events_before_first"),
    *traits("vaccine name", "vaccine_words"),
    Window("events_after", partner="products_before"),
    *traits("section events_before", "mention"),
    *traits("products events_before_first", "products_before"),
    *around("word", 1, 1),
    *around("word", 1, 1, "events_before"),
    *around("word", 3, 3, NEXT),
    *around("frame", 2, 2, NEXT),
    *around("frame", 5, 4),
    *around("frame", 1, 1),
    *around("group", 5, 5),
    *around("group", 4, 4, NEXT),
    *around("frame_group", 3, 3, NEXT),
    *around("frame_group", 2, 2, "events_before"),
    *around("frame_group", 8, 5),
    Window("frame_group", "before", -2, 0, "products_before"),
    Window("token", "before", -2, 0, NEXT),
    Window("group", "later", 0, 4),
    Window("group", "earlier", -3, 0),
]

_PAIR = [
    *traits("passed distance rival", "side"),
    *around("word", 1, 1, "side"),
    *around("word", 1, 1, "side", "head_"),
    Window("group", "between", 0, 3, NEXT),
    Window("group", "between", -3, 0, NEXT),
]

ATTRIBUTE = [
    *_PAIR,
    *traits("head_section alike_between", "side"),
    *traits("distance parallel", "attribute"),
    *traits("passed respectively alike_between", "parallel"),
    Window("rival", partner="passed"),
    Window("frame", "head_after", 0, 1, "side"),
    Window("frame_group", "head_before", -2, 0, "side"),
    Window("group", "between", -3, 0, "side"),
    Window("group", "between", 0, 4, "attribute"),
]

EVENT = [
    *_PAIR,
    *traits("vaccine suspicion attached"),
    *traits("respectively") * 3,
    *traits("section suspects assertion attached order suspects_in_sentence", "side"),
    *traits("suspects_in_sentence role side order", "episode"),
    Window("frame_group", "before", -3, 0, "episode"),
    Window("frame_group", "head_after", 0, 3, "episode"),
    *traits("assertion section order", "role"),
    *traits("vaccine_words order", "suspicion"),
    *traits("distance attached", "passed"),
    *around("frame", 1, 1, "side"),
    Window("frame_group", "head_before", -2, 0, "order"),
    Window("frame_group", "before", -3, 0, "role"),
    Window("frame_group", "after", 0, 3, "order"),
    Window("group", "between", -3, 0, "side"),
]

FACT_DRUG = [
    *_PAIR,
    *traits("role vaccine named_before suspects suspects_in_sentence"),
    *traits("suspects suspects_in_sentence passed fact", "role"),
    *traits("suspects_in_sentence suspects_in_sentence role fact", "side"),
    Window("passed", partner="fact"),
    Window("frame", "head_before", -1, 0, "side"),
    Window("group", "between", 0, 6, "side"),
    *around("frame_group", 3, 2, "role"),
]

FACT_EVENT = [
    *_PAIR,
    *traits("side passed", "fact"),
    Window("rival", partner="passed"),
    Window("frame", "before", -1, 0, "side"),
    Window("frame_group", "before", -2, 0, "side"),
]

SEX = [
    *traits("sex_balance section place first_person"),
    *traits("first_person others_before sex_balance", "group"),
    Window("token", "inside", 0, 1),
    Window("token", "inside", 0, 1, "first_person"),
    *around("word", 1, 1),
    Window("word", "after", 0, 3, NEXT),
    *around("group", 3, 2, "group"),
]

AGE = [
    *traits("in_mention size place"),
    Window("others_before", partner="first_person"),
    Window("token", "inside", 0, 4),
    Window("token", "inside", 0, 4, NEXT),
    *around("word", 1, 1),
    *around("word", 3, 3, NEXT),
    *around("frame", 4, 2),
    *around("frame", 1, 1),
    *around("group", 2, 2),
    *around("frame_group", 5, 4),
    Window("group", "before", -4, 0, NEXT),
    Window("frame_group", "earlier", -2, 0),
]

LOT = [
    *traits("size in_mention"),
    *around("word", 1, 1),
    *around("frame", 1, 1),
    *around("group", 2, 1),
    Window("word", "before", -3, 0, NEXT),
    Window("frame", "before", -2, 0, NEXT),
    Window("frame_group", "before", -2, 0),
]

# For the facts that words state.
FACT = [
    *traits("answer in_mention place events_before stopped_before restarted_before"),
    *traits("negation section stopped_before restarted_before vaccine_words", "group"),
    # A repeat makes a feature cheaper under the penalty, and less often dropped out.
    *traits("group") * 3,
    *[Window("token", "inside", 0, 3)] * 2,
    Window("token", "inside", 0, 3, NEXT),
    Window("others_before", partner="first_person"),
    Window("frame_group", "earlier", -4, 0),
    *around("frame", 1, 1),
    *around("word", 1, 1),
    *around("word", 3, 3, NEXT),
    *around("frame", 4, 3),
    *around("group", 3, 3, NEXT),
    *around("group", 1, 1, "group"),
    Window("group", "before", -3, 0, "group"),
    *around("frame_group", 2, 2),
    *around("frame_group", 6, 5),
]
