"""ICH E2B(R2) and E2B(R3) safety messages. Elements come without their namespaces."""

from collections import Counter, defaultdict
from xml.etree.ElementTree import Element

from aetagger.document import Document
from aetagger.formats.io.narratives import mark_missing_narrative
from aetagger.formats.io.source import Source
from aetagger.formats.reports.safety_report import (
    SERIOUSNESS_FIELDS,
    Drug,
    Patient,
    Reaction,
    safety_report,
)

_REPORT_ID = "id[@root='2.16.840.1.113883.3.989.2.1.3.1']"
_PATIENT = "component/adverseEventAssessment/subject1/primaryRole"
_DOSAGES = "*/substanceAdministration"
_PRODUCT = "consumable/instanceOfKind/kindOfProduct"
# R3 tells its parts apart by code.
_AGE, _DRUG_SECTION, _DRUG_ROLE, _OUTCOME, _REACTION, _TRANSLATION = (
    "3",
    "4",
    "20",
    "27",
    "29",
    "30",
)
_CRITERIA = ("34", "21", "33", "35", "12", "26")  # in the order of SERIOUSNESS_FIELDS


def parse_r2(report: Element, source: Source) -> Document:
    """Return the report in a `safetyreport` element."""
    drug_names = ("medicinalproduct", "activesubstance/activesubstancename")
    reaction_names = ("reactionmeddrapt", "reactionmeddrallt", "primarysourcereaction")
    patient = next(report.iter("patient"), report)
    return safety_report(
        report.findtext("safetyreportid", ""),
        _whole_text(next(report.iter("narrativeincludeclinical"), None)),
        patient=Patient(
            patient.findtext("patientonsetage"),
            patient.findtext("patientonsetageunit"),
            patient.findtext("patientsex"),
            patient.findtext("patientdeath/patientdeathdate"),
        ),
        drugs=[
            Drug(
                list(map(drug.findtext, drug_names)),
                [drug.findtext("drugstartdate")],
                drug.findtext("drugcharacterization"),
                [drug.findtext("drugbatchnumb")],
            )
            for drug in report.iter("drug")
        ],
        reactions=[
            Reaction(
                list(map(event.findtext, reaction_names)),
                event.findtext("reactionstartdate"),
                event.findtext("reactionoutcome"),
            )
            for event in report.iter("reaction")
        ],
        serious=report.findtext("serious"),
        criteria=list(map(report.findtext, SERIOUSNESS_FIELDS)),
        received=report.findtext("receivedate"),
        version=report.findtext("safetyreportversion"),
    )


def parse_r3(report: Element, source: Source) -> Document:
    """Return the report in an `investigationEvent` element."""
    observations = _by_code(report, f"{_PATIENT}/subjectOf2/observation")
    details = [_by_code(event, "*/observation") for event in observations[_REACTION]]
    # R3 gives the criteria for each reaction: true, or else no information.
    answers = [
        {_attribute(answer, "value", "value") for found in details for answer in found[code]}
        for code in _CRITERIA
    ]
    age = next(iter(observations[_AGE]), Element("observation"))
    return safety_report(
        _attribute(report, _REPORT_ID, "extension"),
        _whole_text(report.find("text")),
        patient=Patient(
            _attribute(age, "value", "value"),
            _attribute(age, "value", "unit"),
            _attribute(report, f"{_PATIENT}/player1/administrativeGenderCode", "code"),
            _attribute(report, f"{_PATIENT}/player1/deceasedTime", "value"),
        ),
        drugs=_r3_drugs(report, source),
        reactions=list(map(_r3_reaction, observations[_REACTION], details)),
        serious="2" if any(answers) else None,
        criteria=["1" if "true" in given else None for given in answers],
        received=_attribute(report, "effectiveTime/low", "value"),
    )


def parse_acknowledgement(message: Element, source: Source) -> Document:
    """Return a document that says there is no narrative."""
    return mark_missing_narrative(Document(""))


def _r3_drugs(report: Element, source: Source) -> list[Drug]:
    roles = {
        _identifier(role, "subject2/productUseReference/id"): _attribute(role, "value", "code")
        for role in _by_code(report, ".//causalityAssessment")[_DRUG_ROLE]
    }
    drugs = [
        drug
        for section in _by_code(report, f"{_PATIENT}/subjectOf2/organizer")[_DRUG_SECTION]
        for drug in section.iterfind("component/substanceAdministration")
    ]
    ids = Counter(_identifier(drug, "id") for drug in drugs)
    # An ID that two drugs share gives neither a role.
    if unmatched := [id for id in roles if ids[id] != 1]:
        source.options.losses["drug roles that match no single drug"] += len(unmatched)
        roles = {id: role for id, role in roles.items() if ids[id] == 1}
    return [
        Drug(
            [
                drug.findtext(f"{_PRODUCT}/name"),
                drug.findtext(f"{_PRODUCT}/ingredient/ingredientSubstance/name"),
            ],
            [low.get("value") for low in drug.iterfind(f"{_DOSAGES}/effectiveTime//low")],
            roles.get(_identifier(drug, "id")),
            [lot.text for lot in drug.iterfind(f"{_DOSAGES}/consumable//lotNumberText")],
        )
        for drug in drugs
    ]


def _r3_reaction(event: Element, details: dict[str, list[Element]]) -> Reaction:
    return Reaction(
        [
            _attribute(event, "value", "displayName"),
            *(text.findtext("value") for text in details[_TRANSLATION]),
            event.findtext("value/originalText"),
            _attribute(event, "value", "code"),
        ],
        _attribute(event, "effectiveTime//low", "value"),
        next((_attribute(outcome, "value", "code") for outcome in details[_OUTCOME]), None),
    )


def _by_code(parent: Element, path: str) -> dict[str, list[Element]]:
    found = defaultdict(list)
    for child in parent.iterfind(path):
        found[_attribute(child, "code", "code")].append(child)
    return found


def _identifier(parent: Element, path: str) -> tuple[str, str]:
    """HL7 identifies a thing by both parts: some senders give every drug the same root."""
    return _attribute(parent, path, "root").lower(), _attribute(parent, path, "extension")


def _attribute(parent: Element, path: str, name: str) -> str:
    element = parent.find(path)
    return "" if element is None else element.get(name, "")


def _whole_text(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext())
