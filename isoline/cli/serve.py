"""isoline serve"""

import os
from typing import Annotated

import typer

from isoline.cli import answers, options


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs a token in ISOLINE_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="With 0, the system chooses one.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="The number of processes that answer requests.")] = 1,
    share_conversations: Annotated[
        bool, typer.Option("--share-conversations", help="Let every client list, and so read, all saved conversations.")
    ] = False,
    llm: options.LlmName = None,
    base_url: options.BaseUrl = None,
    images: answers.Images = None,
) -> None:
    """Serve the browser page and the HTTP API."""
    from isoline.service.server import run
    from isoline.service.settings import TOKEN_VARIABLE, Settings

    # Taken out of the environment, so that fits do not inherit it.
    token = os.environ.pop(TOKEN_VARIABLE, "")
    settings = Settings(host, token, llm, base_url, images, share_conversations)
    run(settings, port, workers, lambda address: typer.echo(f"Isoline is at {address} (Ctrl-C stops it)"))
