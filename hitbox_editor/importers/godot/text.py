"""Godot's text resources (`.tres`, `.tscn`) as sections, whose values are parsed only when asked for.

A value is converted to JSON, with a call such as `Rect2(1, 2, 3, 4)` as `{"Rect2": [1, 2, 3, 4]}`.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hitbox_editor.importers.base import check_count
from hitbox_editor.importers.values import Value
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.limits import MAX_JSON_VALUES
from hitbox_editor.runtime.reading.text import parse_json

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_STRUCTURE = re.compile(rf'{_STRING}|;[^\n]*|[][(){{}}\n"]', re.DOTALL)
_TOKEN = re.compile(rf"[&^]?({_STRING})|;[^\n]*|\b([A-Za-z]\w*+)\s*+\(|\)", re.DOTALL)
_ATTRIBUTE = re.compile(rf"\b(\w++)\s*+=\s*+({_STRING}|[\w.-]++)|{_STRING}", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


@dataclass(slots=True)
class Section:
    """A heading such as `[sub_resource type="AtlasTexture" id="a"]`, and the properties below it."""

    tag: str
    attributes: dict[str, str]
    file: Path
    line: int
    properties: dict[str, tuple[int, str]] = field(default_factory=dict)
    """The line and the text of each."""

    def __getitem__(self, key: str) -> Value:
        line, text = self.properties.get(key, (self.line, "null"))
        value = Value(None, self.file, f"line {line}: {key}")
        try:
            value.raw = parse_json(_TOKEN.sub(_as_json, text))
        except HitboxError:
            value.fail("not a value that can be read")
        return value


def parse_sections(text: str, file: Path) -> list[Section]:
    """Return the sections in order. Raises `HitboxError`, with the file and line, for bad syntax."""
    sections: list[Section] = []
    for line, statement in _statements(re.sub(r"\r\n?", "\n", text), file):
        key, equals, value = statement.partition("=")
        if heading := re.match(r"\[\s*(\w+)", statement):
            pairs = _ATTRIBUTE.findall(statement)
            attributes = {name: _unquoted(stated) for name, stated in pairs if name}
            sections.append(Section(heading[1], attributes, file, line))
        elif equals and sections:
            sections[-1].properties[key.strip()] = (line, value)
        else:
            raise HitboxError(f"{file}: line {line}: expected a [section] or a property")
    return sections


def _statements(text: str, file: Path) -> Iterator[tuple[int, str]]:
    """Yield the line and text of each heading and property. One ends with a line, outside all brackets."""
    start = depth = 0
    line = 1
    for count, match in enumerate(_STRUCTURE.finditer(text + "\n")):
        check_count(count, file, "values", MAX_JSON_VALUES)
        token = match[0]
        if token == '"':
            break
        depth += (token in ("[", "(", "{")) - (token in ("]", ")", "}"))
        if token == "\n" and depth == 0:
            statement = text[start : match.start()].strip()
            if statement and not statement.startswith(";"):
                yield line, statement
            line += text.count("\n", start, match.end())
            start = match.end()
    if text[start:].strip():
        raise HitboxError(f"{file}: line {line}: a bracket or a quote is not closed; the file may be cut off")


def _unquoted(stated: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else _ESCAPED.get(escape[1], escape[1])

    if not stated.startswith('"'):
        return stated
    return _ESCAPE.sub(character, stated[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _as_json(token: re.Match[str]) -> str:
    if token[1]:
        return json.dumps(_unquoted(token[1]))
    return f'{{"{token[2]}": [' if token[2] else "]}" if token[0] == ")" else ""
