"""Small jobs on text that every layer has."""

from collections.abc import Sequence

from isoline.data.variables import listing


def printable(text: str, keep: str = "") -> str:
    """With spaces for what would break a line, drive a terminal or reorder what is shown, or that XML forbids."""
    return "".join(character if character.isprintable() or character in keep else " " for character in text)


def one_line(text: str) -> str:
    """With single spaces, and without what cannot be printed."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str], most: int = 40, last: str = "and") -> str:
    """The first few, and how many more there are."""
    return listing([*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names, last)


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]
