"""ICH E2B(R2) and E2B(R3) safety messages. Elements come without their namespaces."""

from xml.etree.ElementTree import Element

from aetagger.document import Document
from aetagger.formats.io.narratives import mark_missing_narrative
from aetagger.formats.io.source import Source
from aetagger.formats.reports.safety_report import Coded, safety_report

_REPORT_ID = "id[@root='2.16.840.1.113883.3.989.2.1.3.1']"
_PATIENT = "component/adverseEventAssessment/subject1/primaryRole/subjectOf2"
# R3 tells its parts apart by code.
_DRUG_SECTION, _DRUG_ROLE, _REACTION, _TRANSLATION = "4", "20", "29", "30"


def parse_r2(report: Element, source: Source) -> Document:
    """Return the report in a `safetyreport` element."""
    drug_names = ("medicinalproduct", "activesubstance/activesubstancename")
    reaction_names = ("reactionmeddrapt", "reactionmeddrallt", "primarysourcereaction")
    return safety_report(
        report.findtext("safetyreportid", ""),
        _whole_text(report.find(".//narrativeincludeclinical")),
        drugs=[
            Coded(
                list(map(drug.findtext, drug_names)),
                [drug.findtext("drugstartdate")],
                drug.findtext("drugcharacterization"),
            )
            for drug in report.iter("drug")
        ],
        reactions=[
            Coded(list(map(event.findtext, reaction_names)), [event.findtext("reactionstartdate")])
            for event in report.iter("reaction")
        ],
        received=report.findtext("receivedate"),
        version=report.findtext("safetyreportversion"),
    )


def parse_r3(report: Element, source: Source) -> Document:
    """Return the report in an `investigationEvent` element."""
    roles = {
        _attribute(role, "subject2/productUseReference/id", "root"): _attribute(
            role, "value", "code"
        )
        for role in _coded(report, ".//causalityAssessment", _DRUG_ROLE)
    }
    drugs = [
        Coded(
            [drug.findtext("consumable/instanceOfKind/kindOfProduct/name")],
            [
                low.get("value")
                for low in drug.iterfind("*/substanceAdministration/effectiveTime//low")
            ],
            roles.get(_attribute(drug, "id", "root")),
        )
        for section in _coded(report, f"{_PATIENT}/organizer", _DRUG_SECTION)
        for drug in section.iterfind("component/substanceAdministration")
    ]
    reactions = [
        Coded(
            [
                _attribute(event, "value", "displayName"),
                *(text.findtext("value") for text in _coded(event, "*/observation", _TRANSLATION)),
                event.findtext("value/originalText"),
                _attribute(event, "value", "code"),
            ],
            [_attribute(event, "effectiveTime//low", "value")],
        )
        for event in _coded(report, f"{_PATIENT}/observation", _REACTION)
    ]
    return safety_report(
        _attribute(report, _REPORT_ID, "extension"),
        _whole_text(report.find("text")),
        drugs=drugs,
        reactions=reactions,
        received=_attribute(report, "effectiveTime/low", "value"),
    )


def parse_acknowledgement(message: Element, source: Source) -> Document:
    """Return a document that says there is no narrative."""
    return mark_missing_narrative(Document(""))


def _coded(parent: Element, path: str, code: str) -> list[Element]:
    return [child for child in parent.iterfind(path) if _attribute(child, "code", "code") == code]


def _attribute(parent: Element, path: str, name: str) -> str:
    element = parent.find(path)
    return "" if element is None else element.get(name, "")


def _whole_text(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext())
