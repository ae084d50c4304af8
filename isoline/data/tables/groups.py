"""Which rows belong together, and so must fall on the same side of every test of the model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from isoline.data.tables.columns import Codes, Column
from isoline.data.text import some

Hashes = NDArray[np.uint64]
# Fewer groups than this cannot fill the folds.
MIN_GROUPS = 5
# Holding out one of a designed experiment's few blends would test extrapolation, not the model.
_MIN_DESIGNED_GROUPS = 10
_SEARCH_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Tie:
    """A reason for rows to go together: those with equal codes do."""

    reason: str
    codes: Codes
    fewest: int = MIN_GROUPS


def same_values(columns: Sequence[Column]) -> Codes:
    return pd.factorize(np.asarray(sum(map(_hashes, columns))))[0]


def same_label(columns: Sequence[Column]) -> Codes:
    """A row with no label stands alone, unless each label is written once, above the rest of its rows."""
    codes = pd.factorize(np.asarray(sum(_salted(column.name, column.codes) for column in columns)))[0]
    filled = np.any([column.filled for column in columns], axis=0)
    if is_written_once(codes, filled):
        return np.asarray(np.cumsum(filled) - 1)
    codes[~filled] = len(codes) + np.arange(np.sum(~filled))
    return pd.factorize(codes)[0]


def is_written_once(codes: Codes, filled: NDArray[np.bool_]) -> bool:
    return bool(filled[0] and filled.mean() <= 0.6 and len(pd.unique(codes[filled])) == filled.sum())


def count(codes: Codes) -> int:
    return int(codes.max()) + 1


def same_material(composition: Sequence[Column], settings: Sequence[Column]) -> Tie | None:
    """Rows of one composition or, where none is named, of one set of columns that keep their values together."""
    if composition:
        codes = same_values(composition)
        if _repeats_beyond_chance([_hashes(column)[:_SEARCH_ROWS].copy() for column in composition]):
            return Tie("the same composition", codes)
        # One rounded analysis repeats by chance; a series of alloys repeats evenly.
        sizes = np.bincount(codes)
        if len(composition) > 1 or sizes.max() < 2 * sizes.min():
            return Tie("the same composition", codes, _MIN_DESIGNED_GROUPS)
    if held := _held_together(settings):
        return Tie(f"the same {some([column.name for column in held], 8)}", same_values(held))
    return None


def join(rows: int, ties: Sequence[Tie]) -> tuple[Codes, list[Tie], list[Tie]]:
    """The groups, the ties that made them, and the ties passed over because too few groups would be left."""
    groups, used, passed = np.arange(rows), [], []
    for tie in ties:
        merged = _merge(groups, tie.codes)
        if count(merged) == count(groups):
            continue
        # Ties that cross, such as heats and test temperatures, chain most rows into one group.
        is_chained = np.bincount(merged).max() > max(
            rows / 2, 1.5 * np.bincount(tie.codes).max(), np.bincount(groups).max()
        )
        if tie.fewest and (count(merged) < min(tie.fewest, count(groups)) or is_chained):
            passed.append(tie)
        else:
            groups = merged
            used.append(tie)
    return groups, used, passed


def _merge(first: Codes, second: Codes) -> Codes:
    if count(second) == len(second):
        return first
    size = count(first) + count(second)
    links = coo_array((np.ones(len(first), bool), (first, second + count(first))), shape=(size, size))
    return pd.factorize(connected_components(links, directed=False)[1][first])[0]


def _hashes(column: Column) -> Hashes:
    # Adding zero makes -0.0 and 0.0 alike.
    values = np.nan_to_num(column.numbers + 0.0, nan=np.inf) if column.kind == "number" else column.codes
    return _salted(column.name, values)


def _salted(name: str, values: np.ndarray) -> Hashes:
    """Each column hashes in its own way, so that a row's hashes can be summed and any one taken out again."""
    return pd.util.hash_array(pd.util.hash_array(values) ^ pd.util.hash_array(np.array([name], dtype=object)))


def _distinct(hashes: Sequence[Hashes]) -> int:
    return len(pd.unique(np.asarray(sum(hashes))))


def _repeats_beyond_chance(hashes: Sequence[Hashes]) -> bool:
    """Whether far fewer combinations occur than if the columns varied independently, as in a factorial design."""
    random = np.random.default_rng(0)
    return _distinct(hashes) < 0.75 * _distinct([random.permutation(column) for column in hashes])


def _held_together(settings: Sequence[Column]) -> list[Column]:
    """Sets aside, one by one, the columns that vary while all the rest stay the same."""
    hashes = {column: _hashes(column)[:_SEARCH_ROWS].copy() for column in settings}
    while len(hashes) > 2:
        whole = np.asarray(sum(hashes.values()))
        without = {column: _distinct([whole - own]) for column, own in hashes.items()}
        varied = min(without, key=without.__getitem__)
        if without[varied] > 0.75 * _distinct([whole]):
            break
        del hashes[varied]
    return list(hashes) if 1 < len(hashes) < len(settings) and _repeats_beyond_chance(list(hashes.values())) else []
