"""Ways of writing that are put into the usual form before the text is cut into tokens."""

import re
from collections.abc import Callable

from isoline.agent.questions.figures import in_figures
from isoline.data.units import find_unit

_FRACTIONS = {"¼": 0.25, "½": 0.5, "¾": 0.75, "1/4": 0.25, "1/2": 0.5, "3/4": 0.75}


def _as_rate(match: re.Match[str]) -> str:
    over, under = ("°C" if match[1].startswith("deg") else match[1]), find_unit(match[2])
    unit = find_unit(over)
    rate = unit and under and find_unit(f"{unit.symbol}/{under.symbol}")
    return rate.symbol if rate else match[0]


def _as_degree(match: re.Match[str]) -> str:
    return match[2] + ("est" if match[1].casefold() == "most" else "er")


_SHORTHAND: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # dUTS/dMn
    (r"\bd(\(?[\w .]{2,30}\)? ?/ ?)d(?=[A-Z(])", r"∂\1∂"),
    # 2¼Cr, 1 1/4 Cr
    (
        r"(?<![0-9.,/])(?:([0-9]) ?)?([¼½¾]|(?<![0-9])(?:1/4|1/2|3/4)(?= ?[%A-Z]))",
        lambda m: f"{int(m[1] or 0) + _FRACTIONS[m[2]]}",
    ),
    # An hour, an hour and a half
    (r"(?i)\b(?:an?|one) (hour|day|week) and a half", r"1.5 \1"),
    (r"(?i)\b(for|after|to|at|by|[a-z]+ing) an? (hour|day|week|minute)\b", r"\1 1 \2"),
    (r"(?i)(^|\b(?:with|and|it|them|only|just|about) |, )an hour(?:['’]s)?\b", r"\g<1>1 hour"),
    (r"(?i)\b(hour|minute|second)s['’](?= )", r"\1s"),
    # Moly a quarter
    (r"(?i)\b(?<!and )a (quarter|half)(?=[,.?;]|$)", lambda m: "0.5" if m[1] == "half" else "0.25"),
    # Inches a minute, degrees per second
    (r"(?i)(?<![a-z°])([a-z°]+)(?: an? | per | every |/)(minute|min|second|sec|hour)\b", _as_rate),
    # Up a percent, by a millimetre
    (r"(?i)\b(by|up|down|add) an? ([a-z]{3,})\b", lambda m: f"{m[1]} 1 {m[2]}" if find_unit(m[2]) else m[0]),
    (
        r"(?i)\b(another|an extra) ([a-z]{4,}(?<!s))\b",
        lambda m: f"{m[1]} 1 {m[2]}" if find_unit(m[2]) and m[2] != "second" else m[0],
    ),
    # Most high, more cheap
    (r"(?i)\b(most|more) (high|low|cheap|strong|weak|hard|soft|tough)\b(?!-)", _as_degree),
    (r"(?i)\b(milliseconds?|msec)\b", "ms"),
    # O2
    (r"\b([ONHo])[2₂]\b(?![.,][0-9])", r"\1"),
]


def spelt_out(text: str) -> str:
    text = in_figures(text)
    for pattern, usual in _SHORTHAND:
        text = re.sub(pattern, usual, text)
    return text
