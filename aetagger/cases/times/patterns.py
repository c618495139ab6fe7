"""The patterns of time expressions, in the notation of `automaton`, over the sets of `grammar`."""

from aetagger.cases.times.grammar import LONG_NUMBER

_COUNT = "N|SMALL|TENS"
_AMOUNTS = (
    f"{_COUNT} -? UNIT",
    f"{_COUNT} -|to|or {_COUNT} -? UNIT",
    "TENS -? SMALL -? UNIT",
    "N? M / M UNIT",
    "N|SMALL UNIT and|,? N|SMALL UNIT",
    "a|an? SOME of? UNIT",
    "half? a|an half? UNIT",
    "half UNIT",
    "UNIT_PLURAL",
    "N|SMALL -? and|& -? a -? half -? UNIT",
    "N ½ UNIT",
    "a|an|N|SMALL UNIT and a half",
    "a|SMALL hundred and? TENS? -? SMALL? UNIT",
    "a fortnight",
    "a|N|SMALL UNIT and|& M / M",
)
_WITHIN = ("within|after", "w / in", "with in", "less than")
_THE_EXPOSURE = "/|-? the|his|her|my? EXPOSURE"
_DAY = "D ORDINAL? of|-|/|.?"
_PROMPTLY = "immediately|immed|immediate|instantly|shortly|right|just|directly"

# The patterns of each form of expression. `values` has a reader for each form.
PATTERNS = {
    "numeric": [
        *(f"D {mark} D {mark} YY|YYYY" for mark in "/-"),
        *(f"YYYY {mark} M {mark} D" for mark in "/-"),
        "D . D . YYYY",
        "~DATED D / D",
        "M / D_ONLY",
        "D_ONLY / M ~:",
        "M / D ~:",
        "PADDED / D",
        "~DAYTIME ~of M / D",
    ],
    "packed": [LONG_NUMBER],
    "compact": [f"~DATED|date {LONG_NUMBER}", f"~date ~: {LONG_NUMBER}"],
    "numeric_month": ["M / YYYY", "YYYY - M", "~DATED M / YY_ONLY", "~in M / YY"],
    "month_and_digits": ["MONTH -? YY"],
    "short_month": ["MONTH of? ' YY"],
    "named": [
        f"{_DAY} MONTH",
        f"{_DAY} MONTH .? -|/|'? YY|YYYY",
        f"{_DAY} MONTH .? ,|of YYYY",
        f"{_DAY} MONTH ~YY ~UNIT_PLURAL|MEASURE",
        f"{_DAY} MONTH ~YY ~: ~YY",
        "MONTH .? -|/|the? D ORDINAL?",
        "MONTH .? D ORDINAL? ,|of? YYYY",
        "MONTH .? D ORDINAL? ,? ' YY",
        "MONTH -|/ D -|/ YY|YYYY",
        "YYYY -|/ MONTH -|/ D",
        "MONTH .? of|,|-|/? YYYY",
        "MONTH .? of|-|/? YY_ONLY",
        "~in|since|until|early|late|mid|last MONTH_NAME",
        "~in|since|until|during|early|late|between|around YYYY",
    ],
    "number_and_date": ["D ORDINAL? - D ORDINAL? MONTH ,? YYYY?"],
    "days_of_month": [
        "~from|between|on D ORDINAL? ,? D? to|and|through D ORDINAL? of? MONTH ,? YYYY?",
        "MONTH D ORDINAL? -|to|through|and D ORDINAL? ,? YYYY",
    ],
    "day_of_month": ["~on|by|since|until ~the D ORDINAL"],
    "clock": [
        "HOUR : YY am|pm?",
        "HOUR : YY a|p . m",
        "M|HMM|HHMM am|pm",
        "M|HMM|HHMM a|p . m",
        "~at|@ HHMM",
        "~at|@ ~ABOUT HHMM",
        "HHMM hours|hrs",
        "noon|midnight",
    ],
    "offset": [
        *(
            f"ABOUT? {amount} {direction}"
            for amount in _AMOUNTS
            for direction in (
                "later|afterwards|afterward|thereafter|ago|earlier|previously|before|prior|AFTER",
                f",? AFTER|before|from|past {_THE_EXPOSURE}",
                "after that|this",
                f"prior to {_THE_EXPOSURE}",
            )
        ),
        *(
            f"{within} ABOUT? {amount} {ending}"
            for within in _WITHIN
            for amount in _AMOUNTS
            for ending in ("of|AFTER?", f"of|from|AFTER {_THE_EXPOSURE}")
        ),
        f"following {_COUNT} UNIT of",
        "p / ABOUT? N|a|an|few UNIT",
        *(
            f"{within} {amount} {ending}"
            for within in (*_WITHIN[:3], "in|during")
            for amount in ("the? first N|SMALL|SOME? UNIT", "the? hour|hr|min|sec")
            for ending in ("of|AFTER?", f"of|from|AFTER {_THE_EXPOSURE}")
        ),
        'N " later',
        f'N " p {_THE_EXPOSURE}',
        f"N|SMALL UNIT status post {_THE_EXPOSURE}",
        "in ABOUT? N|SMALL hours|hrs|hour|hr|minutes|min|mins",
        "N|SMALL UNIT into",
        "N|SMALL UNIT s / p",
    ],
    "latency": ["~latency|onset ~:|of|was N UNIT"],
    "numbered_day": [
        "day|week #|+? N|SMALL",
        "NTH day|night|morning|week",
        "D ORDINAL day|night",
        f"day #|+? N|SMALL AFTER|of {_THE_EXPOSURE}",
        f"NTH day|night|morning AFTER|of {_THE_EXPOSURE}",
        f"D ORDINAL day|night AFTER|of {_THE_EXPOSURE}",
    ],
    "weekday": ["WEEKDAY DAYTIME?"],
    "next_day": [
        "next|following DAYTIME AFTER?",
        f"next|following DAYTIME AFTER|of {_THE_EXPOSURE}",
        "the? day|morning|am AFTER",
        f"the? day|morning|am AFTER {_THE_EXPOSURE}",
    ],
    "day_before": ["the DAYTIME before"],
    "same_day": [
        "same DAYTIME AFTER?",
        f"same|the DAYTIME AFTER|of|as {_THE_EXPOSURE}",
        "the? afternoon|evening|eve|night|noc|nite AFTER",
        f"DAYTIME AFTER|of {_THE_EXPOSURE}",
        "DAYTIME of ~receiving|getting",
        "later? that DAYTIME",
        "later in the? DAYTIME",
        "~in|during|through|throughout the evening|night|noc",
        "~during evening|night|noc",
        "middle of the? night|noc",
        "~by the? afternoon|evening|night",
        "immediately|immed|immediate|instantly|overnight",
        "right away",
        f"{_PROMPTLY} AFTER|afterwards|thereafter",
        f"{_PROMPTLY} AFTER|upon {_THE_EXPOSURE}",
        "upon|during the|his|her|my? NTH? SHOT",
        "while receiving|getting the|his|her|my? SHOT",
    ],
    "vague": [
        "next|following|last week|wk|month|year",
        "soon AFTER|afterwards|thereafter",
        f"soon AFTER|upon {_THE_EXPOSURE}",
    ],
    "today": ["today|tonight", "this morning|afternoon|evening|am|pm"],
    "yesterday": ["yesterday", "last night|noc|nite|evening|pm"],
    "tomorrow": ["tomorrow"],
    "from_exposure": [
        f"for|x ABOUT? {amount} {after} ~EXPOSURE"
        for amount in (*_AMOUNTS[:2], _AMOUNTS[5])
        for after in ("~AFTER", "~p ~/", "~AFTER ~the|his|her|my")
    ],
    "span": [
        *(
            f"for ABOUT? {amount} {sequel}"
            for amount in _AMOUNTS
            for sequel in ("~when", "~, ~i|he|she|the|pt|patient", "~and ~then|developed|noticed")
        ),
        f"{_COUNT} -? UNIT history|hx",
    ],
    "duration": [
        *(f"for|x|lasted|lasting|over|past|last ABOUT? {amount}" for amount in _AMOUNTS),
        f"{_COUNT} -? PLAIN_UNIT",
        f"{_COUNT} -|to|or {_COUNT} -? PLAIN_UNIT",
        "TENS -? SMALL -? PLAIN_UNIT",
        "a? SOME of? UNIT_PLURAL",
    ],
}

# Ages, rates, scores and measures. They win by being longer than the time that they hold.
LOOKALIKES = [
    *(f"for|over? {amount} -? old|PERSON|VISIT|gestation|pregnant" for amount in _AMOUNTS[:5]),
    *(f"{amount} of age|life|gestation|pregnancy" for amount in _AMOUNTS[:5]),
    *(f"age|aged|every|q|per of|:? {amount}" for amount in _AMOUNTS[:3]),
    "N? times|x|once|twice|MEASURE a|/ N? UNIT",
    "~at N|SMALL month|months|mo|mos",
    "immediately life",
    "immediate -? family|release|medical|attention|care|relief|treatment|cause|assessment",
    "per|each|every|q|/ day AFTER",
    "peak|peaked|peaking|elevated|high|low|stable|count|was|were at HHMM",
    "N / N SCALE|MEASURE|PORTION",
    "N /|- N /|- N MEASURE",
    "SCALE of|was|is|at|:? N / N",
    "MONTH? N MEASURE",
    "N / N",
    "N : N MEASURE",
    "titer|titre|ratio|ana|epinephrine|epi of|was? N : N",
]
