"""The reach chart as rectangles and texts, which the lab paints with Qt and `render` with Pillow."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from hitbox_editor.lab.reach.ranges import Ranges, Reach, ReachStep
from hitbox_editor.model.names import printable
from hitbox_editor.model.palette import zone_colour

_TICK_MS = 1000 / 60
_COLUMNS = (9.5, 3.5, 9.0)
"""The widths of the names, the ticks and the ranges in figures, in lines of text."""


class Mark(NamedTuple):
    """A filled rectangle or, with `text`, a line of text in that rectangle."""

    box: tuple[float, float, float, float]
    """x, y, width and height, in pixels."""
    colour: str
    """`#rrggbb`, or a role for the painter to colour: text, faint, rule, band, pushed, hit, dead, warning."""
    text: str | None = None
    align: Literal["left", "centre", "right"] = "left"


class Row(NamedTuple):
    top: float
    bottom: float
    step: int | None
    """None for the whole move."""
    description: str


def figure(distance: float) -> str:
    return f"{distance:.1f}".removesuffix(".0")


def ranges_text(ranges: Ranges) -> str:
    """Returns ranges as "0–10, 82–97.5"."""
    return ", ".join("–".join(dict.fromkeys(map(figure, each))) for each in ranges)


def verdict(reach: Reach) -> str:
    """Returns a sentence on the whole move: where it connects, or why it never does."""
    matchup = reach.matchup
    if not any(step.active for step in reach.steps):
        kinds = " or ".join(matchup.kinds)
        return printable(f"No frame of {matchup.move.name} has a zone of the kind {kinds}.")
    if not any(zone.kind in matchup.opponent_kinds for zone in matchup.pose.zones):
        kinds = " or ".join(matchup.opponent_kinds)
        return printable(f"The opponent's pose, {matchup.pose.name}, has no zone of the kind {kinds}.")
    if not reach.ranges:
        return "It never connects: it passes over or under the opponent, or the art faces the other way."
    dead = f" Every frame misses at {ranges_text(reach.dead_zones)} px." if reach.dead_zones else ""
    return f"Connects at {ranges_text(reach.ranges)} px.{dead}"


class Chart:
    """Distance runs across. Each step has a row, and under it a lane for each zone that it hits."""

    def __init__(self, reach: Reach, width: float, line: float) -> None:
        """`line` is the height of a line of text, in pixels."""
        self._reach, self._width, self._line = reach, width, line
        self.left = (_COLUMNS[0] + _COLUMNS[1]) * line
        self.right = max(self.left + line, width - _COLUMNS[2] * line)
        self.limit = max(reach.farthest[1], reach.closest, 10) * 1.1
        """The distance at the right edge."""
        self.rows: list[Row] = []
        self.height = self.top = line + 6
        self._bands: list[Mark] = []
        self._marks: list[Mark] = []
        self._add_row(None, "Whole move", "", reach)
        for number, step in enumerate(reach.steps):
            self._add_step(number, step)
        self.marks = [*self._bands, *self._axis(), *self._marks]

    def x_of(self, distance: float) -> float:
        return self.left + min(distance, self.limit) / self.limit * (self.right - self.left)

    def distance_at(self, x: float) -> float:
        return min(max((x - self.left) / (self.right - self.left), 0), 1) * self.limit

    def row_at(self, y: float) -> Row | None:
        return next((row for row in self.rows if row.top <= y < row.bottom), None)

    def _axis(self) -> Iterator[Mark]:
        line = self._line
        least = self.limit * 3 * line / (self.right - self.left)
        power = 10 ** math.floor(math.log10(max(least, 1)))
        spacing = next(each * power for each in (1, 2, 5, 10) if each * power >= least)
        for distance in range(0, int(self.limit) + 1, spacing):
            x = round(self.x_of(distance))
            yield Mark((x, self.top - 3, 1, self.height - self.top + 3), "rule")
            yield Mark((x - 1.5 * line, 1, 3 * line, line), "faint", str(distance), "centre")
        yield Mark((6, 1, _COLUMNS[0] * line, line), "faint", "Frame")
        yield Mark((_COLUMNS[0] * line, 1, (_COLUMNS[1] - 0.8) * line, line), "faint", "Ticks", "right")
        yield Mark((self.right + line, 1, (_COLUMNS[2] - 1) * line, line), "faint", "Connects at (px)")

    def _add_step(self, number: int, step: ReachStep) -> None:
        first = round(step.start_ms / _TICK_MS) + 1
        last = max(first, round((step.start_ms + step.duration_ms) / _TICK_MS))
        ticks, pose = ranges_text(((first, last),)), self._reach.matchup.pose
        if not step.active:
            self._add_texts(number, self._line + 2, "faint", step.name, ticks, "")
            return
        self._add_row(number, step.name, ticks, step)
        for zone in pose.zones:
            if ranges := step.zones.get(zone.name):
                self._add_bars(ranges, zone_colour(pose, zone), self._line, 0.28)
                self._add_texts(number, self._line, "faint", f"    {zone.name}", "", ranges_text(ranges))
        self.height += 4

    def _add_row(self, number: int | None, name: str, ticks: str, reach: Reach | ReachStep) -> None:
        height, line = self._line + 8, self._line
        self._bands.append(Mark((0, self.height + 1, self._width, height - 2), "band"))
        self._add_bars(reach.ranges, "hit", height, 0.18)
        for ranges, role, ink, word in (
            (reach.dead_zones, "dead", "warning", "dead zone"),
            (((0, reach.closest),) if reach.closest else (), "pushed", "text", "pushed apart"),
        ):
            for box in self._add_bars(ranges, role, height, 0.18):
                if box[2] > 0.45 * line * len(word):
                    self._marks.append(Mark(box, ink, word, "centre"))
        self._add_texts(number, height, "text", name, ticks, ranges_text(reach.ranges) or "misses")

    def _add_bars(
        self, ranges: Ranges, colour: str, height: float, inset: float
    ) -> list[tuple[float, float, float, float]]:
        top, thickness = self.height + round(inset * height), height - 2 * round(inset * height)
        boxes = [
            (self.x_of(low), top, max(2, self.x_of(high) - self.x_of(low)), thickness) for low, high in ranges
        ]
        self._marks += [Mark(box, colour) for box in boxes]
        return boxes

    def _add_texts(
        self, number: int | None, height: float, ink: str, name: str, ticks: str, figures: str
    ) -> None:
        """Ends a row, with its texts on either side of the bars."""
        top, line = self.height, self._line
        self._marks += [
            Mark((6, top, _COLUMNS[0] * line - 6, height), ink, printable(name)),
            Mark((_COLUMNS[0] * line, top, (_COLUMNS[1] - 0.8) * line, height), "faint", ticks, "right"),
            Mark((self.right + line, top, (_COLUMNS[2] - 1) * line - 2, height), ink, figures),
        ]
        self.rows.append(
            Row(top, top + height, number, f"{printable(name).strip()}: {figures or 'does not strike'}")
        )
        self.height += height
