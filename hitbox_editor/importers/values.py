"""Typed access to parsed JSON and XML attributes, with errors that name the file and the field."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.runtime.reading.limits import MAX_COORDINATE


@dataclass(slots=True)
class Value:
    """A value of a data file; `raw` is None where it is absent. A getter without a default requires it."""

    raw: Any
    file: Path
    location: str = ""

    def fail(self, cause: str) -> NoReturn:
        raise HitboxError(f"{self.where()}: {cause}")

    def where(self) -> str:
        location = self.location.removeprefix(".").replace(": .", ": ").removesuffix(": ")
        return f"{self.file}: {location}" if location else str(self.file)

    def _expected(self, wanted: str) -> NoReturn:
        self.fail("missing" if self.raw is None else f"expected {wanted}, found {brief(self.raw)}")

    def __bool__(self) -> bool:
        return self.raw is not None

    def __getitem__(self, key: str) -> "Value":
        if self.raw is not None and not isinstance(self.raw, dict):
            self._expected("an object")
        return Value(self.raw.get(key) if self.raw else None, self.file, f"{self.location}.{key}")

    def items(self) -> Iterator["Value"]:
        """Yield a list's entries, or nothing if it is absent."""
        if self.raw is not None and not isinstance(self.raw, list):
            self._expected("a list")
        for index, item in enumerate(self.raw or ()):
            yield Value(item, self.file, f"{self.location}[{index}]")

    def entries(self) -> Iterator[tuple[str, "Value"]]:
        """Yield an object's keys and values in file order, or nothing if it is absent."""
        if self.raw is not None and not isinstance(self.raw, dict):
            self._expected("an object")
        for key, item in (self.raw or {}).items():
            yield key, Value(item, self.file, f"{self.location}[{brief(key)}]")

    def mapping(self) -> dict[str, Any]:
        """Return an object as it is, or an empty one if it is absent."""
        return {key: item.raw for key, item in self.entries()}

    def split(self, count: int) -> list["Value"]:
        """Return the parts of text that holds `count` numbers, such as `2, 4` or `{{0,0},{8,8}}`."""
        parts = self.text().split(",", count)
        if len(parts) != count:
            self._expected(f"{count} numbers")
        return [Value(part.strip("{} \t\r\n"), self.file, self.location) for part in parts]

    def number(self, default: float | None = None) -> float:
        """Return a finite number, which may be written as text."""
        if self.raw in (None, "") and default is not None:
            return default
        if type(self.raw) not in (int, float, str):
            self._expected("a number")
        try:
            number = float(self.raw)
        except ValueError:
            self._expected("a number")
        if not abs(number) <= MAX_COORDINATE / 4:  # A sum of a few must still fit in a hitbox file.
            self._expected(f"a finite number within {MAX_COORDINATE / 4:,.0f} of zero")
        return number

    def integer(self, default: int | None = None, *, minimum: int | None = None) -> int:
        """Return the number rounded to an integer, as some packers write fractions of pixels."""
        number = round(self.number(default))
        if minimum is not None and number < minimum:
            self._expected(f"a number of at least {minimum}")
        return number

    def text(self, default: str | None = None) -> str:
        if self.raw is None and default is not None:
            return default
        if type(self.raw) not in (str, int):
            self._expected("text")
        return str(self.raw)

    def flag(self) -> bool:
        """Return the value as a bool, or False if it is absent."""
        word = self.raw.lower() if isinstance(self.raw, str) else self.raw
        if word not in (None, "", True, False, "true", "false", "1", "0"):
            self._expected("true or false")
        return word in (True, "true", "1")
