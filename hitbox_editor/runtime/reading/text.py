"""Reading files and JSON within the limits, with errors that name the line and the cause."""

import json
import math
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from ..errors import HitboxError, prefix_errors
from .limits import MAX_FILE_BYTES, MAX_JSON_VALUES, MAX_NESTING

_CONFLICT = r"(?m)^(?:<{7}|>{7})(?:[ \r]|$)"
_OPEN_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+'
_UNFINISHED_VALUE = rf"[\w.+\\-]{{0,6}}\s*+|{_OPEN_STRING}\\?"
_TOO_DEEP = f"lists and objects are nested more than {MAX_NESTING} deep"


def decode(source: str | bytes) -> str:
    """Return a file's content as text, with bytes decoded as `json.loads` decodes them.

    Raises HitboxError for an empty file, one that is not text, and one with merge-conflict markers.
    """
    try:
        text = source if isinstance(source, str) else source.decode(json.detect_encoding(source))
    except UnicodeDecodeError as error:
        if error.encoding != "utf-8":
            raise HitboxError("not a text file, or UTF-16 or UTF-32 text that is cut off") from None
        if b"\0" in error.object or error.start < 4:
            raise HitboxError("not a text file") from None
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = "is cut off" if error.end == len(error.object) else "is not UTF-8; save it as UTF-8"
        raise HitboxError(f"line {line}: the text {cause}") from None
    if "\0" in text:
        raise HitboxError("not a text file" if text.strip("\0") else "the file holds only zero bytes")
    if not text or text.isspace():
        raise HitboxError("the file is empty")
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := re.search(_CONFLICT, text)):
        line = text.count("\n", 0, marker.start()) + 1
        raise HitboxError(f"line {line}: a merge-conflict marker; resolve the conflict first")
    return text


def parse_json(source: str | bytes) -> Any:
    """Parse JSON. Raises HitboxError, with the line and column, for bad syntax and non-finite numbers."""
    text = decode(source).removeprefix("\ufeff")
    if len(text) > MAX_JSON_VALUES and sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise HitboxError(f"more than {MAX_JSON_VALUES:,} values")

    def refuse(token: str) -> NoReturn:
        pattern = rf'{_OPEN_STRING}"|(?<![\w.+-])({re.escape(token[:400])})'
        at = next((match.start() for match in re.finditer(pattern, text) if match.group(1)), 0)
        raise HitboxError(f"{_line_and_column(text, at)}: {token[:20]} is not a finite number")

    def real(token: str) -> float:
        value = float(token)
        return value if math.isfinite(value) else refuse(token)

    def integer(token: str) -> int:
        return int(token) if len(token) < 309 else refuse(token)

    try:
        data = json.loads(text, parse_constant=refuse, parse_float=real, parse_int=integer)
    except json.JSONDecodeError as error:
        reason = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        cause = "the JSON is cut off" if _is_cut_off(text, error.pos) else f"not valid JSON ({reason})"
        raise HitboxError(f"{_line_and_column(text, error.pos)}: {cause}") from None
    except RecursionError:
        raise HitboxError(_TOO_DEEP) from None
    _check_nesting(data)
    if re.search(r"\\u[dD][89a-fA-F]", text):
        _check_surrogates(data)
    return data


def _is_cut_off(text: str, at: int) -> bool:
    """Return whether a syntax error lies at the end of the text, or in a value that runs to its end."""
    starts_value = (at > 0 or text[0] == '"') and not text[:at].rstrip().endswith(("}", "]"))
    return at == len(text) or (starts_value and re.fullmatch(_UNFINISHED_VALUE, text[at:]) is not None)


def _line_and_column(text: str, at: int) -> str:
    line = text.count("\n", 0, at) + 1
    column = at - text.rfind("\n", 0, at)
    return f"line {line}, column {column}"


def _check_nesting(data: Any) -> None:
    level = [data] if isinstance(data, list | dict) else []
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is list or type(child) is dict
        ]
        if not level:
            return
    raise HitboxError(_TOO_DEEP)


def _check_surrogates(data: Any) -> None:
    """Refuse half of a surrogate pair, which is legal JSON but can be neither printed nor saved."""
    try:
        json.dumps(data, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        half = ord(error.object[error.start])
        raise HitboxError(f"the escape \\u{half:04x} is only half of a character") from None


@contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[None]:
    """Raise the block's file-system errors, and its HitboxErrors, as HitboxErrors that name `path`."""
    name = os.fspath(path)
    try:
        with prefix_errors(name):
            yield
    except HitboxError:
        raise
    except FileNotFoundError:
        raise HitboxError(f"{name}: no such file") from None
    except OSError as error:
        is_lock = os.name == "nt" and isinstance(error, PermissionError)
        hint = "; another program may have it open" if is_lock else ""
        raise HitboxError(f"{name}: cannot be read ({error.strerror or error}){hint}") from None
    except ValueError:
        raise HitboxError(f"{name!r}: not a possible file name") from None


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """Read a whole file. Raises HitboxError, naming it, if it is missing, unreadable or too large."""
    with reading(path):
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise HitboxError("a folder, not a file")
        if status.st_size <= MAX_FILE_BYTES:
            with open(path, "rb") as file:
                # A pipe or a device does not report its size.
                data = file.read() if stat.S_ISREG(status.st_mode) else file.read(MAX_FILE_BYTES + 1)
            if len(data) <= MAX_FILE_BYTES:
                return data
        raise HitboxError(f"larger than the limit of {MAX_FILE_BYTES // 2**20} MB")


def read_json(path: str | os.PathLike[str]) -> Any:
    """Read and parse a JSON file. Raises HitboxError, which names the file."""
    data = read_bytes(path)
    with prefix_errors(os.fspath(path)):
        return parse_json(data)
