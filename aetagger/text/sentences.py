"""Finds where sentences end, in text with shorthand, capitals, lists and wrapped lines."""

from functools import cache

from aetagger.kernels import Bytes, Ints, kernel
from aetagger.text.plain import ITEM_SEPARATOR, LINE_SEPARATOR, CodePoints
from aetagger.text.tokens import DIGIT, GLUED, LOWER, MARK, NEW_LINE, NEW_PARAGRAPH, UPPER
from aetagger.text.words import WordIndex

# Longer runs are cut, which bounds the work of every step that looks at a whole sentence.
MAX_SENTENCE_TOKENS = 1000
# A shorter line was ended by its writer, not by the margin.
WRAPPED_LINE_LENGTH = 40

STOP, QUERY, CLOSER, BULLET, TITLE, ABBREVIATION, OPEN_ENDED = (1 << bit for bit in range(7))
_BRACKET, _POINT, _HYPHEN, _ITEM_BREAK, _LINE_BREAK = map(
    ord, f").-{ITEM_SEPARATOR}{LINE_SEPARATOR}"
)

_WORDS = {
    STOP: ". !",
    QUERY: "?",
    CLOSER: ") ] \" '",
    BULLET: "- * • · >",
    TITLE: "approx appx apx aprox dr drs eg ie mr mrs prof st vs",
    ABBREVIATION: """
        a b c d e f g h i j k l m n o p q r s t u v w x y z
        abd adm admin al am apr appt aug bid bilat cap caps cc co dec dept dx eval etc exp feb fig
        hep hosp hr hrs ht hx im inc inj iv jan jul jun lb lbs lt mar mcg med meds mg min mins ml
        mo mos ms neg no nov oct oz pm po pos prn pt pts qd qid rec recv recvd ref resp rt rx sec
        sep sept sl susp sx tab tabs temp tid tx unk vac vacc vax vit wk wks wt yo yr yrs
    """,
    # A line that ends with one of these goes on in the next.
    OPEN_ENDED: """
        , ( / & a about after an and any are as at be became been before but by denied denies
        developed due during experienced for from given had has have her his if in including into
        is my no nor not of on or received reported since started taking than that the their then
        to took until was were when which while who with without
        abdominal acute allergic anaphylactic back bilateral blood blurred body cardiac chest
        chronic difficulty elevated facial febrile flu generalized heart high injection joint kidney
        left liver low lower lymph mild moderate muscle myocardial neck pulmonary renal respiratory
        right severe shortness site skin sore stomach swollen throat upper
    """,
}


@cache
def word_roles() -> WordIndex:
    """Return the roles of each word, as bits."""
    roles: dict[str, int] = {}
    for role, words in _WORDS.items():
        for word in words.split():
            roles[word] = roles.get(word, 0) | role
    return WordIndex(roles)


@kernel
def find_sentences(
    codes: CodePoints,
    kinds: Bytes,
    starts: Ints,
    ends: Ints,
    gaps: Bytes,
    roles: Ints,
    bounds: Ints,
) -> int:
    """Write the sentences' bounds, and return their number. `roles` are of `word_roles`."""
    count = sentence_start = line_start = 0
    for token in range(len(starts)):
        gap = gaps[token]
        split = gap == NEW_PARAGRAPH or token - sentence_start >= MAX_SENTENCE_TOKENS
        if not split and (gap == NEW_LINE or roles[token - 1] & (STOP | QUERY | CLOSER)):
            kind = kinds[codes[starts[token]]]
            capitalised = kind == UPPER and kinds[codes[starts[token] + 1]] != UPPER
            stop = token - 1
            while stop > sentence_start and roles[stop] & CLOSER and gaps[stop] == GLUED:
                stop -= 1
            word = stop - 1
            if word < sentence_start or (kind == MARK and gap == GLUED):
                split = False
            elif roles[stop] & QUERY:  # also "query seizure", or a damaged apostrophe
                split = kind == UPPER and gap != GLUED and gaps[stop] == GLUED
            elif not roles[stop] & STOP or roles[word] & TITLE:
                split = False
            elif roles[word] & ABBREVIATION:
                split = capitalised and (gap != GLUED or ends[token] - starts[token] > 2)
            elif kinds[codes[starts[word]]] == DIGIT:
                list_number = word == sentence_start
                decimal = kind == DIGIT and gaps[stop] != GLUED
                split = not (list_number or decimal)
            else:
                split = gap != GLUED or (kind >= LOWER and ends[token] - starts[token] > 1)
            if gap == NEW_LINE and not split:
                last = token - 1
                short = ends[last] - starts[line_start] < WRAPPED_LINE_LENGTH
                numbered = kind == DIGIT and codes[ends[token]] in (_BRACKET, _POINT)
                separator = codes[starts[token] - 1]
                is_item = roles[token] & BULLET or numbered or separator == _ITEM_BREAK
                ended = short or capitalised or separator == _LINE_BREAK
                hyphenated = codes[starts[last]] == _HYPHEN and gaps[last] == GLUED
                split = bool(is_item or (ended and not (roles[last] & OPEN_ENDED or hyphenated)))
        if gap >= NEW_LINE:
            line_start = token
        if split:
            bounds[count] = sentence_start = token
            count += 1
    bounds[count] = len(starts)
    return count
