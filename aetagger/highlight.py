"""What the terminal and notebook views share, and the notebook view itself."""

import html
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

# Labels that mean much the same in different models share a hue.
_HUES = {
    **dict.fromkeys(("Medication", "Vaccine"), 215),
    **dict.fromkeys(("Dosage", "Lab", "investigation"), 185),
    **dict.fromkeys(("Route", "Age"), 255),
    **dict.fromkeys(("Frequency", "Status", "social_circumstance"), 290),
    **dict.fromkeys(("Duration", "Time", "temporal_expression"), 75),
    **dict.fromkeys(("Indication", "other_AE"), 25),
    **dict.fromkeys(("AE", "nervous_AE"), 355),
    **dict.fromkeys(("OSSD", "History"), 48),
    **dict.fromkeys(("Treatment", "procedure"), 140),
}
# "Positive" or "unknown" says nothing without its type, unlike "female" or "withdrawn".
_NAMED_FACTS = ("age", "outcome", "dechallenge", "rechallenge", "lot")


class Mention(Protocol):
    """The part of an entity that a view needs."""

    start: int
    end: int
    label: str
    text: str

    @property
    def assertion(self) -> str | None: ...

    @property
    def role(self) -> str | None: ...


class StatedFact(Protocol):
    """The part of a fact that a view needs."""

    value: str | float
    entity: int | None

    @property
    def type(self) -> str: ...


class NamedTerm(Protocol):
    """The part of a term that a view needs."""

    name: str


class Segment(NamedTuple):
    """Text with no mention's edge inside it, and indexes of mentions, the shortest first."""

    text: str
    covering: list[int]
    ending: list[int]


def segments(text: str, mentions: Sequence[Mention]) -> Iterator[Segment]:
    """Yield the whole text in pieces. Mentions may overlap and come in any order."""
    starting = defaultdict(list)
    for index, mention in enumerate(mentions):
        starting[mention.start].append(index)
    covering: list[int] = []
    edges = {0, len(text), *starting, *(mention.end for mention in mentions)}
    for start, end in pairwise(sorted(edges)):
        covering = [index for index in covering + starting[start] if mentions[index].end > start]
        covering.sort(key=lambda index: mentions[index].end - mentions[index].start)
        ending = [index for index in covering if mentions[index].end == end]
        yield Segment(text[start:end], covering, ending)


def caption(mention: Mention) -> str:
    """Return the words that follow a mention, so that its colour is never needed."""
    assertion = None if mention.assertion == "present" else mention.assertion
    return ", ".join(filter(None, (mention.label, mention.role, assertion)))


def case_lines(
    mentions: Sequence[Mention], facts: Sequence[StatedFact], terms: Sequence[NamedTerm]
) -> list[str]:
    """Return a line for the facts and one for the terms, where there are any.

    The report's own facts come first, then those about each drug or event. None is repeated.
    """
    texts: dict[int | None, str] = {index: one.text for index, one in enumerate(mentions)}
    subjects: dict[str, tuple[str, dict[str, None]]] = {"": ("", {})}
    for fact in facts:
        about = texts.get(fact.entity, "")
        _, statements = subjects.setdefault(about.casefold(), (about and f"{about}: ", {}))
        statements[_statement(fact)] = None
    stated = [heading + ", ".join(own) for heading, own in subjects.values() if own]
    lines = {"Facts": stated, "Terms": [term.name for term in terms]}
    return [
        " ".join(f"{name}: {'; '.join(items)}".split()) for name, items in lines.items() if items
    ]


def _statement(fact: StatedFact) -> str:
    value = fact.value if isinstance(fact.value, str) else f"{fact.value:.3g}"
    words = value if fact.type == "lot" else value.replace("_", " ")
    return f"{fact.type} {words}" if fact.type in _NAMED_FACTS else words


def hue(label: str) -> int:
    """Return a label's place on the colour wheel, which is the same in every report."""
    return _HUES.get(label, zlib.crc32(label.encode(errors="replace")) % 360)


def to_html(
    text: str,
    mentions: Sequence[Mention],
    *,
    title: str = "",
    facts: Sequence[StatedFact] = (),
    terms: Sequence[NamedTerm] = (),
) -> str:
    """Return a fragment that needs no script or style sheet."""
    pieces = [f"<b><bdi>{_escaped(title)}</bdi></b><br>"] if title else []
    for segment in segments(text, mentions):
        words = f"<bdi>{_escaped(segment.text)}</bdi>"
        if segment.covering:
            style = _colours(mentions[segment.covering[0]].label)
            if len(segment.covering) > 1:
                style += ";text-decoration:underline double"
            words = f'<mark style="{style}">{words}</mark>'
        pieces += [words, *(_tag(mentions[index]) for index in segment.ending)]
    if not text.strip():
        pieces.append("<i>No narrative</i>")
    pieces += [
        f'<div style="font-size:.85em;line-height:1.5">{_escaped(line)}</div>'
        for line in case_lines(mentions, facts, terms)
    ]
    # The classes stop notebooks from typesetting whatever lies between two dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap;line-height:2">'
        f"{''.join(pieces)}</div>"
    )


def _tag(mention: Mention) -> str:
    style = f"{_colours(mention.label)};font-size:.7em;font-weight:bold;margin-left:1px"
    return f'<bdi style="{style}">{_escaped(caption(mention))}</bdi>'


def _colours(label: str) -> str:
    return f"background:hsl({hue(label)},85%,88%);color:#1b2330;padding:.15em .25em"


def _escaped(text: str) -> str:
    # A notebook is saved as UTF-8, which cannot hold a lone surrogate.
    return html.escape(text).encode(errors="xmlcharrefreplace").decode()
