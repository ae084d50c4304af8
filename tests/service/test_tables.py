import io
import os
import stat

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import isoline
from isoline.service import fits, limits

SMALL = b"Mn,Yield strength\n1,400\n2,450\n3,480\n"


def upload(client, content=SMALL, name="heats.csv"):
    return client.post("/tables", params={"name": name}, content=content)


def submit(client, table, **options):
    return client.post("/fits", json={"table": table.json()["id"], "outputs": ["Yield strength"], **options})


def ended(client, fit):
    status = client.get(f"/fits/{fit.json()['id']}").json()
    return status if status["state"] in ("done", "failed") else None


def test_an_upload_shows_its_columns_and_likely_outputs(client, heats):
    table = upload(client, heats.to_csv(index=False)).json()
    assert [column["name"] for column in table["columns"] if column["likely_output"]] == [
        "Yield strength",
        "Elongation",
    ]
    assert (table["rows"], table["columns"][0]["unit"]) == (60, "wt%")


def test_a_workbook_with_several_tables_offers_its_sheets(client, heats):
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        heats.to_excel(book, sheet_name="2025", index=False)
        heats[:20].to_excel(book, sheet_name="2026", index=False)
    table = upload(client, content.getvalue(), "heats.xlsx").json()
    assert (table["sheets"], table["columns"]) == (["2025", "2026"], [])
    assert table["notes"][0].endswith("Choose one.")
    assert client.get(f"/tables/{table['id']}", params={"sheet": "2026"}).json()["rows"] == 20
    assert "has no sheet '2027'" in client.get(f"/tables/{table['id']}", params={"sheet": "2027"}).json()["detail"]


def test_reading_a_packed_table_is_stopped_at_its_time_limit(client, heats, home, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_SECONDS", 0)
    assert "took over" in upload(client, heats.to_parquet()).json()["detail"]
    assert list(home.glob("service/tables/*")) == []


def test_tables_of_one_name_give_models_of_their_own(client, heats, until, home):
    stronger = heats.assign(**{"Yield strength (MPa)": heats["Yield strength (MPa)"] + 100})
    tables = [upload(client, table.to_csv(index=False)) for table in (heats, stronger)]
    recipe = 'outputs = ["Yield strength"]\ninputs = ["Si", "Mg"]\nestimator = "cae"'
    started = [submit(client, tables[0], inputs=["Si", "Mg"], estimator="cae")]
    started.append(submit(client, tables[1], outputs=[], recipe=recipe))
    wrong = submit(client, tables[0], outputs=["Hardness"])
    # A fit has its own copy.
    client.delete(f"/tables/{tables[1].json()['id']}")
    with client:
        first, second, failed = (until(lambda fit=fit: ended(client, fit)) for fit in (*started, wrong))
    assert first["done"] == first["total"] > 0
    weak, strong = (isoline.load(one["model"]).predict({"Si": 1})["Yield strength"][0] for one in (first, second))
    assert strong - weak == pytest.approx(100, abs=0.5)
    assert failed["error"].startswith("heats.csv has no column 'Hardness'")
    assert list(home.glob("service/fits/*/*")) == []
    assert all(stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in (home, *home.iterdir()))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(name=st.sampled_from(["../../x.csv", "/tmp/x.csv", "C:\\x.csv", "..", "名" * 200]) | st.text(min_size=1))
def test_any_file_name_stays_in_its_own_folder(client, tmp_path, home, name):
    table = upload(client, name=name).json()
    kept = [path for path in tmp_path.rglob("*") if path.is_file() and path.read_bytes() == SMALL]
    assert kept == [home / "service/tables" / table["id"] / table["name"]]
    assert client.delete(f"/tables/{table['id']}").status_code == 204


def test_a_file_is_not_named_as_a_device_of_windows(client):
    assert [upload(client, name=name).json()["name"] for name in ("aux.csv", "cone.csv")] == ["_aux.csv", "cone.csv"]


@pytest.mark.parametrize("content", [b"", b"\0\1\2" * 50, b"PK\x03\x04 damaged"], ids=len)
def test_what_is_no_table_is_refused_and_not_kept(client, home, content):
    response = upload(client, content)
    assert (response.status_code, str(home) in response.text) == (422, False)
    assert list(home.glob("service/tables/*")) == []


def test_a_fit_cannot_name_a_file_of_the_server(client, tmp_path):
    (tmp_path / "own.csv").write_bytes(SMALL)
    for name in (str(tmp_path / "own.csv"), "../../..", str(tmp_path)):
        assert client.post("/fits", json={"table": name, "outputs": ["Mn"]}).status_code == 404
    (tmp_path / "own.toml").write_text('outputs = ["Mn"]')
    assert "not valid TOML" in submit(client, upload(client), recipe="own.toml").json()["detail"]


def test_a_fit_with_nothing_to_predict_is_refused_at_once(client):
    assert submit(client, upload(client), outputs=[], recipe='inputs = ["Mn"]').status_code == 422


@pytest.mark.parametrize(("limit", "value"), [("TABLES", 1), ("TABLE_BYTES", 2 * len(SMALL) - 1)])
def test_stored_uploads_are_limited_and_expire(client, monkeypatch, home, limit, value):
    monkeypatch.setattr(limits, limit, value)
    first = upload(client).json()["id"]
    assert upload(client).status_code == 429
    os.utime(home / "service/tables" / first, (0, 0))
    assert (upload(client).status_code, client.get(f"/tables/{first}").status_code) == (201, 404)


@pytest.mark.parametrize("limit", ["UNFINISHED_FITS", "MODELS"])
def test_waiting_fits_are_limited_and_can_be_cancelled(client, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    table = upload(client)
    first = submit(client, table).json()["id"]
    assert submit(client, table).status_code == 429
    assert client.delete(f"/fits/{first}").status_code == 204
    assert (submit(client, table).status_code, client.get(f"/fits/{first}").status_code) == (202, 404)


def test_a_fit_that_keeps_losing_its_process_is_given_up(client):
    fit = submit(client, upload(client))
    assert [fits.claim(0).status.attempts for _ in range(3)] == [1, 2, 3]
    assert fits.claim(1) is None
    assert not ended(client, fit)
    assert fits.claim(0) is None
    assert "cut short 3 times" in ended(client, fit)["error"]


def test_a_fit_is_stopped_at_its_time_limit(client, monkeypatch, until):
    monkeypatch.setattr(limits, "FIT_SECONDS", 0)
    fit = submit(client, upload(client))
    with client:
        assert "took over" in until(lambda: ended(client, fit))["error"]


def test_stopping_the_service_does_not_count_against_a_fit(client, until):
    path = f"/fits/{submit(client, upload(client)).json()['id']}"
    with client:
        until(lambda: client.get(path).json()["attempts"] == 1)
    assert client.get(path).json()["attempts"] == 0
