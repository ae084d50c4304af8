import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psutil
import pytest

import isoline
from isoline.data.aa6082 import extrusion_heats

TOKEN = "a-token-for-tests-only"


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_fifty_conversations_at_once_on_two_workers(serve, until):
    server = serve("--workers", "2", env={"ISOLINE_TOKEN": TOKEN})
    client, together = server.client, threading.Barrier(50, timeout=120)
    assert client.get("/models").status_code == 401
    client.headers["Authorization"] = f"Bearer {TOKEN}"

    def converse(number):
        name, element = [("weld-ni", "Ni"), ("weld-cr", "Cr")][number % 2]
        at = {"Mn": round(0.7 + 0.02 * number, 2), element: round(0.8 + 0.01 * number, 2)}
        path = f"/conversations/{client.post('/conversations', json={'model': name}).raise_for_status().json()['id']}"
        turns = []
        for question in (f"yield at {at['Mn']} Mn", f"and with {at[element]} {element}?", "and the tensile strength?"):
            together.wait()
            turns.append(client.post(f"{path}/ask", json={"question": question}).raise_for_status().json())
        assert client.get(path).json()["history"] == turns
        return name, at, turns

    def workers_in_use():
        return {one.pid for one in server.family() if any(link.raddr for link in one.net_connections("tcp"))}

    used = set()
    with ThreadPoolExecutor(50) as pool:
        talks = [pool.submit(converse, number) for number in range(50)]
        until(lambda: used.update(workers_in_use()) or all(talk.done() for talk in talks))
    for name, at, turns in (talk.result() for talk in talks):
        assert [turn["query"]["at"] for turn in turns] == [{"Mn": at["Mn"]}, at, at]
        assert f"is {isoline.load(name).predict(at)['tensile_strength'][0]:.0f} MPa" in turns[2]["text"]
    assert len(used) == 2
    assert server.log.read_text() == ""


def test_ctrl_c_does_not_wait_for_a_turn_that_never_ends(serve, mock_llm, until, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("from isoline.service import server; server._SECONDS_TO_FINISH = 0.1")
    release = threading.Event()
    mock_llm.llm(lambda handler: release.wait())
    server = serve("--llm", "mock", "--base-url", mock_llm.address, env={"PYTHONPATH": str(tmp_path)})
    talk = server.client.post("/conversations", json={"model": "weld-ni"}).json()["id"]
    with ThreadPoolExecutor(1) as pool:
        try:
            turn = pool.submit(server.client.post, f"/conversations/{talk}/ask", json={"question": "yield at 1 Mn"})
            until(lambda: mock_llm.requests)
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(30) == 0
        finally:
            release.set()
    assert "stopping" in turn.result().json()["detail"]
    assert "Traceback" not in server.log.read_text()


def test_all_that_was_acknowledged_survives_a_kill_during_a_fit_and_a_turn(serve, mock_llm, until):
    release = threading.Event()
    mock_llm.llm("More Mn raises the yield strength.", lambda handler: release.wait())
    server = serve("--workers", "2", "--llm", "mock", "--base-url", mock_llm.address)
    client = server.client
    talk = f"/conversations/{client.post('/conversations', json={'model': 'weld-ni'}).json()['id']}"
    answered = client.post(f"{talk}/ask", json={"question": "yield at 1.1 Mn"}).json()
    table = client.post("/tables?name=heats.csv", content=extrusion_heats(300).to_csv(index=False)).json()

    with ThreadPoolExecutor(1) as pool:
        try:
            cut_short = pool.submit(client.post, f"{talk}/ask", json={"question": "and at 1.7 Mn?"})
            until(lambda: len(mock_llm.requests) == 2)
            asked = {"table": table["id"], "outputs": ["Yield strength", "Elongation"]}
            fit = f"/fits/{client.post('/fits', json=asked).json()['id']}"
            until(lambda: client.get(fit).json()["total"])
            family = server.family()
            assert any("isoline.service.fitter" in process.cmdline() for process in family)
            server.process.kill()
            with pytest.raises(httpx2.TransportError):
                cut_short.result()
        finally:
            release.set()
    until(lambda: all(map(is_gone, family)))

    client = serve().client
    assert client.get(talk).json()["history"] == [answered]
    assert client.post(f"{talk}/ask", json={"question": "and with 2 Ni?"}).json()["query"]["at"] == {"Mn": 1.1, "Ni": 2}
    assert client.get(f"/tables/{table['id']}").json() == table
    until(lambda: client.get(fit).json()["state"] != "running")
    status = client.get(fit).json()
    assert (status["state"], status["attempts"]) == ("done", 2)
    assert [one["name"] for one in client.get("/models").json() if one["kind"] == "fitted"] == [status["model"]]
