"""The docs' examples run, and their generated parts are current."""

import bz2
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import reference
import samples
import wordnets
from conftest import environment

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def follow_the_guide(folder, env, python):
    pages = "".join(
        f"<page><title>{n}</title><ns>0</ns><text>{text}</text></page>" for n, text in enumerate(samples.documents())
    )
    (folder / "zhwiki-latest-pages-articles.xml.bz2").write_bytes(
        bz2.compress(f"<mediawiki>{pages}</mediawiki>".encode())
    )
    wordnets.write_zip(folder / "wordnet.zip")
    env = env | {"PATH": f"{Path(python).parent}{os.pathsep}{env['PATH']}"}
    subprocess.run(["bash", "-ec", "".join(blocks("docs/guide.md", "sh"))], cwd=folder, env=env, check=True)
    assert re.findall(r"^crane,\d+,\d+,([^,]+)", (folder / "tagged.csv").read_text(), re.MULTILINE) == [
        "crane%bird",
        "crane%machine",
    ]


def test_the_guide_the_library_and_the_queries(workspace, tmp_path):
    env = environment(workspace.settings)
    follow_the_guide(tmp_path, env, sys.executable)
    subprocess.run(
        [sys.executable, "-c", "".join(blocks("docs/library.md", "python"))], cwd=tmp_path, env=env, check=True
    )
    assert [bool(workspace.resources.database.query(query)) for query in blocks("docs/schema.md", "sql")] == [True] * 3


def test_the_guide_from_a_wheel(embedded, tmp_path):
    """The wheel alone, with this environment's packages behind it but not its editable install."""
    source, site = tmp_path / "source", tmp_path / "site"
    for name in "topicsig", "sql":
        shutil.copytree(ROOT / name, source / name)
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, source], check=True, capture_output=True
    )
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")
    assert {path.name for path in (site / "topicsig/sql").glob("*.sql")} == {
        path.name for path in ROOT.glob("sql/*.sql")
    }
    for path in (source / "topicsig").rglob("*.*"):
        assert "__pycache__" in path.parts or (site / path.relative_to(source)).exists()
    env = environment(embedded.settings) | {"PYTHONPATH": str(site)}
    where = subprocess.check_output(
        [sys.executable, "-c", "import topicsig.sql as s; print(s.__file__)"], cwd=tmp_path, env=env, text=True
    )
    assert where.startswith(str(site))
    follow_the_guide(tmp_path, env, sys.executable)


def test_the_references_are_current():
    for path, text in reference.pages():
        assert path.read_text("utf-8") == text, "Run: python scripts/reference.py"


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))])
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", (ROOT / page).read_text("utf-8"))
    assert [link for link in links if not ((ROOT / page).parent / link).exists()] == []
