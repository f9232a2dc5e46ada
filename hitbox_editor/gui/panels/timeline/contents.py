"""What the timeline's rows hold for the frames in view, apart from how it is drawn."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from hitbox_editor.edits.namesakes import is_character
from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.widgets.durations import duration_text
from hitbox_editor.model import Animation, Document, Event
from hitbox_editor.model.ticks import phases

_SHORT = {"startup": "start", "active": "active", "recovery": "rec.", "gap": "gap"}


class Step(NamedTuple):
    animation: Animation
    number: int

    @property
    def ms(self) -> float:
        return self.animation.durations_ms[self.number]

    @property
    def events(self) -> list[Event]:
        return [event for event in self.animation.events if event.step == self.number]


@dataclass(frozen=True)
class Band:
    """A run of columns in the Move row: a phase of the chosen animation, or one of all the animations."""

    columns: range
    labels: tuple[str, ...]
    """From the longest to the shortest."""
    animation: Animation
    is_active: bool = False


class Contents:
    def __init__(self, session: Session) -> None:
        document, chosen = session.committed, session.chosen_animation
        frames = [document.frames[index] for index in session.sequence]
        self.rows = list(dict.fromkeys(("zone", zone.name) for frame in frames for zone in frame.zones))
        """`zone` or `point`, and the name."""
        self.rows += dict.fromkeys(("point", point.name) for frame in frames for point in frame.points)
        if chosen:  # in the order that they have among all frames
            names = dict.fromkeys(name for frame in document.frames for name in frame.item_names())
            order = {name: number for number, name in enumerate(names)}
            self.rows.sort(key=lambda row: (row[0] == "point", order[row[1]]))
        self.steps: dict[int, Step] = {}
        """By column. Among all frames, each stands for its first step in the latest animation that has it."""
        for animation in [chosen] if chosen else reversed(document.animations):
            for number, index in enumerate(animation.frames):
                self.steps.setdefault(number if chosen else index, Step(animation, number))
        self.bands = _phase_bands(document, chosen) if chosen else _animation_bands(document, self.steps)
        self.unusual = _unusual(session) if is_character(document) else set()
        """The frame and name of each zone whose kind or properties are not those of most frames in view."""

    def item(self, row: int) -> Selection:
        what, name = self.rows[row]
        return Selection(zones=(name,)) if what == "zone" else Selection(points=frozenset({name}))


def summary(document: Document, animation: Animation) -> str:
    """Returns a move's phases in ticks, such as `startup 6, active 3, recovery 12 ticks`, or its length."""
    parts = [
        f"{name} {duration_text(ms, in_ticks=True)}" for name, _, ms in phases(document.frames, animation)
    ]
    return f"{', '.join(parts) or duration_text(sum(animation.durations_ms), in_ticks=True)} ticks"


def _phase_bands(document: Document, animation: Animation) -> list[Band]:
    bands = []
    for name, steps, ms in phases(document.frames, animation):
        ticks = duration_text(ms, in_ticks=True)
        labels = (f"{name} {ticks}", f"{_SHORT[name]} {ticks}", ticks)
        bands.append(Band(steps, labels, animation, name == "active"))
    return bands or [Band(range(len(animation.frames)), (summary(document, animation),), animation)]


def _animation_bands(document: Document, steps: dict[int, Step]) -> list[Band]:
    bands, labels = [], {}
    for animation in document.animations:
        ticks = "/".join(duration_text(ms, in_ticks=True) for _, _, ms in phases(document.frames, animation))
        longer = (f"{animation.name}: {summary(document, animation)}", f"{animation.name} {ticks}")
        labels[animation.name] = (*(longer if ticks else ()), animation.name)
    for name, run in groupby(range(len(document.frames)), lambda i: i in steps and steps[i].animation.name):
        if isinstance(name, str):
            first, *rest = run
            bands.append(Band(range(first, first + len(rest) + 1), labels[name], steps[first].animation))
    return bands


def _unusual(session: Session) -> set[tuple[int, str]]:
    settings: dict[str, dict[int, str]] = {}
    for index in session.sequence:
        for zone in session.committed.frames[index].zones:
            settings.setdefault(zone.name, {})[index] = repr((zone.kind, sorted(zone.properties.items())))
    usual = {name: Counter(each.values()).most_common(1)[0][0] for name, each in settings.items()}
    return {(i, name) for name, each in settings.items() for i, value in each.items() if value != usual[name]}
