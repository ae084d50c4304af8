"""Opening a table of any kind. A file's first bytes tell its kind, since exports are often misnamed."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from isoline.data.tables import limits
from isoline.data.tables.delimited import read_delimited
from isoline.data.tables.headers import read_headings
from isoline.data.tables.layout import Grid
from isoline.data.tables.vocabulary import quoted
from isoline.data.tables.workbooks import read_workbook, visible_sheets
from isoline.errors import TableError

Source = str | os.PathLike[str] | pd.DataFrame
_XLSX, _XLS, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"


def read_grid(source: Source, sheet: str | None = None, wanted: Sequence[str] = ()) -> Grid:
    """`wanted` names columns that the caller will look for, which tells a workbook's sheets apart."""
    if isinstance(source, pd.DataFrame):
        return _from_frame("your table", source)
    if not isinstance(source, str | os.PathLike):
        raise TableError(f"A table is a file's path or a DataFrame, not a {type(source).__name__}.")
    path = Path(source)
    try:
        if not path.is_file():
            raise TableError(f"There is no file {path}. Give the path of a CSV, Excel or Parquet table.")
        limits.check_bytes(path.name, path.stat().st_size)
        signature = _signature(path)
        if signature in (_XLSX, _XLS):
            return read_workbook(path, sheet, wanted, zipped=signature == _XLSX)
        if sheet is not None:
            raise TableError(f"{path.name} is not a workbook, so it has no sheets. Leave out --sheet, or the recipe's.")
        return _read_parquet(path) if signature == _PARQUET else read_delimited(path)
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror or 'it is damaged'}. Check the file.") from error


def _signature(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def is_packed(path: Path) -> bool:
    """Whether the file's size says little about the table's."""
    return _signature(path) in (_XLSX, _XLS, _PARQUET)


def sheet_names(path: Path) -> list[str]:
    """Empty for a file that is not a workbook."""
    signature = _signature(path)
    return visible_sheets(path, zipped=signature == _XLSX) if signature in (_XLSX, _XLS) else []


def fingerprint_of(source: Source) -> str:
    """The SHA-256 of a file that `read_grid` has read, or of a DataFrame's cells."""
    if isinstance(source, pd.DataFrame):
        digest = hashlib.sha256(repr(source.columns.tolist()).encode())
        for _, cells in source.items():
            hashable = cells.astype(str) if cells.dtype == object else cells
            digest.update(pd.util.hash_pandas_object(hashable, index=False).to_numpy().tobytes())
        return digest.hexdigest()
    with Path(source).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _from_frame(name: str, frame: pd.DataFrame) -> Grid:
    limits.check_shape(name, *frame.shape)
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    headers = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
    return Grid(name, read_headings(headers, [""] * len(headers)), [cells for _, cells in frame.items()])


def _read_parquet(path: Path) -> Grid:
    try:
        with pq.ParquetFile(path) as file:
            _check_parquet(path.name, file)
            return _from_frame(path.name, file.read().to_pandas(self_destruct=True, split_blocks=True))
    except (pa.ArrowException, ValueError, LookupError, TypeError) as error:
        raise TableError(f"{path.name} is a damaged Parquet file. Export it again.") from error


def _check_parquet(name: str, file: pq.ParquetFile) -> None:
    about = file.metadata
    limits.check_shape(name, about.num_rows, about.num_columns)
    for column in file.schema_arrow:
        if pa.types.is_nested(column.type):
            raise TableError(f"In {name}, {quoted(column.name)} holds lists or records. Keep one value to a cell.")
    chunks = [
        (group, about.row_group(group).column(column))
        for group in range(about.num_row_groups)
        for column in range(about.num_columns)
    ]
    limits.check_bytes(name, sum(chunk.total_uncompressed_size for _, chunk in chunks))
    # Text that repeats is stored once, so its size shows only on reading. No value is longer than its chunk.
    text_bytes = 0
    for group, chunk in chunks:
        if "BYTE_ARRAY" in chunk.physical_type:
            rows = max(1, limits.MAX_FILE_BYTES // 4 // max(1, chunk.total_uncompressed_size))
            for batch in file.iter_batches(rows, [group], [chunk.path_in_schema], use_threads=False):
                text_bytes += _unpacked_size(batch.column(0))
                limits.check_bytes(name, text_bytes)


def _unpacked_size(values: pa.Array) -> int:
    return int((values.dictionary_decode() if pa.types.is_dictionary(values.type) else values).nbytes)
