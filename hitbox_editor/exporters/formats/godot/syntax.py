"""Godot's text scene format, in the dialects of Godot 3 and Godot 4."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hitbox_editor.exporters.numbers import number

_GODOT3_NAMES = {
    "CharacterBody2D": "KinematicBody2D",
    "Marker2D": "Position2D",
    "PackedFloat32Array": "PoolRealArray",
    "PackedVector2Array": "PoolVector2Array",
    "Sprite2D": "Sprite",
    "Texture2D": "Texture",
}
_BARE_KEY = re.compile(r"([0-9]+:)?[A-Za-z0-9_/]+")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\ufffd"}


@dataclass(frozen=True, slots=True)
class Call:
    """A value such as `Vector2(1, 2)`, under its Godot 4 name."""

    name: str
    arguments: tuple[Any, ...]


def numbers(name: str, values: Iterable[float]) -> Call:
    return Call(name, tuple(number(value) for value in values))


def polygon(corners: Iterable[tuple[float, float]]) -> Call:
    return numbers("PackedVector2Array", (value for corner in corners for value in corner))


def class_name(version: int, name: str) -> str:
    """Return what that version calls a class of Godot 4."""
    return _GODOT3_NAMES.get(name, name) if version == 3 else name


@dataclass(slots=True)
class Scene:
    """A scene or resource being written. Resources are numbered as they are added."""

    version: int
    external: list[str] = field(default_factory=list)
    internal: list[str] = field(default_factory=list)
    nodes: list[str] = field(default_factory=list)
    circles: dict[float, Call] = field(default_factory=dict)

    def circle(self, radius: float) -> Call:
        """Return the circle shape of that radius, which is added once."""
        if radius not in self.circles:
            self.circles[radius] = self.add_resource("CircleShape2D", {"radius": float(radius)})
        return self.circles[radius]

    def add_external(self, kind: str, path: str) -> Call:
        key = self._key(len(self.external) + 1)
        tag = {"type": self._name(kind), "path": path, "id": key}
        self.external.append(self._section("ext_resource", tag, {}))
        return Call("ExtResource", (key,))

    def add_resource(self, kind: str, values: Mapping[str, Any]) -> Call:
        key = self._key(len(self.internal) + 1)
        self.internal.append(self._section("sub_resource", {"type": kind, "id": key}, values))
        return Call("SubResource", (key,))

    def add_node(
        self, name: str, kind: str, parent: str | None, values: Mapping[str, Any], group: str = ""
    ) -> None:
        tag = {"name": name, "type": self._name(kind), "parent": parent, "groups": [group] if group else None}
        self.nodes.append(self._section("node", tag, values))

    def text(self) -> str:
        resources = [*self.external, *self.internal]
        head = self._section("gd_scene", {"load_steps": len(resources) + 1, "format": self.version - 1}, {})
        return "\n".join([head, *resources, *self.nodes])

    def resource_text(self, kind: str, values: Mapping[str, Any]) -> str:
        """Return a `.tres` file whose main resource has these values."""
        head = self._section("gd_resource", {"type": kind, "format": self.version - 1}, {})
        return "\n".join([head, *self.external, *self.internal, self._section("resource", {}, values)])

    def _name(self, name: str) -> str:
        return class_name(self.version, name)

    def _key(self, count: int) -> int | str:
        return count if self.version == 3 else str(count)

    def _section(self, kind: str, tag: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        if self.version == 3 and (own := [key for key in values if key.startswith("metadata/")]):
            stored = {key.removeprefix("metadata/"): values[key] for key in own}
            values = {**{key: values[key] for key in values if key not in own}, "__meta__": stored}
        fields = "".join(f" {key}={self._value(value)}" for key, value in tag.items() if value is not None)
        lines = (
            f"{key if _BARE_KEY.fullmatch(key) else self._value(key)} = {self._value(value)}\n"
            for key, value in values.items()
        )
        return f"[{kind}{fields}]\n{''.join(lines)}"

    def _value(self, value: Any) -> str:
        if isinstance(value, Call):
            return f"{self._name(value.name)}({', '.join(map(self._value, value.arguments))})"
        if isinstance(value, str):
            escaped = re.sub(r'["\\\x00-\x1f]', lambda m: _ESCAPES.get(m[0], f"\\u{ord(m[0]):04x}"), value)
            return f'"{escaped}"'
        if value is None or isinstance(value, bool):
            return {None: "null", True: "true", False: "false"}[value]
        if isinstance(value, int | float):
            return repr(value if abs(value) < 2**63 else float(value))
        if isinstance(value, Mapping):
            pairs = (f"{self._value(key)}: {self._value(item)}" for key, item in value.items())
            return "{" + ", ".join(pairs) + "}"
        return "[" + ", ".join(map(self._value, value)) + "]"
