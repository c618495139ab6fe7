"""Where a report's own fields and its narrative contradict each other. Silence never does."""

from collections.abc import Iterator
from typing import NamedTuple

from aetagger.formats.views.case.records import Case

# Forms such as VAERS's only ask whether the patient has recovered.
_COMPATIBLE_OUTCOMES = ({"recovering", "not_recovered"}, {"recovered_with_sequelae", "recovered"})


class Disagreement(NamedTuple):
    """`about` is age, sex, seriousness, outcome or role."""

    about: str
    field: str
    narrative: str

    def __str__(self) -> str:
        return f"{self.about}: field {self.field}, narrative {self.narrative}"


def disagreements(case: Case) -> Iterator[Disagreement]:
    """Yield each contradiction. Ages within a year of each other agree."""
    age, sex, outcome = case.age, case.sex, case.outcome
    if age.field is not None and age.narrative is not None and abs(age.field - age.narrative) > 1:
        yield Disagreement("age", f"{age.field:.3g}", f"{age.narrative:.3g}")
    if sex.field and sex.narrative and sex.field != sex.narrative:
        yield Disagreement("sex", sex.field, sex.narrative)
    if case.serious_by_field is not None:
        ticked, stated = case.seriousness.field or [], case.seriousness.narrative or []
        unticked = set(stated) - set(ticked)
        # A serious report need not tick this criterion too, and VAERS has no box for it.
        if case.serious_by_field or case.lists_vaccines:
            unticked.discard("medically_important")
        if unticked and (ticked or not case.serious_by_field):
            yield Disagreement("seriousness", " + ".join(ticked) or "none", " + ".join(stated))
    if outcome.field and outcome.narrative:
        both = {outcome.field, outcome.narrative}
        if len(both - {"unknown"}) == 2 and both not in _COMPATIBLE_OUTCOMES:
            yield Disagreement("outcome", outcome.field, outcome.narrative)
    for drug in case.drugs:
        if drug.in_fields and drug.role == "concomitant" and drug.narrative_role == "suspect":
            yield Disagreement(f"role of {drug.name}", "concomitant", "suspect")
