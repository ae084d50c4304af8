"""Messages are written for the command line. Here they become advice that a client of the service can follow."""

import os
import re

from isoline.data.home import home

_ADVICE = {
    r", or pass --extrapolate": "",
    r" with --sheet": "",
    r"Leave out --sheet, or the recipe's": "Name none, also in the recipe",
    r"with --group": "under group in a recipe",
    r"another --group": "another group",
    r"with --input\b": "under inputs in a recipe",
    r"use --date\b": "name another as the date in a recipe",
    r"with --date-order day-first": "with the order of dates set to day-first",
    r"; isoline ask --json gives [^.\n]*": "; a narrower question shows others",
    r"[Tt]he command isoline ask --json gives": "Ask by name for",
    r"Look it up with isoline ask": "Ask it as a question",
    r"See them with isoline chat --list": "Start a new one",
}


def for_clients(text: str) -> str:
    """Also without the server's folders."""
    for written, advice in _ADVICE.items():
        text = re.sub(written, advice, text)
    return re.sub(rf"{re.escape(f'{home()}{os.sep}')}(?:[\w-]+[/\\])*", "", text)
