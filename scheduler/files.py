"""Users' files as bytes and as text."""

from pathlib import Path

from scheduler import limits
from scheduler.errors import InputError, Place, did_you_mean

# Left to choose among every encoding it knows, the detector reads a Windows "Søren" as "Sřren".
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]


def read_bytes(path: Path, limit: limits.Limit = limits.FILE_BYTES) -> bytes:
    place = Place(path)
    try:
        limit.check(path.stat().st_size, place)
        with path.open("rb") as file:
            data = file.read(limit.most + 1)  # A pipe has no size to ask for.
    except FileNotFoundError:
        beside = [str(other) for other in path.parent.glob(f"*{path.suffix}")]
        advice = did_you_mean(str(path), beside) or " Check the path."
        raise InputError(f"No such file.{advice}", place) from None
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}. Check the path.", place) from None
    limit.check(len(data), place)
    return data


def decode(data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)
    # Its own first choice favours multi-byte readings: "Zoë" becomes "Zo毛" and "João" "Jo鉶".
    match = min(
        readings,
        key=lambda one: ("utf_8" not in one.could_be_from_charset, one.chaos, one.multi_byte_usage),
        default=None,
    )
    if match is None or "\0" in str(match):
        raise InputError("This is not text that Evenly can read. Save it as UTF-8.", Place(path))
    return str(match)


def read_text(path: Path, limit: limits.Limit = limits.FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path)
