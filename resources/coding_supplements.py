"""Reads the wordings that this project wrote for coding, and keeps the concepts by name."""

from collections.abc import Iterable, Iterator
from configparser import ConfigParser
from pathlib import Path
from string import Template

from msgspec.structs import replace

from aetagger.cases.coding.lists import NAME_SEPARATOR, combination
from aetagger.cases.coding.term_index import NARROWER, Kind, Wording
from aetagger.document import Concept
from resources.supplement import LOCAL_VOCABULARY, expand, local_id
from resources.terminology import is_acronym
from resources.vocabularies import Entry

FILES = ("coding_conditions.ini", "coding_drugs.ini")
VERSIONS = {
    "MeSH": "2024",
    "MONDO": "indra-1.24.0",
    "DrugBank": "drug-named-entity-recognition-2.0.9",
    LOCAL_VOCABULARY: "2",
}
WRITTEN_RANK, PATTERN_RANK = -2, -1
DIRECTIONS = {
    "Elevated": "{increased,up}",
    "Low": "{$down}",
    "Abnormal": "{abnormal,change}",
}
_VACCINE_TREE = "D20.215.894"


class Concepts:
    """The one Concept of each source entry and local name."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.by_id = {entry.id: _concept(entry) for entry in entries}
        order = sorted(self.by_id.values(), key=_precedence, reverse=True)
        self._ids = {concept.name.lower(): concept.id for concept in order}
        self._combinations: dict[tuple[Concept, ...], Concept] = {}

    def named(self, name: str) -> Concept:
        """Return the concept of a name, making a local one if no source has it."""
        if NAME_SEPARATOR in name:
            return self.combined(map(self.named, name.split(NAME_SEPARATOR)))
        code = self._ids.setdefault(name.lower(), local_id(name))
        local = Concept(code, name, LOCAL_VOCABULARY, VERSIONS[LOCAL_VOCABULARY])
        return self.by_id.setdefault(code, local)

    def combined(self, parts: Iterable[Concept], record: Concept | None = None) -> Concept:
        """Return the parts' combination. It takes the ID of the first `record` given for it."""
        joined = combination(*parts)
        if record and joined.parts:
            own = replace(record, name=joined.name, parts=joined.parts)
            if record.vocabulary != "MeSH":
                own = joined
            self.by_id[record.id] = self._combinations.setdefault(joined.parts, own)
        return self._combinations.get(joined.parts, joined)

    def vaccine(self, name: str, vaccine_type: str) -> Concept:
        """Return the concept of a name, as a vaccine of a type."""
        concept = replace(self.named(name), name=name, vaccine_type=vaccine_type)
        self.by_id[concept.id] = concept
        return concept


def read_file(name: str) -> ConfigParser:
    """Return the sections of one of FILES."""
    parser = ConfigParser(delimiters=["="], interpolation=None)
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    parser.read(Path(__file__).parent / name, encoding="utf-8")
    return parser


def written_wordings(concepts: Concepts) -> Iterator[Wording]:
    """Yield the wordings of every section of the files."""
    for parser in map(read_file, FILES):
        for section in (one for one in parser.sections() if one not in ("choices", "headings")):
            for name, listed in parser[section].items():
                for concept, kind, rank, patterns in _read_line(concepts, section, name, listed):
                    same, _, narrower = (
                        Template(patterns).substitute(parser["choices"]).partition("|")
                    )
                    ordered = [
                        *enumerate(same.split(";")),
                        *((NARROWER, p) for p in narrower.split(";")),
                    ]
                    for distance, pattern in ordered:
                        for text in expand(pattern):
                            is_literal = section == "alone" or (is_acronym(text) and distance > 0)
                            yield Wording(text, concept, kind, rank, distance, is_literal)


def _read_line(
    concepts: Concepts, section: str, name: str, listed: str
) -> Iterator[tuple[Concept, Kind, int, str]]:
    """Yield concepts, each with its kind, its rank and its patterns, the name first."""
    match section:
        case "result":
            for adjective, change in DIRECTIONS.items():
                tests = filter(str.strip, [name, *listed.split(";")])
                patterns = ";".join(f"{test} {change}" for test in tests)
                yield concepts.named(f"{adjective} {name}"), Kind.CONDITION, PATTERN_RANK, patterns
        case "site":
            patterns = ";".join(f"{{$site}} {reaction}" for reaction in listed.split(";"))
            patterns += "|" + ";".join(f"site {reaction}" for reaction in listed.split(";"))
            yield concepts.named(name), Kind.CONDITION, PATTERN_RANK, f"{name};{patterns}"
        case "vaccine":
            patterns = ";".join(f"{text} {{vaccine,shot,}}" for text in listed.split(";") if text)
            yield concepts.vaccine(name, name), Kind.DRUG, PATTERN_RANK, f"{name};{patterns}"
        case "vaccine product":
            vaccine_type, product = name.split(": ")
            yield (
                concepts.vaccine(product, vaccine_type),
                Kind.DRUG,
                WRITTEN_RANK,
                f"{product};{listed}",
            )
        case "vaccine brands":
            for brand in map(str.strip, listed.split(";")):
                yield (
                    concepts.vaccine(brand, name),
                    Kind.DRUG,
                    WRITTEN_RANK,
                    f"{brand} {{quadrivalent,vaccine,}}",
                )
        case "alone":
            yield concepts.named(name), Kind.CONDITION, WRITTEN_RANK, f"{name.lower()};{listed}"
        case _:
            yield concepts.named(name), Kind(section), WRITTEN_RANK, f"{name};{listed}"


def _concept(entry: Entry) -> Concept:
    types = [
        one.name
        for one in (entry, *entry.broader)
        if any(tree.startswith(_VACCINE_TREE) for tree in one.trees)
    ]
    version = VERSIONS[entry.vocabulary]
    name = entry.name[0].upper() + entry.name[1:] if entry.vocabulary == "MONDO" else entry.name
    return Concept(entry.id, name, entry.vocabulary, version, vaccine_type=next(iter(types), None))


def _precedence(concept: Concept) -> tuple[int, bool]:
    """A MeSH descriptor has first claim to a name. A local concept keeps its ID."""
    order = ("MeSH", LOCAL_VOCABULARY, "MONDO", "DrugBank")
    return order.index(concept.vocabulary), concept.id.startswith("C")
