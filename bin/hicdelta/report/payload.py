"""Data as the page carries it: JSON, gzipped, in base64, which cannot end a script element."""

import base64
from collections.abc import Iterable
from typing import Any

import pandas as pd
from pydantic_core import to_json
from zlib_ng import gzip_ng


def pack(data: object) -> str:
    text = to_json(data, inf_nan_mode="null", fallback=_plain)
    return base64.b64encode(gzip_ng.compress(text, compresslevel=6, mtime=0)).decode()


def within_room(parts: Iterable[tuple[str, str]], room: int) -> dict[str, str]:
    """The first of the named, packed parts that fit in `room` bytes."""
    kept = {}
    for name, packed in parts:
        if (room := room - len(packed)) < 0:
            break
        kept[name] = packed
    return kept


def _plain(value: Any) -> object:
    if isinstance(value, pd.DataFrame):
        return dict(value.items())
    return None if value is pd.NA else value.tolist()
