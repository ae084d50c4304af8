import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
import psutil
import pytest
from fastapi.testclient import TestClient

import isoline
from isoline.data.aa6082 import extrusion_heats
from isoline.estimators import shelf
from isoline.service.app import create_app
from isoline.service.settings import Settings
from tests.agent.chat.conftest import Server

PATIENCE = 180


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ISOLINE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("ISOLINE_TOKEN", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def app():
    return create_app(Settings())


@pytest.fixture
def client(app):
    """In this process. Fits stay queued unless it is entered with `with`."""
    return TestClient(app, base_url="http://localhost/api")


@pytest.fixture(scope="session")
def heats():
    return extrusion_heats(60)


@pytest.fixture(scope="session")
def _fitted(heats):
    return isoline.fit(heats.assign(Press=["north", "south"] * 30), ["Yield strength"], ["Si", "Mg", "Mn", "Press"])


@pytest.fixture
def fitted(_fitted):
    """The name of a model of synthetic heats, in the store."""
    shelf.put(_fitted, "heats-1")
    return "heats-1"


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.03)
        return found

    return wait


@pytest.fixture
def mock_llm():
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@dataclass
class Running:
    process: subprocess.Popen
    url: str
    # Its paths start after /api.
    client: httpx2.Client
    log: Path

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@pytest.fixture
def serve(tmp_path):
    """`serve(*flags, env={})` runs the real command on loopback, on a port that the system chooses."""
    with ExitStack() as stack:

        def start(*flags, env=None):
            command = [sys.executable, "-c", "from isoline.cli.app import main; main()", "serve", "--port", "0", *flags]
            log = stack.enter_context((tmp_path / "serve.log").open("a"))
            environment = {**os.environ, **(env or {})}
            process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True, env=environment)
            stack.enter_context(process)
            stack.callback(_stop, process)
            line = process.stdout.readline()
            assert line, Path(log.name).read_text()
            url = line.split()[3]
            limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
            client = httpx2.Client(base_url=f"{url}/api", timeout=PATIENCE, trust_env=False, limits=limits)
            return Running(process, url, stack.enter_context(client), Path(log.name))

        yield start


def _stop(process):
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(20)
    process.kill()
