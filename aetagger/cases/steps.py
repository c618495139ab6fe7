"""The built-in steps by name."""

from collections.abc import Collection

from aetagger.cases.assertion.step import assert_mentions
from aetagger.cases.case_batch import CaseBatch, Step
from aetagger.cases.coding import Coder
from aetagger.cases.facts.step import find_facts
from aetagger.cases.links.step import link_mentions
from aetagger.cases.times.timeline import build_timeline
from aetagger.errors import InputError


def _code_mentions(cases: CaseBatch) -> None:
    Coder.load()(cases)


_BUILT_IN: dict[str, Step] = {
    "assertion": assert_mentions,
    "coding": _code_mentions,
    "links": link_mentions,
    "timeline": build_timeline,
    "facts": find_facts,
}
STEPS = tuple(_BUILT_IN)


def resolve_steps(steps: Collection[str | Step], terminology: Coder | None = None) -> list[Step]:
    """Return the named steps in the order of STEPS, then the functions in their given order."""
    if (
        isinstance(steps, str)
        or not isinstance(steps, Collection)
        or not all(callable(step) or step in STEPS for step in steps)
    ):
        raise InputError(f"steps must be a list of some of {', '.join(STEPS)}, or of functions")
    built_in = _BUILT_IN if terminology is None else _BUILT_IN | {"coding": terminology}
    named = [step for name, step in built_in.items() if name in steps]
    return [*named, *(step for step in steps if not isinstance(step, str))]
