"""The README's examples run, and the manual matches the product."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import isoline
from isoline.cli.app import app
from isoline.data.aa6082 import extrusion_heats

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.S)


@pytest.fixture(autouse=True)
def _a_users_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    extrusion_heats(150).to_excel("heats.xlsx", index=False)
    Path("draft.md").write_text("More Mn raises the yield strength.", "utf-8")


def test_the_readmes_commands_run_and_the_first_gives_the_answer_shown():
    commands = re.findall(r"(?:^|&& )isoline ([^#\n]*)", "".join(blocks("sh")), re.M)
    results = [CliRunner().invoke(app, shlex.split(command), input="") for command in commands]
    assert [result.exit_code for result in results] == [0] * len(commands)
    assert " ".join(blocks("text")[0].split()) in " ".join(results[0].output.split())


def test_the_readmes_python_runs():
    names = {}
    exec(blocks("python")[0], names)
    assert names["report"].verdict == "contradicted"


def test_the_command_help_is_current():
    """By its words, since Typer's releases lay help out differently."""
    page = "".join((ROOT / "docs/commands.md").read_text("utf-8").split())
    sections = dict(section.split("```", 1) for section in page.split("##")[1:])
    commands = get_command(app).commands
    assert set(sections) == set(commands), "run scripts/write_command_help.py"
    for name, command in commands.items():
        flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")]
        for text in (command.help, *flags, *(parameter.help or "" for parameter in command.params)):
            assert "".join(text.split()) in sections[name], "run scripts/write_command_help.py"


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [
        page.parent / link for page in pages for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8"))
    ]
    assert set(pages[1:]) <= {link.resolve() for link in links}
    assert [link for link in links if not link.exists()] == []


def test_the_public_names():
    assert sorted(isoline.__all__) == ["Chat", "IsolineError", "LLM", "Recipe", "check", "fit", "load"]
    assert all(callable(getattr(isoline, name)) for name in isoline.__all__)
