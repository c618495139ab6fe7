import pytest

from aetagger import Document
from aetagger.cases.coding.coder import Coder
from aetagger.document import Fact, Relation


@pytest.fixture(scope="session")
def report(marked):
    """Build a coded report from invented text, marked up as `[aspirin:Drug]` and `[rash:AE]`.

    `set` gives fields of the entities by their words. Drugs are suspects unless it says otherwise.
    """

    def build(markup, id="", *, set=(), facts=(), links=(), **meta) -> Document:
        document = marked(markup, id=id, meta=meta)
        index = {entity.text: number for number, entity in enumerate(document.entities)}
        for entity in document.entities:
            entity.role = "suspect" if entity.label in ("Drug", "Vaccine") else None
            for name, value in dict(set).get(entity.text, {}).items():
                setattr(entity, name, value)
        document.relations = [
            Relation(type, index[head], index[tail]) for type, head, tail in links
        ]
        for type, value, words, *about in facts:
            start = document.text.index(words)
            entity = index[about[0]] if about else None
            document.facts.append(Fact(type, value, start, start + len(words), words, 0.9, entity))
        Coder.load().code_documents([document])
        return document

    return build


@pytest.fixture(scope="session")
def named():
    """Return a table's rows as dicts."""
    return lambda table: [dict(zip(table.header, row, strict=True)) for row in table.rows]
