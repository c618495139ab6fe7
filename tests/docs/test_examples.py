"""Runs the manual: each page's examples in order, in a folder with a copy of examples/.

Of a bash block, only the lines that start with `aetagger ` run. A block that follows the line
`<!-- not run -->` is left out.
"""

import doctest
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from aetagger import CRFTagger, read_reports
from aetagger.formats.views import terminal

CHECKOUT = Path(__file__).parents[2]
BLOCK = re.compile(r"(?<!<!-- not run -->\n)^```(python|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHELL_SYNTAX = re.compile(r"[|<>*$;&]")
# A page whose examples match the pattern needs an extra that the tests alone do not install.
EXTRAS = {"torch": "bilstm|transformer", "spacy": "import spacy", "distributed": "distributed"}


def blocks(page):
    text = (CHECKOUT / page).read_text(encoding="utf-8")
    return [(m[1], m[2], text.count("\n", 0, m.start(2))) for m in BLOCK.finditer(text)]


def files(*patterns):
    found = (path for pattern in patterns for path in CHECKOUT.glob(pattern))
    return sorted(path.relative_to(CHECKOUT) for path in found)


def run_in_shell(line):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["bash", "-o", "pipefail", "-c", line], check=True, env=os.environ | {"PATH": path}
    )


@pytest.mark.parametrize(
    "page",
    [page for page in files("README.md", "docs/*.md", "features/*.md") if blocks(page)],
    ids=str,
)
def test_the_examples_of_a_page_run(page, command):
    for module, pattern in EXTRAS.items():
        needed = any(re.search(pattern, code, re.IGNORECASE) for _, code, _ in blocks(page))
        if needed and not find_spec(module):
            pytest.skip(f"{page} needs {module}")
    for folder in "examples", "features":
        shutil.copytree(CHECKOUT / folder, folder)
    names = {"__name__": "__main__"}
    for language, code, lines_before in blocks(page):
        if language == "python":
            exec(compile("\n" * lines_before + code, CHECKOUT / page, "exec"), names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("aetagger ") and SHELL_SYNTAX.search(line):
                run_in_shell(line)
            elif line.startswith("aetagger "):
                command(*shlex.split(line, comments=True)[1:])


def test_the_readme_shows_what_a_terminal_gets(examples, capsys):
    terminal.show(CRFTagger.load("faers").predict(read_reports(examples / "report.txt")))
    shown = re.search(r"```text\n(.*?)```", (CHECKOUT / "README.md").read_text("utf-8"), re.DOTALL)
    assert shown[1].strip() == capsys.readouterr().out.strip()


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(CHECKOUT / page))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        yield CHECKOUT / page.parent / (target or page.name), anchor


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", files("*.md", "[a-z]*/*.md"), ids=str)
def test_the_links_of_a_page_lead_to_files_and_headings(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), target


def test_the_readme_leads_to_every_page():
    assert set(CHECKOUT.glob("docs/*.md")) <= {target for target, _ in links(Path("README.md"))}


@pytest.mark.parametrize(
    "source",
    [one for one in files("aetagger/**/*.py") if b">>> " in (CHECKOUT / one).read_bytes()],
    ids=str,
)
def test_the_docstrings_of_a_module_run(source):
    if "neural" in source.parts:
        pytest.importorskip("torch")
    if "spacy" in source.stem:
        pytest.importorskip("spacy")
    result = doctest.testmod(importlib.import_module(".".join(source.with_suffix("").parts)))
    assert (result.failed, result.attempted > 0) == (0, True)
