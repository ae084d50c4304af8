"""A document as a Word file, in Word's own styles so that a firm's template can restyle it."""

import io
import zipfile
from itertools import pairwise
from typing import Any

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor

from isoline.data.text import printable
from isoline.explainers.plots.style import BLUE, GREY, INK, RED
from isoline.reports.document import Document, Figure, Heading, Listing, Paragraph, Table

# A4, in millimetres.
_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = 210, 297, 20
_TEXT_WIDTH = _PAGE_WIDTH - 2 * _MARGIN
_STYLE_NAMES = {"text": "Normal", "warning": "Warning", "point": "List Bullet", "note": "Note"}
# Size in points, colour, and the space before and after.
_STYLES = {
    "Normal": (10.5, "#1c2330", 0, 6),
    "Title": (22, INK, 0, 4),
    "Subtitle": (12, GREY, 0, 12),
    "Heading 1": (14, INK, 16, 5),
    "Heading 2": (11.5, BLUE, 12, 3),
    "Caption": (9, GREY, 6, 6),
    "Warning": (10.5, "#1c2330", 4, 8),
    "Note": (9, GREY, 0, 6),
    "Cell": (9.5, "#1c2330", 1, 1),
    "Listing": (8.5, "#1c2330", 0, 0),
}
_BAR = f'<w:pBdr {nsdecls("w")}><w:left w:val="single" w:sz="24" w:space="8" w:color="{RED[1:]}"/></w:pBdr>'
_PAGE_NUMBER = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'


def as_word(document: Document) -> bytes:
    file = _blank(printable(document.title))
    file.add_paragraph(printable(document.title), "Title")
    file.add_paragraph(printable(document.subtitle), "Subtitle")
    for before, block in pairwise((None, *document.blocks)):
        match block:
            case Heading(text, level):
                file.add_heading(printable(text), level)
            case Paragraph(style=style, label=label):
                paragraph = file.add_paragraph(style=_STYLE_NAMES[style])
                # A table has no space of its own after it.
                paragraph.paragraph_format.space_before = Pt(8) if isinstance(before, Table) else None
                if label:
                    paragraph.add_run(printable(f"{label}. "), "Strong")
                paragraph.add_run(printable(block.text))
            case Table():
                _table(file, block)
            case Figure():
                _figure(file, block)
            case Listing():
                file.add_paragraph("\n".join(block.lines), "Listing")
    return _undated(file)


def _blank(title: str) -> WordFile:
    file = docx.Document()
    properties, section = file.core_properties, file.sections[0]
    properties.title, properties.author, properties.comments = title[:255], "Isoline", ""
    section.page_width, section.page_height = Mm(_PAGE_WIDTH), Mm(_PAGE_HEIGHT)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(_MARGIN)
    styles: Any = file.styles
    for name in ("Warning", "Note", "Cell", "Listing"):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    # The schema wants a border before the spacing.
    styles["Warning"].element.get_or_add_pPr().append(parse_xml(_BAR))
    for name, (size, colour, before, after) in _STYLES.items():
        font, layout = styles[name].font, styles[name].paragraph_format
        font.size, font.color.rgb, font.italic = Pt(size), RGBColor.from_string(colour[1:].upper()), False
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.05
    styles["Normal"].font.name, styles["Listing"].font.name = "Calibri", "Consolas"
    styles["Caption"].font.bold = False
    for tight in styles["List Bullet"].element.xpath(".//w:contextualSpacing"):
        tight.getparent().remove(tight)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(parse_xml(_PAGE_NUMBER))
    return file


def _table(file: WordFile, table: Table) -> None:
    if table.caption:
        file.add_paragraph(printable(table.caption), "Caption").paragraph_format.keep_with_next = True
    rows = [table.header, *table.rows] if table.header else list(table.rows)
    grid = file.add_table(len(rows), len(rows[0]), "Table Grid")
    lengths = [min(max(len(row[column]) for row in rows) + 4, 80) for column in range(len(rows[0]))]
    widths = [Mm(_TEXT_WIDTH * length / sum(lengths)) for length in lengths]
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for texts, row in zip(rows, grid.rows, strict=True):
        for text, cell, width in zip(texts, row.cells, widths, strict=True):
            paragraph, cell.width = cell.paragraphs[0], width
            paragraph.style = "Cell"
            paragraph.add_run(printable(text), "Strong" if texts is table.header else None)
            paragraph.paragraph_format.keep_with_next = texts is not rows[-1]


def _figure(file: WordFile, figure: Figure) -> None:
    paragraph = file.add_paragraph()
    paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    paragraph.paragraph_format.space_before = Pt(10)
    picture = paragraph.add_run().add_picture(io.BytesIO(figure.png), Mm(_TEXT_WIDTH * figure.width))
    picture._inline.docPr.set("descr", printable(figure.caption))
    file.add_paragraph(printable(figure.caption), "Caption")


def _undated(file: WordFile) -> bytes:
    """A zip dates its members by the clock, unless they are given as ZipInfo."""
    dated, undated = io.BytesIO(), io.BytesIO()
    file.save(dated)
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(undated, "w") as copy:
        for name in source.namelist():
            copy.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()
