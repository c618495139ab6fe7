"""The classes of words that links depend on. A token in a mention takes the mention's role."""

from aetagger.cases.times.grammar import DOSE_WORDS, VACCINE_WORDS

# Roles come first, so that a role is also a mark. The learned weights depend on this numbering.
(
    PLAIN, DRUG, EVENT, DOSAGE, ROUTE, FREQUENCY, DURATION, INDICATION, TIME, EDGE,
    COMMA, BREAK, OPENER, CLOSER, DASH, AND, BUT, OF, WITH, FOR, IN, ON, TO, BY, THE, BE, HAD, WHO,
    PERSON, AFTER, WHILE, BEFORE, THEN, CAUSE, ONSET, ENDING, RELIEF, GIVING, TREATING, USING,
    THERAPY, ALONGSIDE, VACCINE, DOSE, SITE, REPORTING, CHANGING, UNKNOWN, COLON,
) = range(49)  # fmt: skip
MARK_COUNT = 49

_WORDS = {
    COMMA: ",",
    BREAK: ". ; !",
    COLON: ":",
    OPENER: "( [",
    CLOSER: ") ]",
    DASH: "- /",
    AND: "and & or plus + along together combination combined",
    BUT: "but however although whereas despite not no without instead",
    OF: "of",
    WITH: "with w",
    FOR: "for against prophylaxis prevent",
    IN: "in",
    ON: "on at @ as",
    TO: "to",
    BY: "by via",
    THE: "the a an his her my their",
    BE: "was were is are been be being",
    HAD: "had has have",
    WHO: "who which that whom",
    PERSON: """patient patients pt pts subject he she i they child children infant man woman male
        female boy girl baby vaccinee resident client""",
    AFTER: "after aft post p following since from upon",
    WHILE: "while during when whilst under",
    BEFORE: "before prior previous previously earlier ago",
    THEN: "then later subsequently followed next again eventually afterwards",
    CAUSE: """caused causes causing cause induced due related associated attributed secondary
        suspect suspected triggered resulted resulting led reaction reactions toxicity effect
        effects""",
    ONSET: """developed develops develop developing devel dev experienced experiences experiencing
        exp presented presenting became noticed noted felt suffered onset occurred occurring
        appeared complained complaining woke awoke broke diagnosed""",
    ENDING: """resolved resolving resolution subsided recovered recovery disappeared cleared gone
        until till ended stopped discontinued discontinuation withdrawn withdrawal cessation ceased
        persisted continued continues still remained stopping discontinuing withdrawing ceasing
        quit quitting ending finishing completing interrupted interruption withheld""",
    RELIEF: """relieved relief helped improved improvement responded controlled managed reversed
        eased""",
    GIVING: """received recvd recv recd rec given gave give administered started start began begun
        initiated took take got placed put applied injected""",
    TREATING: "treated tx txd treat treating prescribed rx ordered advised recommended required",
    USING: "taking receiving using use used starting getting initiation initiating exposure takes",
    THERAPY: "treatment chemotherapy regimen course",
    ALONGSIDE: "concomitant concomitantly concurrent conmeds allergy allergies",
    VACCINE: VACCINE_WORDS,
    DOSE: DOSE_WORDS,
    SITE: "site sites area",
    REPORTING: """report reported reports information follow info contacted called dob born birth
        admitted hospitalized hospitalised seen""",
    CHANGING: """switched changed replaced increased reduced decreased added tapered increasing
        reducing decreasing tapering""",
    UNKNOWN: "unknown unspecified unk",
}
WORD_MARKS = {word: mark for mark, words in _WORDS.items() for word in words.split()}


def set_of(*marks: int) -> int:
    """Return the marks as bits, the form in which kernels hold a set."""
    return sum(1 << mark for mark in marks)


ATTRIBUTES = set_of(DOSAGE, ROUTE, FREQUENCY, DURATION)
