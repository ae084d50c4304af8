"""What the operator decides. No request can change any of it."""

import ipaddress
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from isoline.agent.llm import LLM
from isoline.errors import BadValueError

TOKEN_VARIABLE = "ISOLINE_TOKEN"
SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    token: str = field(default="", repr=False)
    llm: str | None = None
    base_url: str | None = field(default=None, repr=False)
    images: bool | None = None
    share_conversations: bool = False

    def __post_init__(self) -> None:
        make = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'
        if not (self.token or is_loopback(self.host)):
            raise BadValueError(f"Others could reach {self.host!r}, so it needs a token in {TOKEN_VARIABLE}. {make}")
        if self.token and (len(self.token) < SHORTEST_TOKEN or not all("!" <= sign <= "~" for sign in self.token)):
            raise BadValueError(f"{TOKEN_VARIABLE} needs {SHORTEST_TOKEN} ASCII characters, with no spaces. {make}")
        # A bad deadline is reported now, and not at every request.
        self.new_llm()

    def new_llm(self) -> LLM | None:
        """One for each request, since it counts the tokens that it has used."""
        return LLM(self.llm, self.base_url, images=self.images) if self.llm else None


def is_loopback(host: str) -> bool:
    """By its spelling alone: what a name resolves to can change."""
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


async def _of_request(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


Operator = Annotated[Settings, Depends(_of_request)]
