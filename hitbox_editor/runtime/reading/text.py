"""Reading text and JSON as people really have them: any usual encoding, and a plain cause when it fails."""

import codecs
import json
import math
import os
import re
import stat
from typing import Any, NoReturn

from ..errors import HitboxError
from .limits import MAX_FILE_BYTES, MAX_JSON_VALUES, MAX_NESTING

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONFLICT = r"(?m)^(?:<{7}|>{7})(?:[ \r]|$)"
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_TOKEN = r"[\w.+\\-]{0,6}\s*+"
_TOO_DEEP = f"lists and objects are nested more than {MAX_NESTING} deep"


def decode(data: bytes) -> str:
    """Turn a text file's bytes into text: UTF-8 or UTF-16, with or without a byte-order mark.

    Raises HitboxError for an empty file, one that is not text, and one with merge-conflict markers.
    """
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if not encoding.startswith("utf-8"):
            raise HitboxError("not a text file, or UTF-16 or UTF-32 text that is cut off") from None
        if b"\0" in data or error.start < 4:
            raise HitboxError("not a text file") from None
        line = data.count(b"\n", 0, error.start) + 1
        cause = "is cut off" if error.reason == "unexpected end of data" else "is not UTF-8; save it as UTF-8"
        raise HitboxError(f"line {line}: the text {cause}") from None
    if "\0" in text:
        raise HitboxError("not a text file" if text.strip("\0") else "the file holds only zero bytes")
    _check_text(text)
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Every format we read starts with an ASCII character, which in UTF-16 has one zero byte.
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def _check_text(text: str) -> None:
    if not text or text.isspace():
        raise HitboxError("the file is empty")
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := re.search(_CONFLICT, text)):
        line = text.count("\n", 0, marker.start()) + 1
        raise HitboxError(f"line {line}: a merge-conflict marker; resolve the conflict first")


def parse_json(text: str) -> Any:
    """Parse JSON. Raises HitboxError, with the line and column, for bad syntax and non-finite numbers."""
    text = text.removeprefix("\ufeff")
    _check_text(text)
    if len(text) > MAX_JSON_VALUES and sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise HitboxError(f"more than {MAX_JSON_VALUES:,} values")

    def refuse(token: str) -> NoReturn:
        pattern = rf"{_STRING}|(?<![\w.+-])({re.escape(token[:400])})"
        at = next((match.start() for match in re.finditer(pattern, text) if match.group(1)), 0)
        raise HitboxError(f"{_place(text, at)}: {token[:20]} is not a finite number")

    def real(token: str) -> float:
        value = float(token)
        return value if math.isfinite(value) else refuse(token)

    def whole(token: str) -> int:
        return int(token) if len(token) < 309 else refuse(token)

    try:
        data = json.loads(text, parse_constant=refuse, parse_float=real, parse_int=whole)
    except json.JSONDecodeError as error:
        in_last_token = error.pos and error.msg != "Extra data" and re.fullmatch(_TOKEN, text[error.pos :])
        if in_last_token or error.msg.startswith("Unterminated string"):
            cause = "the JSON is cut off"
        else:
            cause = f"not valid JSON ({error.msg[0].lower()}{error.msg[1:].removesuffix(' at')})"
        raise HitboxError(f"{_place(text, error.pos)}: {cause}") from None
    except RecursionError:
        raise HitboxError(_TOO_DEEP) from None
    _check_nesting(data)
    if re.search(r"\\u[dD][89a-fA-F]", text):
        _check_surrogates(data)
    return data


def _place(text: str, at: int) -> str:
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
    """Half of a surrogate pair is legal JSON, but such a name can be neither printed nor saved."""
    try:
        json.dumps(data, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        half = ord(error.object[error.start])
        raise HitboxError(f"the escape \\u{half:04x} is only half of a character") from None


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """Read a whole file. Raises HitboxError, naming it, if it is missing, unreadable or too large."""
    name = os.fspath(path)
    too_large = f"{name}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB"
    try:
        status = os.stat(name)
        if stat.S_ISDIR(status.st_mode):
            raise HitboxError(f"{name}: a folder, not a file")
        if status.st_size > MAX_FILE_BYTES:
            raise HitboxError(too_large)
        with open(name, "rb") as file:
            # A pipe or a device has no size to go by.
            data = file.read() if stat.S_ISREG(status.st_mode) else file.read(MAX_FILE_BYTES + 1)
    except HitboxError:
        raise
    except FileNotFoundError:
        raise HitboxError(f"{name}: no such file") from None
    except OSError as error:
        raise HitboxError(f"{name}: cannot be read ({error.strerror or error})") from None
    except ValueError:
        raise HitboxError(f"{name!r}: not a possible file name") from None
    if len(data) > MAX_FILE_BYTES:
        raise HitboxError(too_large)
    return data


def read_text(path: str | os.PathLike[str]) -> str:
    """`read_bytes`, then `decode`. Errors name the file."""
    data = read_bytes(path)
    try:
        return decode(data)
    except HitboxError as error:
        raise HitboxError(f"{os.fspath(path)}: {error}") from None


def read_json(path: str | os.PathLike[str]) -> Any:
    """`read_text`, then `parse_json`. Errors name the file."""
    text = read_text(path)
    try:
        return parse_json(text)
    except HitboxError as error:
        raise HitboxError(f"{os.fspath(path)}: {error}") from None
