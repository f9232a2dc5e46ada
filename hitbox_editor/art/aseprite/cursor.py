"""Reading numbers and text from an Aseprite file, with errors that name the byte."""

import struct
from typing import NoReturn

from hitbox_editor.runtime.errors import HitboxError


class Cursor:
    """A cursor over a part of the file."""

    def __init__(self, data: memoryview, start: int = 0) -> None:
        self.data, self.start, self.at = data, start, 0

    def fail(self, cause: str) -> NoReturn:
        raise HitboxError(f"byte {self.start + self.at}: {cause}")

    def take(self, count: int) -> "Cursor":
        if not 0 <= count <= len(self.data) - self.at:
            self.fail("the file is cut off or damaged")
        self.at += count
        return Cursor(self.data[self.at - count : self.at], self.start + self.at - count)

    def read(self, layout: str) -> tuple[int, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)).data)

    def text(self) -> str:
        return bytes(self.take(self.read("H")[0]).data).decode(errors="replace")

    def rest(self) -> memoryview:
        return self.data[self.at :]
