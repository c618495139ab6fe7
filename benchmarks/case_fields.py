"""Scores roles, history and facts, read from narratives alone, against VAERS's own fields.

python -m benchmarks.case_fields [--split validation]
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from aetagger import CRFTagger, Document, Entity
from aetagger.evaluation.scores import Counts
from aetagger.formats.views.result_tables import Cell, Table, render_tables
from aetagger.labels import CONDITIONS, DRUGS, USUAL_SCHEME
from resources.cases.corpora import SERIOUSNESS_FIELDS, field_role
from resources.vaers_fields import RECENT, field, is_listed, narratives_only, vaers_reports

Tagged = list[tuple[Document, Document]]  # a report with its fields, and its tagged narrative
_FIELDS = SERIOUSNESS_FIELDS | {"life_threatening": ("L_THREAT",), "disability": ("DISABLE",)}
_VACCINE = re.compile(
    r"vacc|vax|shot|jab|immuni|moderna|pfizer|jans+en|johnson|j ?& ?j|bnt|mrna|covid", re.IGNORECASE
)


def tag(sources: Sequence[str], split: str) -> Tagged:
    reports = [report for source in sources for report in vaers_reports(source, split)]
    return list(
        zip(reports, CRFTagger.load("faers").predict(narratives_only(reports)), strict=True)
    )


def is_vaccine(drug: Entity) -> bool:
    """Go by the mention's words or concept, and not by its role."""
    return bool(_VACCINE.search(drug.text) or (drug.concept and drug.concept.vaccine_type))


def blame_row(recent: Tagged) -> list[Cell]:
    linked = astray = 0
    for _, found in recent:
        for tail in {link.tail for link in found.relations if link.type == "event"}:
            heads = [found.entities[link.head] for link in found.relations if link.tail == tail]
            linked += 1
            astray += not any(map(is_vaccine, heads))
    return [len(recent), linked, astray / linked]


def blame_table(sets: dict[str, Tagged]) -> Table:
    header = ["Source", "Reports", "Linked events", "Linked only to non-vaccines"]
    return Table("Event links", header, [[name, *blame_row(one)] for name, one in sets.items()])


def _mentions(tagged: Tagged, meanings: Sequence[str]) -> Iterator[tuple[Document, Entity]]:
    for report, found in tagged:
        yield from (
            (report, e) for e in found.entities if USUAL_SCHEME.meaning(e.label) in meanings
        )


def role_table(tagged: Tagged) -> Table:
    roles = ("suspect", "concomitant", "treatment", "past", None)
    counts: Counter[tuple[str | None, str | None]] = Counter(
        (field_role(report, drug.text, is_vaccine(drug)), drug.role)
        for report, drug in _mentions(tagged, DRUGS)
    )
    rows: list[list[Cell]] = []
    for name, role in (
        ("VAX", "suspect"),
        ("OTHER_MEDS", "concomitant"),
        ("ALLERGIES or HISTORY", "past"),
        ("no field", None),
    ):
        total = sum(counts[role, said] for said in roles)
        rows.append([name, total, *(counts[role, said] / total for said in roles)])
    return Table("Drugs by field and role", ["Named in", "Mentions", *map(str, roles)], rows)


def history_table(tagged: Tagged) -> Table:
    """Count the conditions that either the history fields or the coded events name."""
    counts: Counter[tuple[bool, bool]] = Counter()
    for report, found in _mentions(tagged, CONDITIONS):
        in_history = is_listed(found.text, report, ("HISTORY", "ALLERGIES"))
        is_coded = found.text.lower() in map(str.lower, report.meta.get("coded_events", ()))
        if in_history != is_coded:
            counts[in_history, found.label == "AE" and found.assertion == "present"] += 1
    rows: list[list[Cell]] = [
        [name, total := counts[listed, True] + counts[listed, False], counts[listed, True] / total]
        for name, listed in (("HISTORY or ALLERGIES", True), ("SYMPTOMS", False))
    ]
    return Table("Conditions by field", ["Named in", "Mentions", "Given as a present event"], rows)


def stated(found: Document, type: str) -> list[str | float]:
    return [fact.value for fact in found.facts if fact.type == type]


def seriousness_table(sets: dict[str, Tagged]) -> Table:
    rows: list[list[Cell]] = []
    for value, names in _FIELDS.items():
        for name, tagged in sets.items():
            gold = [any(field(report, one) == "Y" for one in names) for report, _ in tagged]
            said = [value in stated(found, "seriousness") for _, found in tagged]
            counts = Counts(sum(map(min, gold, said)), sum(gold), sum(said))
            rows.append([value, name, counts.gold, counts.precision, counts.recall, counts.f1])
    return Table("Seriousness", ["Fact", "Reports", "Ticked", "Precision", "Recall", "F1"], rows)


def _plain(lot: object) -> str:
    return "".join(filter(str.isalnum, str(lot))).upper()


def _recovered(outcomes: list[str | float]) -> str:
    return "Y" if set(outcomes) <= {"recovered", "recovered_with_sequelae"} else "N"


def details_table(recent: Tagged, archive: Tagged) -> Table:
    def row(
        type: str, tagged: Tagged, name: str, agrees: Callable[[list[str | float], str], bool]
    ) -> list[Cell]:
        known = [(stated(found, type), field(report, name)) for report, found in tagged]
        known = [
            ([v for v in said if v != "unknown"], gold)
            for said, gold in known
            if gold not in ("", "U")
        ]
        given = [agrees(said, gold) for said, gold in known if said]
        return [type, name, len(known), len(given) / len(known), sum(given) / len(given)]

    rows = [
        row("age", recent, "AGE_YRS", lambda said, gold: abs(float(said[0]) - float(gold)) <= 1),
        row("sex", recent, "SEX", lambda said, gold: str(said[0])[0].upper() == gold),
        row(
            "lot",
            recent,
            "VAX_LOT",
            lambda said, gold: any(_plain(lot) in _plain(gold) for lot in said),
        ),
        row("outcome", archive, "RECOVD", lambda said, gold: _recovered(said) == gold),
    ]
    return Table("Other facts", ["Fact", "Field", "Reports with it", "Given", "Right"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    split = parser.parse_args().split
    recent, archive = tag([RECENT], split), tag(["2021"], split)
    nineties = tag([str(year) for year in range(1990, 2000)], split)
    later = tag([str(year) for year in range(2000, 2006)], split)
    tables = [
        blame_table({"recent": recent, "2021": archive}),
        role_table(archive),
        history_table(archive),
        seriousness_table({"2021": archive, "2000-2005": later, "1990-1999": nineties}),
        details_table(recent + archive, archive),
    ]
    print(render_tables(tables, "markdown"))


if __name__ == "__main__":
    main()
