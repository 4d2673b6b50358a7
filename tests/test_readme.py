import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_audit_in_the_readme_is_a_real_one(cli):
    shown = (
        (ROOT / "README.md")
        .read_text()
        .split("$ battlelog audit examples/argument.battle\n")[1]
        .split("```")[0]
    )
    assert cli("audit", ROOT / "examples/argument.battle").out.split() == shown.split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []
