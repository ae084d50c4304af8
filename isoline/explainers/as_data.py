"""Results as plain data, for JSON."""

import dataclasses
import math
from collections.abc import Mapping
from datetime import date
from typing import Any

import numpy as np

# Field metadata: left out, being the model itself or there only to be drawn.
NOT_DATA = {"data": False}


def as_data(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        fields = (field for field in dataclasses.fields(value) if field.metadata.get("data", True))
        return {field.name: as_data(getattr(value, field.name)) for field in fields}
    if isinstance(value, np.ndarray) and value.dtype.kind in "bif":
        return np.where(np.isfinite(value), value.astype(object), np.array(None)).tolist()
    if isinstance(value, np.ndarray | np.generic):
        return as_data(value.tolist())
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
