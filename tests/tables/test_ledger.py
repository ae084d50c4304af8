from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isoline.data.ledger import Slip, calendar_day
from isoline.data.recipe import Recipe
from isoline.data.tables.dataset import prepare

DAYS = [date(2026, 11, 20) + timedelta(days) for days in range(60)]
SPELLINGS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y-%m-%d 23:59:59.5", "%Y-%m-%dT00:30:00+02:00", "%Y-%m-%dT23:30:00Z", "%Y%m%d"),
    *("%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y 11:05 PM", "%d.%m.%Y", "%d.%m.%y 06:00", "%d-%m-%Y"),
    *("%d-%b-%y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%a, %d %b %Y", "%d%b%Y"),
]


def days_of(source, **choices):
    return list(map(calendar_day, prepare(source, "Yield strength", recipe=Recipe(**choices)).ledger.days))


def small(**columns):
    count = len(next(iter(columns.values())))
    return pd.DataFrame({"Mn": np.linspace(1, 2, count), "Yield strength": np.linspace(400, 450, count), **columns})


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_dates_in_the_usual_spellings(heats, saved, spelling):
    assert days_of(saved(heats.assign(Date=[day.strftime(spelling) for day in DAYS]).to_csv(index=False))) == DAYS


@given(st.lists(st.dates(date(1975, 1, 1), date(2060, 1, 1)), min_size=5, max_size=9), st.sampled_from(SPELLINGS))
def test_a_date_is_read_rightly_or_not_at_all(days, spelling):
    ledger = prepare(small(Date=[day.strftime(spelling) for day in days]), "Yield strength").ledger
    if ledger.days is None:
        assert "--date-order" in ledger.date_doubt
        assert spelling[:5] in ("%d/%m", "%m/%d", "%d-%m", "%d.%m")
    else:
        assert list(map(calendar_day, ledger.days)) == days


@pytest.mark.parametrize("kind", ["real", "serial", "real and typed", "serial and typed"])
def test_a_workbooks_dates(heats, workbook, kind):
    cells = [(day - date(1899, 12, 30)).days for day in DAYS] if "serial" in kind else list(DAYS)
    if "typed" in kind:
        cells[::3] = [day.strftime("%d/%m/%Y") for day in DAYS[::3]]
    table = heats.assign(Date=pd.Series(cells, dtype=object))
    assert days_of(workbook(Log=[list(table), *table.to_numpy().tolist()])) == DAYS


def test_parquet_timestamps_keep_their_own_clock(heats, tmp_path):
    stamps = (pd.to_datetime(DAYS) + pd.Timedelta(hours=18)).tz_localize("-08:00")
    heats.assign(Cast=stamps).to_parquet(tmp_path / "heats.parquet")
    days = prepare(tmp_path / "heats.parquet", "Yield strength").ledger.days
    assert (list(map(calendar_day, days)), set(days % 1)) == (DAYS, {0.75})


@pytest.mark.parametrize(
    ("cells", "doubt"),
    [
        ([f"0{day}/04/2026" for day in range(1, 7)], "the day or the month first"),
        (["13/04/2026", "04/14/2026"] * 3, "but '04/14/2026' has the month first"),
        ([f"26/04/{day}" for day in range(11, 17)], "the year first or last"),
        ([*(date(2026, day, 4) for day in range(8, 13)), *(f"{day}/04/2026" for day in range(13, 18))], "swapped"),
    ],
)
def test_doubtful_dates_still_fit_with_no_days(cells, doubt):
    dataset = prepare(small(Date=cells), "Yield strength")
    assert (dataset.ledger.days, len(dataset.x)) == (None, len(cells))
    assert doubt in dataset.ledger.date_doubt
    assert dataset.ledger.date_doubt in dataset.notes


def test_a_stated_order_settles_the_doubt_unless_the_dates_refute_it():
    table = small(Date=[f"0{day}/04/2026" for day in range(1, 7)])
    assert days_of(table, date_order="day-first")[0] == date(2026, 4, 1)
    assert days_of(table, date_order="month-first")[0] == date(2026, 1, 4)
    table.loc[0, "Date"] = "04/13/2026"
    assert (
        "cannot be read day first" in prepare(table, "Yield", recipe=Recipe(date_order="day-first")).ledger.date_doubt
    )


def test_of_several_date_columns_the_choice_is_told(heats):
    table = heats.assign(Year=2026, Clock="12:30", Cast=DAYS, Tested=[day + timedelta(2) for day in DAYS])
    assert "Took Cast as the date, and not Tested. To change that, use --date." in prepare(table, "Yield").notes
    assert days_of(table, date="Tested")[0] == DAYS[2]


def test_a_cell_that_is_no_date_is_named(heats):
    dataset = prepare(heats.assign(Date=["2026-02-30", *map(str, DAYS[1:])]), "Yield")
    assert "Found no date in 1 cell of Date ('2026-02-30' in row 1)." in dataset.notes


@pytest.mark.parametrize("form", ["{:05}", "24{:03}", "H-{}", "{}E3", "24817.{}0", "12345678901234567{:03}"])
def test_a_heat_is_named_as_the_file_shows_it(heats, saved, form):
    names = [form.format(number) for number in range(1, 61)]
    ledger = prepare(saved(heats.assign(Sample=range(60), **{"Heat no": names}).to_csv(index=False)), "Yield").ledger
    assert (ledger.label_name, [ledger.names[label] for label in ledger.labels]) == ("Heat no", names)


def test_a_blank_does_not_make_heats_decimals(heats, saved):
    table = heats.assign(Heat=[24817, None, *range(24819, 24877)])
    for source in (table, saved(table.to_csv(index=False))):
        ledger = prepare(source, "Yield").ledger
        assert (ledger.names[ledger.labels[0]], ledger.labels[1]) == ("24817", -1)


def test_a_heat_and_date_written_once_hold_for_the_rows_below():
    table = small(Heat=["A1", None, "A2", None, "A3", None], Date=[DAYS[0], None, DAYS[1], None, DAYS[2], None])
    assert prepare(table, "Yield").ledger.labels.tolist() == [0, 0, 1, 1, 2, 2]
    assert days_of(table) == sorted(DAYS[:3] * 2)


def test_rows_that_are_not_fitted_stay_in_the_ledger(heats, saved):
    table = heats.assign(Heat=range(100, 160), Temper=["T4", "T6"] * 30)
    table.loc[[3, 8], "Yield strength (MPa)"] = [np.nan, 4120]
    dataset = prepare(saved(table.to_csv(index=False)), "Yield", recipe=Recipe(exclude_heats=("105",)))
    ledger = dataset.ledger
    assert (len(dataset.x), ledger.rows[57:].tolist(), ledger.excluded) == (57, [5, 7, 10], (58,))
    assert [ledger.names[label] for label in ledger.labels[57:]] == ["103", "105", "108"]
    assert ledger.unfitted["Mn"].tolist() == table["Mn (wt%)"][[3, 5, 8]].tolist()
    assert ledger.unfitted["Temper"].tolist() == [1, 1, 0]
    assert ledger.slips == (Slip(59, "Yield strength", 4120),)
