"""Every public name has a docstring in scikit-learn's manner. tests/docs runs the examples."""

import doctest
import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import aetagger

CHECKOUT = Path(__file__).parents[2]
EXPORTED = [f"aetagger.{name}" for name in aetagger.__all__]


def imported_by_the_manual():
    for page in [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        for module, names in re.findall(r"^from (aetagger\.\S+) import (.+)", text, re.MULTILINE):
            yield from (f"{module}.{name}" for name in names.split(", "))


def public_methods(kind):
    for name, method in inspect.getmembers(kind, inspect.isroutine):
        is_ours = (getattr(method, "__module__", None) or "").startswith("aetagger")
        if is_ours and not name.startswith("_"):
            yield name, method


def section(docstring, title):
    found = re.search(rf"^{title}\n-+\n(.*?)(?=^\w[\w ]*\n---|\Z)", docstring, re.M | re.S)
    return found[1] if found else ""


def faults(thing, docstring):
    if not docstring:
        return ["no docstring"]
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return []
    signature = inspect.signature(thing)
    entries = re.findall(r"^([\w*, ]+?)(?: :.*)?$", section(docstring, "Parameters"), re.MULTILINE)
    described = {name.lstrip("*") for entry in entries for name in entry.split(", ")}
    missing = [name for name in signature.parameters if name not in {*described, "self"}]
    found = [f"Parameters lacks {', '.join(missing)}"] if missing else []
    returns = inspect.isroutine(thing) and signature.return_annotation not in (None, "None")
    if returns and not (section(docstring, "Returns") or section(docstring, "Yields")):
        found.append("no Returns")
    return found


@pytest.mark.parametrize("name", sorted({*EXPORTED, *imported_by_the_manual()}))
def test_a_public_name_describes_its_parameters_and_has_an_example(name):
    thing = pkgutil.resolve_name(name)
    if not callable(thing):
        return
    docstring = inspect.cleandoc(thing.__doc__ or "")
    found = faults(thing, docstring)
    examples = doctest.DocTestParser().get_examples(section(docstring, "Examples"))
    if all(example.options.get(doctest.SKIP) for example in examples):
        found.append("no example that runs")
    if name in EXPORTED and inspect.isclass(thing):
        for method_name, method in public_methods(thing):
            found += [f"{method_name}: {one}" for one in faults(method, inspect.getdoc(method))]
    assert not found, "; ".join(found)
