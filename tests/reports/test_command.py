import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from typer.testing import CliRunner

from isoline.cli.app import app
from isoline.cli.report import read_questions
from isoline.errors import BadValueError, WriteError


@pytest.fixture(autouse=True)
def _a_users_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ISOLINE_HOME", str(tmp_path / "home"))


def run(*arguments, **options):
    return CliRunner().invoke(app, arguments, catch_exceptions=False, **options)


@pytest.mark.usefixtures("unplotted")
def test_a_table_gives_one_file_and_a_line_for_each_question_not_answered(table):
    table.drop(columns="Noise").to_csv("heats.csv", index=False)
    Path("ask.txt").write_text("Hardness at 0.3 C?\nWhat is the fatigue life?\n")
    options = (
        "--output",
        "final_hardness",
        "--spec",
        "hardness 250..330",
        "--at",
        "soak_time=20",
        "--questions",
        "ask.txt",
    )
    result = run("report", "heats.csv", "-o", "out/r.md", *options)
    assert result.stderr == "Not answered: What is the fatigue life?\n"
    assert [path.name for path in Path("out").iterdir()] == ["r.md"]
    assert "At soak time 20 min, with C from" in Path("out/r.md").read_text("utf-8")


def test_markdown_can_link_to_its_figures():
    run("report", "weld-c", "--output", "yield", "-o", "my (1).md", "--plot-files")
    links = re.findall(r"!\[Plot\]\((.*)\)", Path("my (1).md").read_text("utf-8"))
    assert len(links) == 3
    assert all(Path(unquote(link)).read_bytes().startswith(b"\x89PNG") for link in links)


def test_a_saved_conversation_exports_as_it_does_from_the_chat():
    run("chat", "weld-c", input="yield at 1.2 Mn and 0.08 C\n/report a.html\n/report a.docx\n")
    for form in ("html", "docx"):
        run("report", "--conversation", "last", "-o", f"b.{form}")
        assert Path(f"b.{form}").read_bytes() == Path(f"a.{form}").read_bytes()
    assert "yield at 1.2 Mn and 0.08 C</h3>" in Path("b.html").read_text("utf-8")


def test_no_input_is_written_over():
    Path("ask.md").write_text("Why?")
    Path("link.md").symlink_to("ask.md")
    isoline_file = Path("model.html")
    isoline_file.write_text("a saved model")
    for arguments in (["weld-c", "--questions", "link.md", "-o", "ask.md"], ["model.html", "-o", "./model.html"]):
        with pytest.raises(WriteError, match="overwrite"):
            run("report", *arguments)
    assert (Path("ask.md").read_text(), isoline_file.read_text()) == ("Why?", "a saved model")


@pytest.mark.parametrize(
    "arguments",
    [["weld-c", "-o", "a.pdf"], ["-o", "a.md"], ["--conversation", "last", "--spec", "yield > 1", "-o", "a.md"]],
)
def test_bad_options_write_nothing(arguments):
    with pytest.raises(BadValueError):
        run("report", *arguments)
    assert not list(Path().glob("a.*"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_questions_as_people_save_them(encoding):
    text = "# For Monday\r\n\r\n1. Is it under -40 °C?\r\n• 1.2 Mn: what yield?  \r\n1.4 Mn?\r\n-50 °C possible?"
    Path("ask.txt").write_bytes(text.encode(encoding))
    expected = ["Is it under -40 °C?", "1.2 Mn: what yield?", "1.4 Mn?", "-50 °C possible?"]
    assert read_questions(Path("ask.txt")) == expected


@pytest.mark.usefixtures("unplotted")
def test_a_tables_output_may_be_named_by_one_of_its_words(table):
    table.drop(columns="Noise").rename(columns=lambda name: name.replace("final_hardness", "Edge gloss")).to_csv(
        "t.csv"
    )
    assert run("report", "t.csv", "--output", "gloss", "-o", "r.md").exit_code == 0
    assert Path("r.md").read_text("utf-8").startswith("# Edge gloss")
