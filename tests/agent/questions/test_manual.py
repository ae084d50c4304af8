import re
from pathlib import Path

import pytest

from isoline import load
from isoline.agent.questions import read_question

MANUAL = (Path(__file__).parents[3] / "docs" / "questions.md").read_text("utf-8")


def rows(heading):
    section = MANUAL.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    return [found for line in section.splitlines() if line[:1] == "|" and (found := re.findall("`(.+?)`", line))]


@pytest.mark.parametrize(("kind", "text"), [(row[0], text) for row in rows("What you can ask") for text in row[1:]])
def test_the_manuals_examples_are_of_their_kinds(read, kind, text):
    assert read("weld-ni", text).query.kind == kind


@pytest.mark.parametrize("text", [text for row in rows("What is declined") for text in row])
def test_the_manuals_refusals_are_declined(read, text):
    assert read("weld-ni", text).status == "declined"


@pytest.mark.parametrize(
    ("ask", "text"), [(row[0], text) for row in rows("Questions about the records") for text in row[1:]]
)
def test_the_manuals_lookups_are_of_their_kinds(ask, text):
    assert read_question(load("aa6082-demo"), text).query.lookup.ask == ask
