"""The features of each classifier."""

from aetagger.cases.classifier.examples import NEXT, Window


def traits(names: str, partner: str = "") -> list[Window]:
    """Return a window for each named trait."""
    return [Window(name, partner=partner) for name in names.split()]


def around(prefix: str = "", partner: str = "") -> list[Window]:
    """Return the nearest words and groups on each side."""
    before, after = f"{prefix}before", f"{prefix}after"
    return [
        Window("word", before, -1, 0, partner),
        Window("word", after, 0, 1, partner),
        Window("frame", before, -1, 0, partner),
        Window("frame", after, 0, 1, partner),
        Window("frame_group", before, -2, 0, partner),
        Window("frame_group", after, 0, 2, partner),
    ]


def sentence(prefix: str = "") -> list[Window]:
    """Return the nearest words, with pairs and bags of those further off."""
    before, after = f"{prefix}before", f"{prefix}after"
    return [
        *around(prefix),
        Window("word", before, -3, 0, NEXT),
        Window("word", after, 0, 3, NEXT),
        Window("frame", before, -2, 0, NEXT),
        Window("frame", after, 0, 2, NEXT),
        Window("frame", before, -5, 0),
        Window("frame", after, 0, 4),
        Window("group", before, -4, 0, NEXT),
        Window("group", after, 0, 4, NEXT),
        Window("frame_group", before, -3, 0, NEXT),
        Window("frame_group", after, 0, 3, NEXT),
        Window("frame_group", before, -8, 0),
        Window("frame_group", after, 0, 6),
    ]


ASSERTION = [
    *traits("cue section mention answer exposures_before"),
    *traits("cue section exposures_before", "mention"),
    Window("section", partner="cue"),
    *sentence(),
    Window("token", "cue", 0, 3, "cue"),
    Window("token", "after", 0, 1, "mention"),
    Window("token", "inside", 0, 3),
    Window("token", "inside", 0, 4, "cue_inside"),
    *traits("double_negative") * 2,
    *traits("cue term", "cue_inside"),
    Window("frame_group", "before", -4, 0, "cue"),
    Window("frame_group", "after", 0, 3, "cue"),
    Window("frame_group", "before", -3, 0, "mention"),
    Window("frame_group", "after", 0, 2, "mention"),
    Window("group", "before", 0, 2),
]

ROLE = [
    *traits("name ending vaccine section cue answer mention mentions products products_before"),
    *traits("products_in_sentence events_before events_before_first events_after"),
    *traits("events_after_in_sentence vaccine_words exposures_before first_person"),
    *traits("onset_follows event_count"),
    *traits("events_before_first vaccine_words event_count first_person", "onset_follows"),
    *traits("event_count name exposures_before first_person", "events_before_first"),
    *traits("vaccine products_before events_before_first", "vaccine_words"),
    *traits("events_before_first products events_after mention", "products_before"),
    *traits("section events_before events_after_in_sentence", "mention"),
    *sentence(),
    *around(partner="events_before"),
    Window("frame_group", "before", -3, 0, "products_before"),
    Window("frame_group", "after", 0, 3, "products_before"),
    Window("group", "before", -6, 0),
    Window("group", "after", 0, 6),
    Window("token", "after", 0, 1),
    Window("token", "after", 0, 1, "mention"),
    Window("token", "before", -2, 0, NEXT),
    Window("group", "later", 0, 5),
    Window("group", "earlier", -4, 0),
]

PAIR = [
    *traits("side"),
    *traits("passed distance rival section head_section", "side"),
    *traits("distance rival", "passed"),
    *around(partner="side"),
    *around("head_", "side"),
    Window("group", "between", 0, 8, "side"),
    Window("group", "between", -4, 0, "side"),
    Window("group", "between", 0, 3, NEXT),
    Window("group", "between", -3, 0, NEXT),
]

ATTRIBUTE = [
    *PAIR,
    *traits("side passed distance alike_between parallel", "attribute"),
    *traits("alike_between parallel", "side"),
    Window("parallel"),
    Window("parallel", partner="respectively"),
    Window("group", "between", 0, 6, "attribute"),
]

_DRUG_PAIR = [
    *PAIR,
    *traits("role alias vaccine named_before suspects suspects_in_sentence suspects_between"),
    *traits("side named_before suspects suspects_in_sentence suspects_before passed", "role"),
    *traits("suspects suspects_in_sentence suspects_between", "side"),
    Window("frame_group", "head_before", -3, 0, "role"),
    Window("frame_group", "head_after", 0, 3, "role"),
]

EVENT = [
    *_DRUG_PAIR,
    *traits("attached suspicion") * 2,
    *traits("role side", "attached"),
    *traits("side vaccine_words named_before suspects", "suspicion"),
    Window("vaccine", partner="vaccine_words"),
    *traits("assertion section", "role"),
    *traits("assertion events_between crosses", "side"),
    Window("frame_group", "before", -4, 0, "suspects_before"),
    Window("frame_group", "after", 0, 4, "suspects_before"),
]

FACT_DRUG = [*_DRUG_PAIR, *traits("side role passed", "fact")]
FACT_EVENT = [
    *PAIR,
    *traits("side passed distance", "fact"),
    Window("token", "inside", 0, 2, "side"),
]

SEX = [
    *traits("group sex_balance section place first_person others_before"),
    *traits("first_person others_before sex_balance vaccine_words", "group"),
    Window("others_before", partner="first_person"),
    Window("token", "inside", 0, 1),
    Window("token", "inside", 0, 1, "first_person"),
    Window("word", "before", -1, 0),
    Window("word", "after", 0, 1),
    Window("group", "before", -2, 0, "group"),
    Window("group", "after", 0, 2, "group"),
]

FACT = [
    *traits("answer age_words age_words"),
    *traits("group section negation in_mention size place events_before events_after"),
    *traits("stopped_before restarted_before treated_before first_person"),
    *traits("section negation events_before stopped_before restarted_before in_mention", "group"),
    *traits("first_person vaccine_words", "group"),
    *traits("size sex_balance others_before place", "group"),
    Window("others_before", partner="first_person"),
    Window("lots_before"),
    Window("stopped_before", partner="vaccine_words"),
    # Repeats make a feature cheaper under the penalty, and less often dropped out.
    *traits("group") * 3,
    *[Window("token", "inside", 0, 4)] * 2,
    Window("token", "inside", 0, 4, NEXT),
    *sentence(),
    Window("group", "before", -1, 0, "group"),
    Window("group", "after", 0, 1, "group"),
    Window("group", "before", -4, 0, "group"),
    Window("group", "after", 0, 3, "group"),
    Window("frame_group", "earlier", -4, 0),
]
