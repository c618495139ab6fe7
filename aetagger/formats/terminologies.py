"""Reads a user's own terminology: MedDRA ASCII files, UMLS or RxNorm RRF files, or a table."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import dropwhile
from pathlib import Path

from aetagger.cases.coding.coder import Coder
from aetagger.cases.coding.term_index import KINDS_OF_TYPES, Kind, TermIndex, Wording
from aetagger.document import Concept
from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.formats.io.source import Options, open_source, read_text
from aetagger.formats.tables.columns import plain
from aetagger.formats.tables.small_tables import read_table

_RANKS_PER_SOURCE = 10
_CODE_HEADING = re.compile(r"(concept|term)?id|.*(code|cui)")
_TERM_HEADING = re.compile(
    r"(preferred|verbatim|concept|drug|event|llt|pt)?(term|name|label|text|synonym)?s?"
)
_CODE = re.compile(r"\S*\d\S*")
# The fields of MRCONSO.RRF and RXNCONSO.RRF.
_CUI, _LAT, _TS, _STT, _ISPREF, _SAB, _TTY, _STR, _SUPPRESS = 0, 1, 2, 4, 6, 11, 12, 14, 16


def read_terminology(source: PathLike | Iterable[PathLike] | Coder | None = None) -> Coder:
    """Make a coder from your own terminology.

    Parameters
    ----------
    source : path, list of paths, Coder or None
        A MedDRA, UMLS or RxNorm folder, or a table of codes and terms. Of several, the earlier
        wins a shared term. None gives the embedded terminology, and a Coder is returned as it is.

    Returns
    -------
    Coder

    Raises
    ------
    InputError
        If a path is missing, holds no terms, or is not in one of those layouts.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "house.csv").write_text("code,term\\nH1,Dyspnoea\\n")
    ...     coder = read_terminology(Path(folder, "house.csv"))
    >>> coder.code(["short of breath"], ["AE"])[0].id
    'H1'
    """
    if source is None or isinstance(source, Coder):
        return source or Coder.load()
    paths = [source] if isinstance(source, str | os.PathLike) else list(source)
    terms = (
        term._replace(rank=term.rank + place * _RANKS_PER_SOURCE) if place else term
        for place, path in enumerate(paths)
        for term in _terms(Path(path))
    )
    return Coder(TermIndex.of(terms)) if paths else Coder.load()


def _terms(path: Path) -> list[Wording]:
    if not path.exists():
        raise InputError(f"there is no terminology at {path}")
    readers: dict[str, Callable[[Path], Iterator[Wording]]] = {
        "llt.asc": _meddra,
        "mrconso.rrf": _umls,
        "rxnconso.rrf": _rxnorm,
    }
    if path.is_dir() or path.suffix.lower() in (".asc", ".rrf"):
        folder = path if path.is_dir() else path.parent
        files = [path] if path.name.lower() in readers else sorted(folder.glob("*"))
        found = [file for file in files if file.name.lower() in readers]
        found = found or [
            file for file in sorted(folder.glob("*/*")) if file.name.lower() in readers
        ]
        if len(found) != 1:
            raise InputError(
                f"{folder} must hold one of llt.asc (MedDRA), MRCONSO.RRF (UMLS) and RXNCONSO.RRF "
                f"(RxNorm), and holds {len(found)}"
            )
        terms = list(readers[found[0].name.lower()](found[0]))
    elif path.suffix.lower() == ".zip":
        raise InputError(f"{path}: unpack the release first")
    else:
        terms = list(_table(path))
    if not terms:
        raise InputError(f"{path} holds no terms")
    return terms


def _meddra(terms: Path) -> Iterator[Wording]:
    """A non-current lowest-level term is coded as its preferred term, which is also one."""
    release = _beside(terms, "meddra_release.asc")
    version = next((row[0] for row in _rows(release, "$", 1)), "") if release else ""
    version = version or _digest(terms)
    organ_classes = {row[0]: row[1] for row in _rows(_needed(terms, "soc.asc"), "$", 2)}
    preferred = {row[0]: row for row in _rows(_needed(terms, "pt.asc"), "$", 4)}
    for code, text, parent, *others in _rows(terms, "$", 10):
        if parent not in preferred or preferred[parent][3] not in organ_classes:
            raise InputError(f"{terms}: pt.asc or soc.asc lacks what term {code} belongs to")
        _, name, _, organ_class, *_ = preferred[parent]
        is_current = others[6] != "N"
        lowest = (code, text) if is_current else (parent, name)
        concept = Concept(*lowest, "MedDRA", version, parent, name, organ_classes[organ_class])
        yield Wording(text, concept, Kind.CONDITION, (code != parent) + (not is_current))


def _umls(names: Path) -> Iterator[Wording]:
    kinds: dict[str, set[Kind]] = {}
    for code, semantic_type, *_ in _rows(_needed(names, "mrsty.rrf"), "|", 2):
        if semantic_type in KINDS_OF_TYPES:
            kinds.setdefault(code, set()).add(KINDS_OF_TYPES[semantic_type])
    release = _beside(names, "release.dat") or _beside(names.absolute().parent, "release.dat")
    named = re.search(r"umls\.release\.name=(\w+)", read_text(release)) if release else None
    ranked = (
        ((row[_TS], row[_STT], row[_ISPREF]) != ("P", "PF", "Y"), row[_CUI], row[_STR])
        for row in _atoms(names)
        if row[_CUI] in kinds
    )
    for text, concept, rank in _named(ranked, "UMLS", named[1] if named else _digest(names)):
        yield from (Wording(text, concept, kind, rank) for kind in sorted(kinds[concept.id]))


def _rxnorm(names: Path) -> Iterator[Wording]:
    sources = _beside(names, "rxnsab.rrf")
    versions = [row[6] for row in _rows(sources, "|", 7) if row[3] == "RXNORM"] if sources else []
    ranked = (
        (row[_SAB] != "RXNORM" or row[_TTY] in ("SY", "TMSY", "PSN"), row[_CUI], row[_STR])
        for row in _atoms(names)
    )
    for text, concept, rank in _named(
        ranked, "RxNorm", versions[0] if versions else _digest(names)
    ):
        yield Wording(text, concept, Kind.DRUG, rank)


def _table(path: Path) -> Iterator[Wording]:
    """Read codes and terms in either order, or terms and then the names to code them as."""
    rows = _two_columns(path)
    headings = list(map(plain, rows[0]))
    is_named = [bool(_CODE_HEADING.fullmatch(heading)) for heading in headings]
    has_header = any(is_named) or any(map(_TERM_HEADING.fullmatch, headings))
    has_header &= not any(map(_CODE.fullmatch, headings))
    rows = rows[has_header:]
    is_coded = [2 * sum(bool(_CODE.fullmatch(row[i])) for row in rows) > len(rows) for i in (0, 1)]
    if has_header and sum(is_named) == 1:
        is_coded = is_named
    side = 0 if is_coded == [True, False] else 1
    pairs = [(row[side], row[1 - side]) for row in rows]
    if not any(is_coded):
        pairs = [(name, name) for name, _ in pairs] + pairs
    ranked = ((False, code, text) for code, text in pairs)
    for text, concept, _ in _named(ranked, path.stem, _digest(path)):
        yield from (Wording(text, concept, kind) for kind in Kind)


def _two_columns(path: Path) -> list[list[str]]:
    rows = [[cell for cell in row if cell] for row in read_table(path)]
    rows = list(dropwhile(lambda row: len(row) == 1, rows))  # a title
    if rows and all(len(row) == 2 for row in rows):
        return rows
    raise InputError(
        f"{path}: every row of a terminology table must have two cells, a code and a term, "
        "separated by a comma, semicolon, tab or |"
    )


def _named(
    rows: Iterable[tuple[bool, str, str]], vocabulary: str, version: str
) -> Iterator[tuple[str, Concept, int]]:
    """Take (is a synonym, code, term). A concept is named by its first term that is no synonym."""
    concepts: dict[str, Concept] = {}
    for is_synonym, code, text in sorted(rows, key=lambda row: row[0]):
        if code not in concepts:
            concepts[code] = Concept(code, text, vocabulary, version)
        yield text, concepts[code], is_synonym


def _atoms(path: Path) -> Iterator[list[str]]:
    rows = _rows(path, "|", _SUPPRESS + 1)
    return (row for row in rows if row[_LAT] == "ENG" and row[_SUPPRESS] in ("N", ""))


def _rows(path: Path, separator: str, size: int) -> Iterator[list[str]]:
    with open_source(path, Options()) as source:
        for number, line in enumerate(source.lines(), 1):
            row = line.rstrip("\r\n").split(separator)
            if len(row) > size:
                yield row
            elif line.strip():
                raise source.error(f"expected {size} fields, each ending in {separator}", number)


def _beside(path: Path, name: str) -> Path | None:
    return next((file for file in path.parent.iterdir() if file.name.lower() == name), None)


def _needed(path: Path, name: str) -> Path:
    if found := _beside(path, name):
        return found
    shown = name.upper() if name.endswith("rrf") else name
    raise InputError(f"{path.name} needs {shown} beside it, in {path.parent}")


def _digest(path: Path) -> str:
    """Stand in for a version that the files do not state."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]
