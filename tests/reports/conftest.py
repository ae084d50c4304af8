import io
from html.parser import HTMLParser

import docx
import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import isoline
from isoline import reports


class Page(HTMLParser):
    """The text that a reader sees, and the elements, of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.pieces = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.pieces.append(data)

    @property
    def text(self):
        return " ".join("".join(self.pieces).split())


@pytest.fixture(scope="session")
def read():
    """A rendered document, read back by a parser that is not ours."""

    def parsed(document, form):
        content = reports.render(document, form)
        if form == "docx":
            page, body = Page(""), docx.Document(io.BytesIO(content)).element.body
            page.pieces = [f"{paragraph.text}\n" for paragraph in body.xpath(".//w:p")]
            page.tags = [("img", {})] * len(body.xpath(".//w:drawing"))
            return page
        markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        return Page(markdown.render(content.decode()) if form == "md" else content.decode())

    return parsed


@pytest.fixture(scope="session")
def weld():
    questions = ["What is the yield at 1.4 Mn and 2 Ni?", "Is strength over 500?", "What is the fatigue life?"]
    return reports.build("weld-ni", ["yield >= 400", "transition < -10 °C"], questions)


@pytest.fixture(scope="session")
def table():
    """Synthetic heats whose hardness rises by 300 HV per wt% C, falls with soak time, and owes nothing to Cr."""
    random = np.random.default_rng(0)
    carbon, soak, chromium = random.uniform([0.1, 10, 0.2], [0.6, 60, 1.2], (60, 3)).round(2).T
    hardness = 200 + 300 * carbon - soak + random.normal(0, 3, 60)
    columns = {"C (wt%)": carbon, "soak_time (min)": soak, "Cr (wt%)": chromium, "final_hardness (HV)": hardness}
    return pd.DataFrame({**columns, "Noise": random.normal(50, 5, 60)}).round(2)


@pytest.fixture(scope="session")
def steel(table):
    return isoline.fit(table.drop(columns="Noise"), ["final_hardness"])


@pytest.fixture
def unplotted(monkeypatch):
    """For tests of the words: drawing is most of a report's time."""
    monkeypatch.setattr("isoline.reports.figures.render", lambda *_, **__: b"")
