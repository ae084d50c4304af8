import io
import json
import os
import shutil
import stat
import subprocess
import sys
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import isoline
from benchmarks.planted import planted_table
from isoline.data.ledger import calendar_day
from isoline.data.practice import Practice
from isoline.errors import ModelFileError, TableError, UnknownNameError, WriteError
from isoline.estimators import cache, saving
from isoline.estimators.cache import cache_folder, fit_cached

# Fitted to 24 synthetic heats. They must load, and predict the same, in every later release.
FIXTURES = Path(__file__).parent / "version_1"
SAVED = FIXTURES / "auto.isoline"
# The same holds for this, fitted to 48 synthetic heats with dates, a step in time and a recipe.
PLANT = Path(__file__).parent / "version_2" / "plant.isoline"
POINT = {"Si": 1.0, "Soak time": 30, "Temper": "T6"}


def rewritten(change=lambda description: None, compression=zipfile.ZIP_STORED, source=SAVED):
    content = io.BytesIO()
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(content, "w", compression) as new:
        description = json.loads(old.read("model.json"))
        change(description)
        for name in old.namelist():
            new.writestr(name, json.dumps(description) if name == "model.json" else old.read(name))
    return content.getvalue()


def load_bytes(folder, content):
    (folder / "model.isoline").write_bytes(content)
    return isoline.load(folder / "model.isoline")


def learner(description):
    return description["model"]["fits"]["Yield strength"]["learner"]


@pytest.mark.parametrize(("name", "expected"), json.loads((FIXTURES / "expected.json").read_text()).items())
def test_a_file_of_version_1_predicts_as_it_did(name, expected):
    predicted = isoline.load(FIXTURES / f"{name}.isoline").predict(POINT).iloc[0]
    assert list(predicted.iloc[:4]) == pytest.approx(expected, rel=1e-6)


def test_a_newer_file_says_to_upgrade(tmp_path):
    with pytest.raises(ModelFileError, match="newer release"):
        load_bytes(tmp_path, rewritten(lambda description: description.update(version=3, model=None)))


@pytest.mark.parametrize(
    "change",
    [
        lambda d: d.update(format="other"),
        lambda d: d["model"].pop("card"),
        lambda d: d["model"]["inputs"].pop(),
        lambda d: d["model"]["inputs"][0].update(low="0"),
        lambda d: d["model"]["inputs"][0].update(high=float("nan")),
        lambda d: d["model"]["card"].update(accuracy={}),
        lambda d: d["model"]["records"]["x"].update(shape=[10**9, 10**9]),
        lambda d: learner(d).update(kind="os.system"),
        lambda d: learner(d).update(weights=learner(d)["centres"]),
        lambda d: learner(d)["prior"].update(smooth=-1),
        lambda d: learner(d)["prior"].update(test=-1e9),
    ],
)
def test_a_file_whose_parts_disagree_is_damaged(tmp_path, change):
    with pytest.raises(ModelFileError, match="damaged"):
        load_bytes(tmp_path, rewritten(change))


@pytest.mark.parametrize("kind", ["empty", "text", "compressed", "cut short"])
def test_what_is_not_a_whole_saved_model_is_damaged(tmp_path, kind):
    contents = {"empty": b"", "text": b"Si,y\n1,2\n", "compressed": rewritten(compression=zipfile.ZIP_DEFLATED)}
    with pytest.raises(ModelFileError, match="damaged"):
        load_bytes(tmp_path, contents.get(kind, SAVED.read_bytes()[:-30]))


@settings(max_examples=150)
@given(place=st.integers(0, SAVED.stat().st_size - 1), bit=st.integers(0, 7))
def test_a_flipped_bit_never_changes_an_answer(tmp_path_factory, place, bit):
    content, original = bytearray(SAVED.read_bytes()), isoline.load(SAVED)
    content[place] ^= 1 << bit
    try:
        model = load_bytes(tmp_path_factory.getbasetemp(), content)
    except ModelFileError:
        return
    assert saving.to_bytes(model) == saving.to_bytes(original)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.isoline").open("wb") as file:
        file.truncate(saving.MAX_FILE_BYTES + 1)
    with pytest.raises(ModelFileError, match="1,000 MB"):
        isoline.load(tmp_path / "huge.isoline")


@pytest.mark.parametrize("name", ["weld-xx", "", "a" * 5000, "nul\0"])
def test_an_unknown_model_lists_the_built_in_ones(name):
    with pytest.raises(UnknownNameError, match="weld-ni"):
        isoline.load(name)


def test_a_bare_name_gains_the_suffix_both_ways(tmp_path):
    assert isoline.load(SAVED).save(tmp_path / "model") == tmp_path / "model.isoline"
    assert isoline.load(tmp_path / "model").card == isoline.load(SAVED).card


@pytest.mark.parametrize("target", ["heats.csv", "heats.csv/model"])
def test_saving_never_replaces_a_table(tmp_path, target):
    (tmp_path / "heats.csv").write_text("Si,y\n")
    with pytest.raises(WriteError):
        isoline.load(SAVED).save(tmp_path / target)
    assert (tmp_path / "heats.csv").read_text() == "Si,y\n"


def test_the_measured_welds_are_not_saved_as_if_they_were_the_equation(tmp_path):
    with pytest.raises(ModelFileError, match="neither"):
        isoline.load("weld-ni").measured.save(tmp_path / "model")


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setenv("ISOLINE_CACHE", str(tmp_path / "cache"))
    planted_table(0, rows=20).to_csv(tmp_path / "heats.csv", index=False)
    return tmp_path / "heats.csv"


def was_fitted(table, **settings):
    calls = []
    model = fit_cached(
        table, ["y"], **{"estimator": "cae-paper", **settings}, progress=lambda *call: calls.append(call)
    )
    assert model.name == table.name
    return bool(calls)


def test_a_table_is_fitted_again_only_when_something_changes(table, monkeypatch):
    assert [was_fitted(table), was_fitted(table)] == [True, False]
    assert all(was_fitted(table, **change) for change in ({"inputs": ["x1"]}, {"estimator": "cae"}, {"widths": 0.3}))
    assert was_fitted(Path(shutil.copy(table, table.with_name("copy.csv"))))
    before = table.stat()
    table.write_text(table.read_text().replace("5", "6"))
    os.utime(table, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert was_fitted(table)
    monkeypatch.setattr(cache, "_release", lambda: "a later one")
    assert was_fitted(table)


def test_a_table_that_changes_while_it_is_fitted_is_not_cached(table):
    fit_cached(table, "y", estimator="cae-paper", progress=lambda *_: table.write_text("changed"))
    assert not cache_folder().exists()


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX")
def test_the_cache_is_private(table):
    was_fitted(table)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (cache_folder(), *cache_folder().iterdir())] == [0o700, 0o600]


def test_a_damaged_entry_is_replaced(table):
    was_fitted(table)
    next(cache_folder().iterdir()).write_bytes(b"damaged")
    assert [was_fitted(table), was_fitted(table)] == [True, False]


def test_a_cache_that_cannot_be_written_only_costs_time(table, monkeypatch):
    monkeypatch.setenv("ISOLINE_CACHE", str(table))
    assert [was_fitted(table), was_fitted(table)] == [True, True]


def test_the_least_recently_used_entry_goes_and_nothing_else(table, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_MODELS", 2)
    mine = isoline.load(SAVED).save(cache_folder() / "mine")
    for width in (0.1, 0.2, 0.1, 0.3):
        was_fitted(table, widths=width)
        for entry in cache_folder().iterdir():
            os.utime(entry, (0, entry.stat().st_mtime - 10))
    assert [was_fitted(table, widths=width) for width in (0.1, 0.2)] == [False, True]
    assert mine.exists()


def test_a_missing_table_gets_the_readers_error(table):
    with pytest.raises(TableError):
        fit_cached(table.with_name("absent.csv"), "y")


def test_weld_saved_and_cached_models_need_only_numpy(table):
    was_fitted(table)
    script = f"""
import sys, pathlib, isoline
from isoline.estimators import cache
cache._release = lambda: {cache._release()!r}
saved = pathlib.Path({str(FIXTURES)!r}).glob("*.isoline")
cached = cache.fit_cached({str(table)!r}, ["y"], estimator="cae-paper")
for model in (isoline.load("weld-ni"), cached, *map(isoline.load, saved)):
    x, output = model.typical()[None], model.outputs[0].name
    model.interval(output, x), model.slope(output, x, 0), model.sparse(x)
    model.surface(output, model.inputs[0].name, model.inputs[1].name, size=3, ignore_others=True)
print(sorted({{"pandas", "scipy", "sklearn"}} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_a_file_of_version_1_has_numbered_records_and_no_practice():
    model = isoline.load(SAVED)
    assert model.ledger.rows.tolist() == list(range(1, 25))
    assert (model.card.practice, model.card.recipe, model.card.checks) == (Practice(), "", ())


def test_a_file_of_version_2_opens_whole():
    model = isoline.load(PLANT)
    predicted = model.predict({"Si": 1, "Mg": 0.8, "Temper": "T6", "Test temperature": 25}).iloc[0]
    assert list(predicted.iloc[:4]) == pytest.approx([310.412952, 13.9656804, 299.819724, 321.006179], rel=1e-6)
    ledger, practice = model.ledger, model.card.practice
    assert (len(ledger.rows), ledger.names[ledger.labels[ledger.excluded[0]]]) == (48, "0005")
    assert (ledger.slips[0].value, calendar_day(ledger.days[0])) == (3400, date(2026, 1, 1))
    assert (practice.given, practice.test_conditions) == (("Temper",), ("Test temperature",))
    assert (practice.specs["Yield strength"].low, practice.limits[0].high, practice.costs) == (300, 2, {"Si": 22})
    assert model.recorded("Mg/Si") == pytest.approx(model.recorded("Mg") / model.recorded("Si"))
    assert calendar_day(model.timeline("Yield strength").shifts[0].day) == date(2026, 1, 25)
    assert isoline.Recipe.from_text(model.card.recipe).exclude_heats == ("0005",)


@pytest.mark.parametrize(
    "change",
    [
        lambda ledger, _: ledger["names"].pop(),
        lambda ledger, _: ledger["unfitted"].pop("Si"),
        lambda ledger, _: ledger.update(excluded=[0]),
        lambda ledger, _: ledger.update(days=ledger["unfitted"].pop("Si"), unfitted={}),
        lambda ledger, _: ledger["slips"][0].update(entry=48),
        lambda _, practice: practice.update(given=["Cu"]),
        lambda _, practice: practice.update(costs={"Temper": 1}),
        lambda _, practice: practice.update(derived=[]),
        lambda _, practice: practice["derived"][0]["formula"].update(text="`Mg/Si` + 1"),
        lambda _, practice: practice["limits"][0]["of"].update(text="open('x')"),
        lambda _, practice: practice["specs"]["Yield strength"].update(high=0),
    ],
)
def test_a_ledger_or_practice_that_disagrees_is_damaged(tmp_path, change):
    def edit(description):
        change(description["model"]["records"]["ledger"], description["model"]["card"]["practice"])

    with pytest.raises(ModelFileError, match="damaged"):
        load_bytes(tmp_path, rewritten(edit, source=PLANT))


@pytest.mark.parametrize(
    "change",
    [
        lambda fit: fit["folds"].pop(),
        lambda fit: fit["timeline"]["shifts"][0].update(day=0),
        lambda fit: fit["timeline"]["shifts"][0].update(last_day=1e9),
        lambda fit: fit["timeline"]["shifts"][0].update(gradual=True, day=0, last_day=0),
        lambda fit: fit["timeline"]["tangle"]["rivals"]["shape"].reverse(),
    ],
)
def test_a_timeline_that_disagrees_is_damaged(tmp_path, change):
    with pytest.raises(ModelFileError, match="damaged"):
        load_bytes(tmp_path, rewritten(lambda d: change(d["model"]["fits"]["Yield strength"]), source=PLANT))


@pytest.mark.parametrize("group", [-1, 10**12])
def test_groups_that_are_not_numbered_in_order_are_damage(tmp_path, group):
    model = isoline.load(PLANT)
    model.records = replace(model.records, groups=model.records.groups + group)
    with pytest.raises(ModelFileError, match="damaged"):
        load_bytes(tmp_path, saving.to_bytes(model))


def test_many_heats_names_are_saved_apart_from_the_description(tmp_path):
    model = isoline.load(PLANT)
    names = tuple(f"Ü{number}" for number in range(5000))
    model.records = replace(model.records, ledger=replace(model.records.ledger, names=names))
    with zipfile.ZipFile(path := model.save(tmp_path / "model")) as archive:
        assert isinstance(json.loads(archive.read("model.json"))["model"]["records"]["ledger"]["names"], dict)
    assert isoline.load(path).ledger.names == names
