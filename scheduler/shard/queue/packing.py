"""Plans and past runs are kept in a store as compressed JSON."""

import json
import zlib
from typing import Any

from scheduler.inputs import limits


def pack(document: object) -> bytes:
    return zlib.compress(json.dumps(document, separators=(",", ":")).encode(), level=3)


def unpack(data: bytes) -> Any:
    """Raises `ValueError` for anything else, and for a document that is too large."""
    try:
        return json.loads(zlib.decompressobj().decompress(data, limits.FILE_BYTES.most))
    except zlib.error as error:
        raise ValueError(error) from None
