import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import isoline
from isoline.agent.conversations import SavedChat, Store
from isoline.estimators import shelf
from isoline.service import lanes, limits
from isoline.service.app import create_app
from isoline.service.settings import Settings


def start(client, model="weld-ni", **options):
    return f"/conversations/{client.post('/conversations', json={'model': model, **options}).json()['id']}"


def ask(client, conversation, question):
    return client.post(f"{conversation}/ask", json={"question": question}).json()


def with_llm(mock_llm):
    return TestClient(create_app(Settings(llm="mock", base_url=mock_llm.address)), base_url="http://localhost/api")


def test_a_clicked_point_is_explained_with_evidence_and_followed_up(client, fitted):
    conversation, at = start(client, fitted), {"Si": 1.0, "Mg": 0.8, "Press": "south"}
    turn = client.post(f"{conversation}/explain", json={"x": "Si", "y": "Mg", "at": at}).json()
    model = isoline.load(fitted)
    value = f"{model.mean('Yield strength', model.row(at)[None])[0]:.0f} MPa"
    lead = next(sentence for sentence in turn["blocks"][0]["sentences"] if value in sentence["text"])
    assert (lead["verdict"], value in lead["evidence"][0]) == ("supported", True)
    assert {sentence["verdict"] for sentence in turn["blocks"][1]["sentences"]} == {None}
    followed = ask(client, conversation, "why?")
    assert (followed["query"]["kind"], followed["query"]["at"]) == ("why", at)
    assert client.get(conversation).json()["history"] == [turn, followed]
    assert client.get(f"http://localhost{turn['plot']}").content.startswith(b"\x89PNG")
    assert {client.get(f"{conversation}/turns/{number}/plot").status_code for number in (0, 3)} == {404}


def test_under_weld_each_point_goes_to_its_elements_model(client):
    conversation = start(client, "weld")
    for element, model in (("Ni", "weld-ni"), ("Cr", "weld-cr")):
        turn = client.post(f"{conversation}/explain", json={"at": {"Mn": 1.0, element: 1.0}}).json()
        assert turn["facts"][0]["model"].startswith(model)


def test_a_model_of_one_input_has_its_point_explained(client, heats):
    shelf.put(isoline.fit(heats, "Yield strength", ["Si"]), "one")
    turn = client.post(f"{start(client, 'one')}/explain", json={"at": {"Si": 1.0}}).json()
    value = isoline.load("one").predict({"Si": 1.0})["Yield strength"].item()
    assert f"is {value:.0f} MPa" in turn["blocks"][0]["sentences"][0]["text"]
    assert client.get(f"http://localhost{turn['plot']}").status_code == 200


def test_far_from_any_record_is_a_checked_claim(client):
    at = {"Ni": 4, "V": 0.2, "Si": 1, "cooling_rate": 10}
    caution = client.post(f"{start(client, 'cct')}/explain", json={"at": at}).json()["blocks"][0]["sentences"][0]
    assert ("far from any record" in caution["text"], caution["verdict"]) == (True, "supported")


def test_outside_the_range_there_is_no_number_unless_asked(client):
    declined = ask(client, start(client), "yield at 2.2 Mn")
    assert (declined["status"], "--" in str(declined)) == ("declined", False)
    assert client.post(f"{start(client)}/explain", json={"at": {"Mn": 2.2}}).status_code == 422
    assert ask(client, start(client, extrapolate=True), "yield at 2.2 Mn")["status"] == "answered"


def test_a_conversation_goes_on_from_either_side_and_outlives_its_model(client, fitted):
    chat = SavedChat(fitted)
    chat.ask("yield at 1.0 Si")
    client.delete(f"/models/{fitted}")
    assert ask(client, f"/conversations/{chat.id}", "and at 0.8 Mg?")["query"]["at"] == {"Si": 1.0, "Mg": 0.8}
    assert SavedChat.resume(chat.id).ask("why?").query.at == {"Si": 1.0, "Mg": 0.8}
    assert client.delete(f"/conversations/{chat.id}").status_code == 204
    assert client.get(f"/conversations/{chat.id}").status_code == 404


def test_conversations_of_the_first_release_are_served(client, home):
    home.mkdir()
    with closing(sqlite3.connect(Store().path)) as database:
        database.executescript((Path(__file__).parents[1] / "agent/chat/conversations_v1.sql").read_text("utf-8"))
    (saved,) = Store().conversations()
    history = client.get(f"/conversations/{saved.id}").json()["history"]
    assert [turn["text"] for turn in history] == [turn.answer["text"] for turn in Store().turns(saved.id)] != []


def test_only_the_whole_id_opens_a_conversation(client):
    mine, other = (start(client).rpartition("/")[2] for _ in range(2))
    assert {client.get(f"/conversations/{guess}").status_code for guess in (mine[:-1], "last", "%25")} == {404}
    assert client.get("/conversations").status_code == 403
    assert [one["id"] for one in client.get("/conversations", params={"id": [mine, other[:8]]}).json()] == [mine]
    shared = TestClient(create_app(Settings(share_conversations=True)), base_url="http://localhost/api")
    assert [one["id"] for one in shared.get("/conversations").json()] == [other, mine]


def test_turns_sent_at_once_each_build_on_the_last(client):
    conversation = start(client, "cct")
    ask(client, conversation, "hardness at 10 C/s")
    values = {"C": 0.3, "Mn": 1.0, "Cr": 0.5, "Mo": 0.2, "Ni": 0.4, "Si": 0.3}
    with ThreadPoolExecutor(len(values)) as pool:
        turns = list(pool.map(lambda name: ask(client, conversation, f"and with {values[name]} {name}?"), values))
    turns.sort(key=lambda turn: turn["number"])
    assert [len(turn["query"]["at"]) for turn in turns] == [2, 3, 4, 5, 6, 7]
    assert client.get(conversation).json()["history"][1:] == turns


def test_the_operators_llm_writes_and_each_turn_counts_only_its_own_tokens(mock_llm):
    both_in = threading.Barrier(2, timeout=60)
    mock_llm.llm(lambda handler: (both_in.wait(), handler.complete("More Mn raises the yield strength.")))
    client = with_llm(mock_llm)
    with ThreadPoolExecutor(2) as pool:
        turns = list(pool.map(lambda path: ask(client, path, "does Mn affect yield?"), [start(client), start(client)]))
    for turn in turns:
        (written,) = (sentence for sentence in turn["blocks"][0]["sentences"] if sentence["by"] == "llm")
        assert (written["verdict"], "rises" in written["evidence"][0]) == ("supported", True)
        assert "used 100 tokens" in turn["text"]


def test_stalled_llm_calls_hold_up_nothing_else(mock_llm, until, monkeypatch):
    """More of them than the 40 threads that other requests share."""
    release, stalled = threading.Event(), 42
    monkeypatch.setattr(lanes.TURNS, "width", stalled)
    mock_llm.socket.listen(stalled)
    mock_llm.llm(lambda handler: (release.wait(), handler.complete("Nothing to add.")))
    with with_llm(mock_llm) as client, ThreadPoolExecutor(stalled) as pool:
        try:
            first = start(client)
            client.post(f"{first}/ask", json={"question": "what is this model?"})
            turns = [pool.submit(ask, client, start(client), "yield at 1 Mn") for _ in range(stalled)]
            until(lambda: len(mock_llm.requests) == stalled)
            assert client.post("/models/weld-ni/surface", json={"size": 5}).status_code == 200
            assert client.get(f"{first}/turns/1/plot").status_code == 204
            assert client.post(f"{first}/ask", json={"question": "yield at 1 Mn"}).status_code == 429
        finally:
            release.set()
        assert {turn.result()["status"] for turn in turns} == {"answered"}


def test_plots_drawn_at_once_are_those_drawn_alone(client):
    conversation = start(client)
    paths = [f"http://localhost{ask(client, conversation, f'{one} at 1 Mn')['plot']}" for one in ("yield", "tensile")]
    with ThreadPoolExecutor(2) as pool:
        at_once = list(pool.map(lambda path: client.get(path).content, paths))
    assert at_once == [client.get(path).content for path in paths]


@pytest.mark.parametrize("question", ["", "a" * 1001, "and then?"], ids=len)
def test_limits_on_questions_and_turns(client, monkeypatch, question):
    conversation = start(client)
    ask(client, conversation, "yield at 1 Mn")
    if question == "and then?":
        monkeypatch.setattr(limits, "TURNS", 1)
    assert client.post(f"{conversation}/ask", json={"question": question}).status_code == 422
    assert client.get(conversation).json()["turns"] == 1


def test_a_bad_background_file_is_named_without_its_folder(client, home):
    home.mkdir()
    (home / "background.toml").write_text("not toml")
    detail = client.post("/conversations", json={"model": "weld"}).json()["detail"]
    assert ("background.toml" in detail, str(home) in detail) == (True, False)


def test_a_conversations_report_keeps_questions_as_text(client):
    conversation = start(client)
    ask(client, conversation, "<script>alert(1)</script>")
    response = client.get(f"{conversation}/report")
    assert ("&lt;script&gt;alert" in response.text, "<script" in response.text) == (True, False)
    assert "script-src" not in response.headers["content-security-policy"]


@pytest.mark.parametrize("rate", [1e-320, "1e308"])
def test_a_point_too_far_out_to_compute_with_is_refused(client, rate):
    response = client.post(f"{start(client, 'cct', extrapolate=True)}/explain", json={"at": {"cooling_rate": rate}})
    assert (response.status_code, "too far out" in response.text) == (422, True)


def test_a_point_far_off_the_map_does_not_collapse_its_plot(client):
    turn = client.post(f"{start(client)}/explain", json={"at": {"Mn": 1e6, "Ni": 1}, "extrapolate": True}).json()
    assert client.get(f"http://localhost{turn['plot']}").content.startswith(b"\x89PNG")
