from pathlib import Path

import pytest
from hypothesis import settings

from isoline.agent.questions import read_question

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The path of a file in the folder of measured tables and cases that lies beside the checkout."""

    def find(name):
        path = Path(__file__).parents[2] / "shared" / name
        if not path.exists():
            pytest.skip(f"../shared/{name} is not distributed with Isoline")
        return path

    return find


@pytest.fixture(scope="session")
def last_reading():
    """The reading of a conversation's last turn. Turns are parted by //."""

    def read(model, turns):
        reading = None
        for turn in turns.split(" // "):
            reading = read_question(model, turn, reading)
        return reading

    return read


@pytest.fixture(scope="session", autouse=True)
def _own_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ISOLINE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("ISOLINE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def _no_llm_from_the_environment(monkeypatch):
    for name in ("ISOLINE_LLM", "OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.delenv(name, raising=False)
