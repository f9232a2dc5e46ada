"""The types that describe an export format, its input and its result."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from hitbox_editor.model import Document, Frame, Point, Zone
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import brief

_MAX_LISTED = 4

Options = Mapping[str, Any]
"""Values by option name. They are plain JSON values, so they can be remembered in a file."""


@dataclass(frozen=True, slots=True)
class Option:
    """One setting of a format, from which both its command-line flag and its field in a dialog are made."""

    name: str
    label: str
    type: Literal["bool", "number", "scale", "choice", "text"]
    """A `number` is above zero, a `scale` is two such numbers, and a `choice` is one of `choices`."""
    default: Any
    help: str
    choices: tuple[str, ...] = ()
    inherit: Callable[[Document], Any] | None = None
    """Returns the document's own value of the setting, which takes the place of `default`."""


@dataclass(frozen=True, slots=True)
class Export:
    """The outcome of an export."""

    files: Mapping[Path, bytes]
    """The output first, then any pictures that it needs and any loader."""
    warnings: tuple[str, ...] = ()
    """One line for each thing that was dropped, renamed or approximated."""
    loaders: frozenset[Path] = field(default_factory=frozenset)
    """The entries of `files` that are source code for the game, which the user may edit."""
    written: tuple[Path, ...] = field(default=(), compare=False)
    """The entries of `files` that were missing or different, and so were written."""


@dataclass(frozen=True, slots=True)
class Job:
    """The input of a format's writer, which adds to `warnings` and `pictures`."""

    document: Document
    path: Path
    """Absolute."""
    options: Options
    """A validated value for every option."""
    warnings: list[str] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)
    """Further files, by their path from the output's folder."""
    loader_folder: Path | None = None
    """Absolute. Where the loader goes, if not beside the output."""

    def zones(self) -> Iterator[Zone]:
        return (zone for frame in self.document.frames for zone in frame.zones)

    def points(self) -> Iterator[Point]:
        return (point for frame in self.document.frames for point in frame.points)

    def warn(self, text: str, names: Iterable[str], quote: Callable[[str], str] = brief) -> None:
        """Add a warning that ends with the first few names, unless there are none."""
        if distinct := list(dict.fromkeys(map(quote, names))):
            more = f" and {len(distinct) - _MAX_LISTED} more" if len(distinct) > _MAX_LISTED else ""
            self.warnings.append(f"{text}: {', '.join(distinct[:_MAX_LISTED])}{more}")


@dataclass(frozen=True, slots=True)
class Exporter:
    """A row of the table of formats."""

    key: str
    label: str
    suffix: str
    """The output's usual suffix, from its first dot, such as `.box2d.json`."""
    write: Callable[[Job], bytes]
    options: tuple[Option, ...] = ()
    review: Callable[[Frame, Options], list[Problem]] | None = None
    """Checks a frame against the engine's limits. An error refuses the export."""
    loader: Callable[[Options], str] | None = None
    """The name of the file in `loaders/` that goes beside the output."""
    note: str = ""
    """What a user should know before relying on the format."""
    loader_source: Callable[[Options], bytes] | None = None
    """Returns the loader's text, where that depends on the options and so is no file in `loaders/`."""
    honours: frozenset[str] | None = None
    """Which of `friction`, `restitution`, `density`, `one_way` and `events` take effect in the target.

    A document that uses one of the others gets a warning. None, for a format of plain data, gives none.
    """
