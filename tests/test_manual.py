"""The manual's examples run, and it matches the product."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from typer.main import get_command
from typer.testing import CliRunner

import isoline
from isoline.cli.app import app
from isoline.data.aa6082 import extrusion_heats

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
README = PAGES[ROOT / "README.md"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.S)


def commands(text):
    """Each command's arguments, and what is piped into it."""
    found = re.findall(r"""(?:^|&& |(?:printf|echo) ['"](.*)['"] \| )isoline (.*)""", text, re.M)
    return [(shlex.split(command, comments=True), piped.replace(r"\n", "\n")) for piped, command in found]


def run(arguments, piped):
    return CliRunner().invoke(app, arguments, input=piped)


@pytest.fixture(autouse=True)
def _a_folder_of_its_own(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def _a_users_files():
    heats = extrusion_heats(40)
    for name in ("heats", "march", "april"):
        heats.to_excel(f"{name}.xlsx", index=False)
    pd.DataFrame({"Si": [0.9, 0.95]}).to_excel("plan.xlsx", index=False)
    Path("quench.csv").write_text("Time (s),Temperature (°C)\n0,860\n10,660\n20,460\n30,260\n", "utf-8")
    Path("draft.md").write_text("More Mn raises the yield strength.", "utf-8")


@pytest.mark.usefixtures("_a_users_files")
@pytest.mark.parametrize("path", [p for p in PAGES if blocks(PAGES[p], "(?:sh|python)")], ids=lambda path: path.name)
def test_a_pages_examples_run(path):
    for arguments, piped in commands("".join(blocks(PAGES[path], "sh"))):
        result = run(arguments, piped)
        assert result.exit_code == 0, (arguments, result.output)
    for code in blocks(PAGES[path], "python"):
        exec(code, {"isoline": isoline})


def test_the_readmes_first_command_gives_the_answer_shown():
    assert " ".join(blocks(README, "text")[0].split()) in " ".join(run(*commands(README)[0]).output.split())


def test_the_readmes_python_finds_the_contradiction():
    names = {}
    exec(blocks(README, "python")[0], names)
    assert names["report"].verdict == "contradicted"


def test_the_check_prints_what_is_shown():
    command, shown = blocks(PAGES[ROOT / "docs/checking.md"], "console")[0].split("\n", 1)
    assert run(*commands(command)[0]).output.split() == shown.split()


def test_the_examples_that_are_not_run_use_options_that_exist():
    examples = commands("".join(block for page in PAGES.values() for block in blocks(page, "console")))
    assert examples
    for (name, *arguments), _ in examples:
        known = {flag for parameter in get_command(app).commands[name].params for flag in parameter.opts}
        assert {argument for argument in arguments if argument.startswith("-")} <= known


def test_the_example_recipes_are_read():
    first, second = blocks(PAGES[ROOT / "docs/recipes.md"], "toml")
    assert isoline.Recipe.from_text(first).costs["Cement"] == 0.12
    assert "Yield ratio" in isoline.Recipe.from_text(second).derived


def test_the_command_help_is_current():
    """By its words, since Typer's releases lay help out differently."""
    page = "".join(PAGES[ROOT / "docs/commands.md"].split())
    sections = dict(section.split("```", 1) for section in page.split("##")[1:])
    shared, known = sections.pop("Sharedoptions"), get_command(app).commands
    assert set(sections) == set(known), "run scripts/write_command_help.py"
    for name, command in known.items():
        flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")]
        for text in (command.help, *flags):
            assert "".join(text.split()) in sections[name], "run scripts/write_command_help.py"
        for text in (parameter.help or "" for parameter in command.params):
            assert "".join(text.split()) in sections[name] + shared, "run scripts/write_command_help.py"


def test_links_lead_to_files_and_headings_that_exist():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", PAGES[path].lower(), re.M)
        return {re.sub(r"[^a-z\d -]", "", heading).replace(" ", "-") for heading in headings}

    pages = {**PAGES, ROOT / "CHANGELOG.md": (ROOT / "CHANGELOG.md").read_text("utf-8")}
    links = {
        ((path.parent / file).resolve() if file else path, anchor)
        for path, page in pages.items()
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page)
    }
    assert set(PAGES) <= {path for path, _ in links}
    assert [(p, anchor) for p, anchor in links if not p.exists() or (anchor and anchor not in anchors(p))] == []


def test_the_public_names():
    assert sorted(isoline.__all__) == ["Chat", "IsolineError", "LLM", "Recipe", "check", "fit", "load"]
    assert all(callable(getattr(isoline, name)) for name in isoline.__all__)
