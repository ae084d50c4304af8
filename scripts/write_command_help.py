"""Rewrite docs/commands.md from the commands' own help.

usage: python scripts/write_command_help.py
"""

import re
import textwrap
from collections import Counter
from pathlib import Path

from typer.testing import CliRunner

from isoline.cli.app import app

PAGE = Path(__file__).parents[1] / "docs/commands.md"
OPENING = """# Commands

Bad input, and a question that is declined or unclear, give one line and exit code 2. `check` exits 1 on a
contradiction. `python scripts/write_command_help.py` writes this page from `--help`.
"""
WIDTH = 110


def help_of(name):
    """The usage and arguments, and each option's flags and meaning."""
    text = CliRunner().invoke(app, [name, "--help"], prog_name="isoline", terminal_width=WIDTH).output
    usage, options = text.split("\nOptions:")
    entries = [re.split(r"\s{2,}", entry.strip(), maxsplit=1) for entry in re.split(r"\n  (?=-)", options)[1:]]
    return usage, [(flags, " ".join(meaning.split())) for flags, meaning in entries if flags != "--help"]


def listed(options):
    return [
        textwrap.fill(f"  {flags:<28}  {meaning}", WIDTH, subsequent_indent=" " * 32, break_on_hyphens=False)
        for flags, meaning in options
    ]


def section(title, lines):
    return "\n".join([f"## {title}\n\n```text", *lines, "```\n"])


def page():
    helps = {name: help_of(name) for name in (command.callback.__name__ for command in app.registered_commands)}
    uses = Counter(option for _, options in helps.values() for option in options)
    shared = [option for option, count in uses.items() if count > 1]
    sections = [OPENING]
    for name, (usage, options) in helps.items():
        own = listed(option for option in options if option not in shared)
        names = " ".join(option[0].split()[0] for option in options if option in shared)
        others = textwrap.wrap(
            names, WIDTH, initial_indent="Shared options: ", subsequent_indent="  ", break_on_hyphens=False
        )
        sections.append(section(name, [usage, *["Options:"] * bool(own), *own, *others]))
    return "\n".join([*sections, section("Shared options", listed(shared))])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
