import sys
import time

import pytest

from isoline.cli import options


@pytest.mark.parametrize(
    ("is_terminal", "seconds", "is_told"), [(True, 0.5, True), (False, 0.2, False), (True, 0, False)]
)
def test_only_a_person_who_is_kept_waiting_is_told_why(monkeypatch, capsys, is_terminal, seconds, is_told):
    monkeypatch.setattr(options, "PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(options, "load", lambda _: time.sleep(seconds))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    options.open_model("aa6082-demo")
    time.sleep(0.15)
    assert ("Preparing the model" in capsys.readouterr().err) == is_told
