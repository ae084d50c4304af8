"""Reports on a model, and conversations, as HTML, Markdown or Word."""

from isoline.reports.building import build, of_conversation
from isoline.reports.document import Document
from isoline.reports.forms import FORMS, render, write

__all__ = ["FORMS", "Document", "build", "of_conversation", "render", "write"]
