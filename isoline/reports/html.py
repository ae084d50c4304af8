"""A document as one HTML page, with no script."""

from functools import cache
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from isoline.data.text import printable
from isoline.reports.document import Document


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("isoline.reports"),
        autoescape=True,
        finalize=lambda value: printable(str(value)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html")


def as_html(document: Document) -> str:
    blocks = [(type(block).__name__, block) for block in document.blocks]
    return _template().render(document=document, blocks=blocks, number=count(1).__next__)
