"""Which heat each row is from and when it was made: the ledger's part of a table."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from isoline.data.ledger import Ledger, calendar_day
from isoline.data.tables.columns import Codes, Column
from isoline.data.tables.dates import Dates, read_dates
from isoline.data.tables.groups import is_written_once
from isoline.data.tables.headers import tidy
from isoline.data.tables.roles import Role, named_role
from isoline.data.tables.slips import stray_dates
from isoline.data.tables.table import Table
from isoline.data.tables.vocabulary import quoted
from isoline.data.text import counted, some
from isoline.errors import TableError

HEAT = re.compile(r"(?i)(?<![a-z])(heat|melt|cast|schmelze|coulée|colada)(?![a-z])")
# Dates that come after a heat is made.
_LATER = re.compile(r"(?i)(?<![a-z])(test|report|ship|deliver|dispatch|approv|releas|cert|enter|print|updat|prüf)")
# One number on rows so many days apart may have been given out again.
_REUSED_AFTER = 180


def label_column(roles: dict[Column, Role], groups: list[Column]) -> Column | None:
    """The column that best identifies a heat."""
    named = [c for c, role in roles.items() if role in ("lot", "identifier") and named_role(c) in ("lot", "identifier")]
    candidates = (
        *(c for c in named if HEAT.search(c.name)),
        *(c for c in groups if len(groups) == 1 and roles[c] not in ("setting", "result", "date")),
        *(c for c, role in roles.items() if role == "lot"),
        *named,
        *(c for c, role in roles.items() if role == "identifier" and np.isnan(c.numbers).all()),
    )
    return next((column for column in candidates if column.filled.any()), None)


def with_labels(ledger: Ledger, column: Column) -> Ledger:
    if column.cells is None:
        return replace(ledger, label_name=column.name, names=tuple(column.labels()), labels=_by_first(column.codes))
    cells = column.cells
    if not isinstance(cells.dtype, pd.StringDtype):
        codes, values = pd.factorize(cells)
        cells = pd.Series(pd.array([str(value) for value in values], "string").take(codes, allow_fill=True))
    texts = cells.where(column.filled).str.strip()
    # A column of whole numbers with a blank in it comes out of pandas as 24817.0.
    if not texts.str.contains(r"\.\d*[1-9]").any():
        texts = texts.str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    labels, names = pd.factorize(texts)
    if names.str.contains(r"[^ -~]|  ").any():
        places, names = pd.factorize(names.map(tidy))
        labels = np.append(places, -1)[labels]
    return replace(ledger, label_name=column.name, names=tuple(names.tolist()), labels=labels)


def carried_down(ledger: Ledger) -> Ledger:
    """A heat's number and date, written once above the rest of its rows, hold for each of them."""
    if ledger.labels is None or not is_written_once(ledger.labels, filled := ledger.labels >= 0):
        return ledger
    heads = np.flatnonzero(filled)[np.cumsum(filled) - 1]
    days = None if ledger.days is None else np.where(np.isnan(ledger.days), ledger.days[heads], ledger.days)
    return replace(ledger, labels=ledger.labels[heads], days=days)


def with_reuse_told_apart(ledger: Ledger, column: Column, settings: list[Column]) -> tuple[Ledger, list[str]]:
    """A number that returns months later, with most settings changed, is another heat. Each gains its year."""
    if ledger.labels is None or ledger.days is None or len(ledger.names) == len(ledger.labels):
        return ledger, []
    order = np.lexsort((ledger.days, ledger.labels))
    labels, days = ledger.labels[order], ledger.days[order]
    starts = np.r_[True, np.diff(labels) != 0]
    late = np.flatnonzero(~starts & (labels >= 0) & (np.diff(days, prepend=np.nan) > _REUSED_AFTER))
    changes = np.array([c.numbers[order[late]] - c.numbers[order[late - 1]] for c in settings], ndmin=2)
    # A late test of the same heat changes its age and little else.
    changed, known = (np.abs(changes) > 0).sum(axis=0), np.isfinite(changes).sum(axis=0)
    again = late[np.flatnonzero(changed > np.maximum(known / 2, 1))]
    starts[again] = True
    years = pd.to_datetime(days[starts], unit="D").year.to_numpy()[np.cumsum(starts) - 1]
    again = again[years[again] != years[again - 1]]
    if not len(again):
        return ledger, []
    names, reused = pd.Series([*ledger.names, None], dtype="string").take(ledger.labels), np.isin(labels, labels[again])
    names.iloc[order[reused]] += np.char.mod("/%d", years[reused])
    # The groups are made from the column.
    column.rewrite(names := names.reset_index(drop=True))
    codes, distinct = pd.factorize(names)
    first, second = (quoted(names[order[place]]) for place in (again[0] - 1, again[0]))
    note = f"{column.name} has numbers that are used again in another year, so they gain it: {first} and {second}."
    return replace(ledger, names=tuple(distinct.tolist()), labels=codes), [note]


def _by_first(codes: Codes) -> Codes:
    """Numbered from 0 with no gaps, as `Column.labels` lists them."""
    distinct, places = np.unique(codes, return_inverse=True)
    return np.asarray(places - int(distinct[0] < 0))


def with_dates(
    ledger: Ledger, table: Table, columns: list[Column], order: str, *, asked: bool
) -> tuple[Ledger, str, list[str]]:
    """Takes the first column that is nearly full of dates, and not a test's if it can. Also gives its order."""
    found = [(column, read_dates(column, order)) for column in columns]
    found = [(c, dates) for c, dates in found if 2 * np.isfinite(dates.days).sum() > c.filled.sum() or dates.doubt]
    if not found:
        doubt = f"{columns[0].name} holds no dates that can be read. Write them as 2026-12-31." if columns else ""
        if asked:
            raise TableError(doubt)
        return replace(ledger, date_doubt=doubt), "", []
    column, dates = max(found, key=lambda pair: _fitness(*pair))
    others = [other.name for other, _ in found if other is not column]
    notes = [f"Took {column.name} as the date, and not {some(others)}. To change that, use --date."] if others else []
    if dates.doubt:
        doubt = (
            f"The dates in {column.name} cannot be used: {dates.doubt}. Fit again with --date-order day-first, "
            'month-first or year-first, or say which in the recipe: date_order = "day-first".'
        )
        return replace(ledger, date_name=column.name, date_doubt=doubt), "", [*notes, doubt]
    days = np.where(strays := stray_dates(dates.days), np.nan, dates.days)
    first, last = (calendar_day(end(days)) for end in (np.nanmin, np.nanmax))
    how = f", read {dates.order.replace('-', ' ')}," if dates.order else ""
    notes.append(f"The dates in {column.name}{how} run from {first} to {last}.")
    if len(unread := np.flatnonzero(column.filled & np.isnan(dates.days))):
        cell = column.words.get(unread[0], f"{column.numbers[unread[0]]:.15g}")
        where = f"{counted(len(unread), 'cell')} of {column.name} ({quoted(cell)} in row {table.rows[unread[0]]})"
        notes.append(f"Found no date in {where}.")
    if strays.any():
        typed = zip(dates.days[strays], table.rows[strays], strict=True)
        cells = some([f"{calendar_day(day)} in row {row}" for day, row in typed])
        notes.append(f"Took {column.name} as missing where it is {cells}. Check the year for a typing slip.")
    return replace(ledger, date_name=column.name, days=days), dates.order, notes


def _fitness(column: Column, dates: Dates) -> tuple[float, bool]:
    return min(float(np.isfinite(dates.days).mean()), 0.9), not _LATER.search(column.name)
