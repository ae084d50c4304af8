import re
import time
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.language_models import FakeListChatModel
from matplotlib.figure import Figure as Sheet
from matplotlib.text import Text

import isoline
from isoline import reports
from isoline.agent.narrator.writer import Sentence
from isoline.data.text import printable
from isoline.errors import LLMError, WriteError
from isoline.reports.document import Document, Figure, Heading, Listing, Paragraph, Table

HOSTILE = ["<script>x</script>", "$x^$", "[a](http://b.example)", "a|b", "=1+1", "{{ 7*7 }}", "*a* `b` &amp;"]
OUR_TAGS = {
    *("html", "head", "meta", "title", "style", "body", "header", "main", "h1", "h2", "h3", "p", "span", "b", "strong"),
    *("table", "caption", "thead", "tbody", "tr", "th", "td", "figure", "figcaption", "img", "pre"),
    *("ul", "li", "blockquote", "em", "code"),
}


def assert_inert(page):
    assert {tag for tag, _ in page.tags} <= OUR_TAGS
    assert all(attributes.get("src", "data:").startswith("data:") for _, attributes in page.tags)
    assert page.text.isprintable()


def everywhere(text):
    sentences = (Sentence(text, evidence=(text,)),)
    paragraphs = [Paragraph(sentences, style, label) for style in ("text", "note", "point") for label in ("", text)]
    return Document(text, text, (Heading(text), *paragraphs, Table(text, (text, "x"), ((text, text),)), Listing(text)))


@pytest.mark.parametrize("form", reports.FORMS)
def test_each_form_holds_the_whole_document(weld, read, form):
    page = read(weld, form)
    texts = [sentence.text for block in weld.blocks for sentence in getattr(block, "sentences", ())]
    texts += [cell for block in weld.blocks for row in getattr(block, "rows", ()) for cell in row]
    texts += [block.caption for block in weld.blocks if isinstance(block, Figure | Table)]
    assert [text for text in texts if text not in page.text] == []
    assert [tag for tag, _ in page.tags].count("img") == sum(isinstance(block, Figure) for block in weld.blocks) > 4
    assert_inert(page)


def test_evidence_can_be_reached_by_keyboard(weld, read):
    page = read(weld, "html")
    checked = [attributes for _, attributes in page.tags if attributes.get("tabindex") == "0"]
    tips = [attributes["id"] for _, attributes in page.tags if attributes.get("role") == "tooltip"]
    assert [attributes["aria-describedby"] for attributes in checked] == tips == list(dict.fromkeys(tips))
    assert len(tips) == sum(bool(one.evidence) for block in weld.blocks for one in getattr(block, "sentences", ()))
    assert "yield strength rises by 170 MPa, from 405 MPa to 575 MPa" in page.text


def test_the_same_input_gives_the_same_bytes_on_another_day(monkeypatch):
    def forms():
        document = reports.build("weld-c", ["yield >= 420"], outputs=["yield"])
        return [reports.render(document, form) for form in reports.FORMS]

    first, later = forms(), time.time() + 40 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert forms() == first


@pytest.mark.parametrize("form", reports.FORMS)
@settings(max_examples=25)
@given(st.lists(st.sampled_from([*HOSTILE, *"\n\0\x1b\ud800\uffff\u202e#>-+\\ ", "```", "1. "]) | st.text(max_size=3)))
def test_any_text_stays_text_wherever_it_stands(read, form, pieces):
    text = "".join(pieces) + "z"
    page, plain = read(everywhere(text), form), read(everywhere("z"), form)
    assert [tag for tag, _ in page.tags] == [tag for tag, _ in plain.tags]
    assert page.text.count(" ".join(printable(text).split())) >= 17


def test_hostile_headers_categories_and_questions_stay_text(table, read, monkeypatch):
    drawn, save = [], Sheet.savefig

    def noting(sheet, *arguments, **options):
        save(sheet, *arguments, **options)
        drawn.extend(sheet.findobj(Text))

    monkeypatch.setattr(Sheet, "savefig", noting)
    names = {
        "C (wt%)": "<script>x</script> $x^$",
        "soak_time (min)": "=1+1 a|b {{ 7*7 }}\x07",
        "final_hardness (HV)": "y",
    }
    frame = table[list(names)].rename(columns=names)
    frame["Maker"] = ["[a](http://b.example)", "$\\frac$\x1b[2J"] * 30
    frame["y"] += [0, 40] * 30
    model = isoline.fit(frame, ["y"], estimator="cae")
    document = reports.build(model, questions=["{{ 7*7 }} *a* `b` &amp; <img src=x onerror=y>\x00"])
    for form in reports.FORMS:
        assert_inert(page := read(document, form))
        assert [text for text in HOSTILE if text not in page.text] == []
    labels = [text for text in drawn if "$" in text.get_text()]
    assert labels
    assert not any(text.get_parse_math() for text in labels)
    assert all(text.get_text().replace("\n", "").isprintable() for text in drawn)


@pytest.mark.usefixtures("unplotted")
def test_an_llm_writes_only_what_passes_the_check(read):
    right = "Adding Mn raises the yield strength."
    reply = " ".join([right, "Adding C lowers the yield strength.", *(f"See {text} now." for text in HOSTILE)])
    document = reports.build("weld-c", llm=FakeListChatModel(responses=[reply]), outputs=["yield"])
    written = [one for block in document.blocks for one in getattr(block, "sentences", ()) if one.by_llm]
    assert {one.text for one in written} == {right}
    assert all(one.evidence for one in written)
    assert re.search(rf"for {len(written)} of the sentences.*; [1-9]\d* withheld", read(document, "html").text)


@pytest.mark.parametrize("form", reports.FORMS)
def test_an_llms_hostile_name_and_error_stay_text_and_it_is_not_asked_again(read, form):
    class Broken(isoline.LLM):
        calls = 0

        def complete(self, messages, schema=None):
            self.calls += 1
            raise LLMError(" ".join(HOSTILE))

    llm = Broken("<b onclick=x>", "http://127.0.0.1:9/v1", images=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("isoline.reports.figures.render", lambda *_, **__: b"")
        document = reports.build("weld-c", questions=["Yield at 1.2 Mn?"], llm=llm)
    page = read(replace(document, blocks=[one for one in document.blocks if not isinstance(one, Figure)]), form)
    assert llm.calls == 1
    assert [text for text in (*HOSTILE, llm.name) if text not in page.text] == []
    assert_inert(page)


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.docx"])
def test_a_failed_write_leaves_the_earlier_report_alone(weld, tmp_path, monkeypatch, name):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / name).write_text("earlier")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(WriteError, match="No space"):
        reports.write(weld, tmp_path / name)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "earlier"}
