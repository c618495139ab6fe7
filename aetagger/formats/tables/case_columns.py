"""The columns of an ordinary table that give the patient's age and sex, and the outcome."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from aetagger.formats.io.ids import is_placeholder
from aetagger.formats.io.report_fields import case_fields
from aetagger.formats.io.source import SkippedCounts
from aetagger.formats.tables import case_values
from aetagger.formats.tables.case_values import AGE_UNITS, Statement
from aetagger.formats.tables.headers import plain

# Names are matched whole, so that a reporter's or a parent's column never fits.
_PATIENT = r"(?:patient|pt|pat|subject)s?"
_OF_PATIENT = rf"(?:of(?:the)?{_PATIENT})?"
_CASE = r"(?:case|report|event|reaction|ae|adr|adverseevent)"
_AT_ONSET = rf"(?:at(?:the)?(?:timeof)?(?:onset|vaccination|{_CASE}(?:onset)?)|onset)?"
_AGE = rf"(?:{_PATIENT})?(?:onset)?age{_OF_PATIENT}{_AT_ONSET}"
_AGE_UNIT = re.compile(rf"{_AGE}(?:unit\w*|u|uom|type|measure|code?)|units?ofage")
_NAMES = {
    "age": re.compile(rf"(?!aged$){_AGE}(?:value|(?:in)?(?P<unit>{'|'.join(AGE_UNITS)}))?"),
    "sex": re.compile(rf"(?:{_PATIENT})?(?:sex|gender|sexgender){_OF_PATIENT}(?:atbirth|mf|fm)?"),
    "serious": re.compile(rf"(?:is)?{_CASE}?serious{_CASE}?(?:yn|yesno|flag)?"),
    "seriousness": re.compile(rf"{_CASE}?serious(?:ness(?:yn|yesno)?|(?:ness)?criteri(?:a|on))"),
    "outcome": re.compile(rf"(?:{_PATIENT}|{_CASE}|final)?outcomes?(?:of(?:the)?{_CASE})?"),
}
_READERS: dict[str, Callable[[str], list[Statement] | None]] = {
    "sex": case_values.sex,
    "serious": case_values.serious,
    "seriousness": case_values.seriousness,
    "outcome": case_values.outcomes,
}
_MAX_CELL_LENGTH = 300


class CaseColumns:
    """Finds these columns by their plain names. `indexes` is empty if there is none."""

    def __init__(self, names: Sequence[str], losses: SkippedCounts) -> None:
        self._losses = losses
        self._columns: list[tuple[str, int, str | None]] = []
        for field, pattern in _NAMES.items():
            found = [
                (i, match) for i, name in enumerate(names) if (match := pattern.fullmatch(name))
            ]
            patients = [(i, match) for i, match in found if re.search(_PATIENT, match[0])]
            for index, match in patients or found:
                self._columns.append((field, index, match.groupdict().get("unit")))
        self._unit = _unit_column(names, [i for field, i, _ in self._columns if field == "age"])
        self.indexes = sorted(index for _, index, _ in self._columns)
        # Of two columns named "Age", one may be the reporter's. pandas renames the second "Age.1".
        self._repeated = {
            i for i in self.indexes if names.count(names[i]) > 1 or f"{names[i]}1" in names
        }

    def add_fields(self, meta: dict[str, Any], cells: Sequence[str]) -> None:
        """Add a row's fields to `meta`, and count those that are unclear or that conflict."""
        stated: dict[str, set[Any]] = defaultdict(set)
        for field, index, named_unit in self._columns:
            cell = cells[index]
            unit = named_unit or ("year" if self._unit is None else cells[self._unit])
            is_readable = len(cell) <= _MAX_CELL_LENGTH and index not in self._repeated
            found = _read(field, cell, unit) if is_readable else None
            if found is None and not _is_blank(cell):
                self._count(field)
            for key, value in found or ():
                stated[key].add(value)
        fields: dict[str, Any] = {}
        for key, values in stated.items():
            if key in ("criteria", "outcomes"):
                fields[key] = values
            elif len(values) == 1:
                [fields[key]] = values
            else:
                self._count(key)
        meta.update(case_fields(**fields))

    def _count(self, field: str) -> None:
        self._losses[f"values of {field} that are unreadable or ambiguous"] += 1


@lru_cache(maxsize=1 << 12)
def _read(field: str, cell: str, unit: str) -> list[Statement] | None:
    cell, unit = normalize("NFKC", cell), normalize("NFKC", unit)  # full-width characters
    if field == "age":
        return case_values.age(cell, AGE_UNITS.get(plain(unit)))
    return _READERS[field](cell)


def _unit_column(names: Sequence[str], ages: Sequence[int]) -> int | None:
    """A column that is named only "Unit" belongs to the one before it."""
    units = (
        index
        for index, name in enumerate(names)
        if _AGE_UNIT.fullmatch(name) or (name in ("unit", "units") and index - 1 in ages)
    )
    return next(units, None)


def _is_blank(cell: str) -> bool:
    """A zero may be a code, and U is short for unknown."""
    return plain(cell) == "u" or (is_placeholder(cell) and "0" not in cell)
