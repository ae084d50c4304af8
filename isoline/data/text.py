"""Small jobs on text that every layer has."""


def printable(text: str, keep: str = "") -> str:
    """With spaces for what would break a line, drive a terminal or reorder what is shown, or that XML forbids."""
    return "".join(character if character.isprintable() or character in keep else " " for character in text)


def one_line(text: str) -> str:
    """With single spaces, and without what cannot be printed."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]
