"""Responses that a browser saves as a file."""

from typing import Any
from urllib.parse import quote

from fastapi import Response

from isoline import reports
from isoline.service.schemas import ReportForm

BINARY = "application/octet-stream"
A_FILE: dict[int | str, dict[str, Any]] = {200: {"description": "The file.", "content": {"*/*": {}}}}


def download(content: bytes, name: str, media_type: str = BINARY) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


def report_file(document: reports.Document, stem: str, form: ReportForm) -> Response:
    return download(reports.render(document, form), f"{stem}.{form}", reports.FORMS[form])
