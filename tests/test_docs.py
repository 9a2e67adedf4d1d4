"""The docs point only at things that exist, and every page and package can be found from them."""

import importlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "solver" / "klondike"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
STUDIES = ROOT / "experiments" / "winnability"
LONG_TABLES = STUDIES / "results" / "tables.md"
OTHER_PAGES = [ROOT / "CHANGELOG.md", LONG_TABLES]
OTHER_PAGES += [
    ROOT / folder / "README.md" for folder in ("benchmarks", "experiments", "experiments/players")
]
CODE_MAP = ROOT / "docs" / "internals" / "code-map.md"


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links_in(page):
    """Each relative link, as a file and an anchor."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def paths_in_code_map():
    return set(re.findall(r"`([\w./-]+(?:/|\.py))`", prose_of(CODE_MAP)))


@pytest.mark.parametrize("page", [*PAGES, *OTHER_PAGES], ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_resolves(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links_in(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {path for path, _ in links_in(PAGES[0])} == set()


def test_the_code_map_names_only_files_that_exist():
    outside_the_package = [name for name in paths_in_code_map() if not (PACKAGE / name).exists()]
    assert [name for name in outside_the_package if not (ROOT / name).exists()] == []


def test_the_code_map_names_every_top_level_module_and_package():
    parts = {*PACKAGE.glob("[a-z]*.py"), *(marker.parent for marker in PACKAGE.glob("*/__init__.py"))}
    assert parts - {PACKAGE / name for name in paths_in_code_map()} == set()


@pytest.mark.parametrize("page", [ROOT / "docs" / "results.md", LONG_TABLES], ids=lambda page: page.name)
def test_the_tables_of_results_are_those_of_the_stored_summaries(page, monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.syspath_prepend(STUDIES)
    filled = importlib.import_module("tables").filled(page, STUDIES / "results")
    assert page.read_text(encoding="utf-8") == filled, "run `make tables`"
