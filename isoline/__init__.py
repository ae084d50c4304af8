"""Isoline explains materials models in plain words, and checks every statement against the model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from isoline.errors import IsolineError

if TYPE_CHECKING:
    from isoline.agent.chat import Chat
    from isoline.agent.checking import check
    from isoline.agent.llm import LLM
    from isoline.data.recipe import Recipe
    from isoline.estimators.catalogue import load
    from isoline.estimators.fitting import fit

__all__ = ["LLM", "Chat", "IsolineError", "Recipe", "check", "fit", "load"]

# Imported on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "Chat": "isoline.agent.chat",
    "LLM": "isoline.agent.llm",
    "Recipe": "isoline.data.recipe",
    "check": "isoline.agent.checking",
    "fit": "isoline.estimators.fitting",
    "load": "isoline.estimators.catalogue",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'isoline' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
