import json
import shutil
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from isoline import Chat
from isoline.agent.conversations import SavedChat, Store, database
from isoline.errors import StoreError, UnknownNameError

VERSION_1 = Path(__file__).with_name("conversations_v1.sql")
ABOUT_A_PLANT = Path(__file__).with_name("conversations_plant.sql")
PLANT = Path(__file__).parents[2] / "estimators" / "version_2" / "plant.isoline"
CHAT = [sys.executable, "-c", "from isoline.cli.app import main; main()", "chat"]
POINT = "yield at 1.2 Mn and 2 Ni"


def execute(home, script):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "conversations.sqlite")) as connection:
        connection.executescript(script)


def test_a_plain_chat_and_an_unused_saved_one_write_nothing(home):
    Chat("weld-ni").ask(POINT)
    SavedChat("weld-ni")
    assert not home.exists()


def test_resuming_after_every_turn_is_the_same_as_never_stopping():
    questions = [
        *("How does Ni affect yield at 1.6 Mn?", "in ksi", "and Mo?", "compare that with the last plot"),
        *("which Mo settings meet our spec, then why?", "yield over 500 MPa", "tell me a joke", "and tensile there?"),
    ]
    unbroken, identity = Chat("weld"), SavedChat("weld").save()
    for question in questions:
        assert SavedChat.resume(identity).ask(question).text == unbroken.ask(question).text
    resumed = SavedChat.resume(identity)
    assert resumed.context == unbroken.context
    assert [(t.question, t.answer, t.steps) for t in resumed.turns] == [
        (t.question, t.answer, t.steps) for t in unbroken.turns
    ]


@pytest.mark.parametrize(
    "question", ["yield at \ud800 1.2", "\x00", "", "compare that with the last plot, then " * 9999], ids=range(4)
)
def test_any_text_can_be_saved_and_resumed(question):
    chat = SavedChat("weld-ni")
    assert chat.ask(question).status != "answered"
    (turn,) = SavedChat.resume(chat.id).turns
    assert turn.question.isprintable()
    assert len(turn.question) <= 1000


def test_a_stored_turn_gives_its_plot_again():
    chat = SavedChat("weld-ni")
    picture = chat.ask("how does Ni affect yield?").plot()
    resumed = SavedChat.resume(chat.id)
    assert resumed.plot(resumed.turns[0]) == picture


def test_a_fitted_model_is_kept_privately_until_its_last_conversation_goes(home, steel):
    store, first, second = Store(), SavedChat(steel), SavedChat(steel)
    said = first.ask("hardness at 0.3 C from Acme, for Project Nightingale").text
    second.ask("hardness at 0.3 C")
    assert said == SavedChat.resume(first.id).ask(first.turns[0].question).text
    (copy,) = home.glob("*/*.isoline")
    assert all(stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in (home, *home.rglob("*")))
    store.delete(first.id)
    assert copy.exists()
    assert b"Nightingale" not in store.path.read_bytes()
    store.delete(second.id)
    assert (copy.exists(), store.conversations()) == (False, [])


def test_a_deleted_conversation_does_not_come_back():
    chat = SavedChat("weld-ni")
    chat.ask(POINT)
    Store().delete(chat.id)
    with pytest.raises(UnknownNameError):
        chat.ask("why?")
    assert Store().conversations() == []


def test_only_the_owner_may_shorten_an_id():
    store = Store()
    earlier, later = SavedChat("weld-ni").save(), SavedChat("weld-c").save()
    assert len(bytes.fromhex(earlier)) == 16
    assert (store.complete_id(earlier[:8]), store.complete_id("last")) == (earlier, later)
    for guess in (earlier[:31], "last", "%", "' OR 1=1 --", ""):
        with pytest.raises(UnknownNameError):
            store.turns(guess)
    with pytest.raises(UnknownNameError, match="too short"):
        store.complete_id("")


def test_a_turn_follows_on_from_one_that_another_process_added():
    chat = SavedChat("weld-ni")
    chat.ask(POINT)
    SavedChat.resume(chat.id).ask("and at 1.6 Mn?")
    assert chat.ask("and tensile?").query.at == {"Mn": 1.6, "Ni": 2}


def test_threads_share_a_conversation_without_losing_a_turn():
    identity = SavedChat("weld-ni").save()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: SavedChat.resume(identity).ask(f"yield at 1.{n:02} Mn and 2 Ni"), range(12)))
    assert len({turn.question for turn in Store().turns(identity)}) == 12


def test_processes_share_a_new_store_and_what_they_showed_survives_a_kill():
    def converse(element):
        with subprocess.Popen([*CHAT, "weld", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdin.write(f"effect of {element} on yield\n".encode() + b"and tensile?\n" * 200)
            process.stdin.flush()
            shown = [json.loads(process.stdout.readline()) for _ in range(3)]
            process.kill()
        return f"effect of {element} on yield", shown

    with ThreadPoolExecutor(3) as pool:
        shown = dict(pool.map(converse, ["Ni", "Mo", "Cr"]))
    store = Store()
    assert {c.first_question: [t.answer for t in store.turns(c.id)[:3]] for c in store.conversations()} == shown


@pytest.mark.parametrize("later", [[], [["ALTER TABLE turns RENAME TO old", "ALTER TABLE old RENAME TO turns"]]])
def test_a_version_1_store_still_resumes(home, monkeypatch, later):
    monkeypatch.setattr(database, "MIGRATIONS", database.MIGRATIONS + later)
    execute(home, VERSION_1.read_text("utf-8"))
    (saved,) = Store().conversations()
    chat = SavedChat.resume(saved.id)
    assert (saved.model, saved.turns, chat.model.name) == ("weld", 2, "weld-mo")
    assert chat.turns[0].steps[0].query.at == {"Mn": 1.4, "Mo": 0.5}
    assert chat.ask("what about 520 MPa?").query.limits[0].low == 520


def test_stored_queries_about_records_and_costs_open_whole(home):
    execute(home, ABOUT_A_PLANT.read_text("utf-8"))
    (home / "conversation-models").mkdir()
    shutil.copy(PLANT, home / "conversation-models")
    chat = SavedChat.resume(Store().conversations()[0].id)
    failures, cheapest = (turn.steps[0].query for turn in chat.turns)
    among = failures.lookup.among
    assert (among.first_day, among.last_day) == (date(2026, 1, 1), date(2026, 1, 31))
    assert [(one.name, one.low, one.high, one.strict) for one in among.where] == [("Si", 0.9, float("inf"), True)]
    assert (cheapest.costs, cheapest.aims, cheapest.rules[0].high) == ({"Mg": 30}, {"cost": "min"}, 1.9)
    assert chat.context.steps[-1].query == cheapest
    whole = chat.run(failures).facts[0].whole
    assert (whole.failed, whole.heats) == (1, 22)
    assert chat.run(cheapest).status == "answered"


def test_a_newer_store_is_left_alone(home):
    execute(home, "PRAGMA user_version = 999")
    with pytest.raises(StoreError, match="newer release"):
        Store().conversations()


def test_damage_is_a_one_line_error(home):
    chat = SavedChat("weld-ni")
    chat.ask(POINT)
    execute(home, "UPDATE turns SET context = '{'")
    with pytest.raises(StoreError, match="damaged"):
        SavedChat.resume(chat.id)
    Store().path.write_text("not a database, " * 99)
    with pytest.raises(StoreError, match="not a database"):
        Store().conversations()
