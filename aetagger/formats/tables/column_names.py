"""The usual names of columns, without case, spaces or punctuation, and the words in them."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NARRATIVES = _set(
    """text freetext reporttext symptomtext foitext narrative narratives narrativetext casenarrative
    eventnarrative aenarrative reportnarrative narrativeincludeclinical eventdescription
    adverseeventdescription"""
)
VAGUE = _set("description summary note notes comment comments body content")
# In order of preference.
IDS = (
    *(
        "vaersid",
        "vaersidcode",
        "safetyreportid",
        "primaryid",
        "mdrreportkey",
        "reportid",
        "caseid",
    ),
    *("casenumber", "caseno", "reportnumber", "reportno", "id", "docid", "documentid", "recordid"),
    "isr",
)
CODED_EVENTS = re.compile(
    r"(coded(event|term)|(preferred|meddra|meddrapreferred)term|(reaction|event)?(meddra)?pt)s?\d*"
    r"|terms|symptom\d+"
)
DICTIONARY = _set("field fieldname variable variablename column columnname element dataelement")
KNOWN = NARRATIVES | VAGUE | DICTIONARY | frozenset(IDS)

# Single words. "Description of event" is an account of an event; "Event date" is not text.
EVENT = _set("event events ae adr sae reaction reactions symptom symptoms incident")
ACCOUNT = _set("description details detail text summary story account course")
NOT_TEXT = _set(
    """id no not number num key code date time day days year length count words size language lang
    flag type category class status version author by source available present provided has see
    term terms pt llt soc outcome onset start end duration severity grade serious seriousness
    causality country location site none pending"""
)
HEADER_WORDS = (
    VAGUE
    | EVENT
    | ACCOUNT
    | NOT_TEXT
    | _set(
        """a action additional address adverse age and at birth blob brand case cases cause city
        clinical coded col column company complaint concomitant data definition desc device
        diagnosis dob doc document dose drug element english entry field file final first follow for
        free from full gender group happened history in including index indication info information
        initial item lab label last line lot main manufacturer meaning measures meddra medical
        medication message mrn name narrative narratives notes observation of or original other
        patient post preferred primary problem product raw reason received record ref reference
        relevant remark remarks report reported reporter response result role route row safety
        sentence seq sex state study subject suspect test the therapeutic title to treatment unit up
        vaccine vaers value variable vax verbatim weight what"""
    )
)
