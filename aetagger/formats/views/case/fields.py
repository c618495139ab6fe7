"""A report's own fields, as the readers leave them in `meta`."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Annotated, Any, Literal

import msgspec

from aetagger.document import Role


class ReportFields(msgspec.Struct, gc=False):
    """None stands for a field that is not given. Only VAERS reports have `vaccine_types`."""

    age: Annotated[float, msgspec.Meta(ge=0)] | None = None
    sex: Literal["female", "male"] | None = None
    seriousness: list[str] | None = None
    serious: bool | None = None
    outcome: str | None = None
    lots: list[str] | None = None
    coded_drugs: list[str] = []
    drug_roles: dict[str, Role] = {}
    vaccine_types: list[str] | None = None
    coded_events: list[str] = []
    start_date: str | None = None
    received_date: str | None = None
    death_date: str | None = None
    follow_up: int | None = None
    no_narrative: bool = False
    columns: dict[str, Any] = {}

    @classmethod
    def of(cls, meta: Mapping[str, Any]) -> "ReportFields":
        """Users' own `meta` may use these keys for other things, which are passed over."""
        try:
            return msgspec.convert(meta, cls)
        except msgspec.ValidationError:
            fields = cls()
            for key in meta.keys() & set(cls.__struct_fields__):
                with suppress(msgspec.ValidationError):
                    setattr(fields, key, getattr(msgspec.convert({key: meta[key]}, cls), key))
            return fields

    @property
    def days_to_death(self) -> int | None:
        """Days from the start date to the date of death, if both are given and in order."""
        with suppress(ValueError):
            start, death = (
                date.fromisoformat(day or "") for day in (self.start_date, self.death_date)
            )
            return (death - start).days if death >= start else None
        return None

    @property
    def says_serious(self) -> bool | None:
        return self.serious if self.seriousness is None else bool(self.serious or self.seriousness)

    @property
    def lists_vaccines(self) -> bool:
        """Whether `coded_drugs` holds every vaccine given, and nothing else."""
        return self.vaccine_types is not None and bool(self.coded_drugs)
