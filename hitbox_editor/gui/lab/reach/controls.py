"""The choices that make a matchup: the move, the opponent, and how each stands."""

from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.importers.naming import plain_animation
from hitbox_editor.lab.reach.ranges import Matchup, target_kinds
from hitbox_editor.lab.reach.stance import FARTHEST, SIDES, Stance, stance_of, standing_frame
from hitbox_editor.model import Animation, Document
from hitbox_editor.model.names import printable


@dataclass
class _Choices:
    """What the user has chosen for one open file. None leaves it to a guess."""

    move: str | None = None
    opponent: Session | None = None
    pose: str | None = None
    """A frame of this file, for when it is the opponent."""


def _box(name: str) -> QComboBox:
    box = widgets.choice(name, {})
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(8)
    return box


def _offer(box: QComboBox, names: list[str], current: int) -> None:
    names = [printable(name) for name in names]
    if names != [box.itemText(index) for index in range(box.count())]:
        box.clear()
        box.addItems(names)
    box.setCurrentIndex(current)


def _strikes(document: Document, move: Animation) -> bool:
    return any(zone.kind == "hit" for index in move.frames for zone in document.frames[index].zones)


def _moves(document: Document) -> list[Animation]:
    return list(document.animations) or [plain_animation("All frames", range(len(document.frames)))]


class StanceFields:
    """Which way a character's art faces, and where its feet are. A correction becomes a file property."""

    def __init__(self, who: str, form: QFormLayout) -> None:
        self._session: Session | None = None
        self.faces = widgets.choice(f"Which way the {who}'s art faces", {side: side for side in SIDES})
        self.feet = [
            widgets.NumberBox(f"The {who}'s feet, {axis}", -FARTHEST, FARTHEST, decimals=1) for axis in "xy"
        ]
        self._form, self._feet_row = form, widgets.row(*self.feet)
        self._feet_row.setToolTip("The point that stands on the ground, in pixels from the origin, y up")
        form.addRow("Art faces", self.faces)
        form.addRow("Feet at", self._feet_row)
        self.faces.activated.connect(lambda: self._correct("faces", self.faces.currentData()))
        for box in self.feet:
            box.valueChanged.connect(lambda: self._correct("feet", [each.value() for each in self.feet]))

    def _correct(self, name: str, value: object) -> None:
        if self._session is not None:
            self._session.edit_document(
                "Set the stance", lambda old: replace(old, properties={**old.properties, name: value})
            )

    def set_visible(self, visible: bool) -> None:
        for field in (self.faces, self._feet_row):
            self._form.setRowVisible(field, visible)

    def show(self, session: Session) -> Stance:
        """Shows a character's stance, and returns it."""
        self._session, stance = session, stance_of(session.committed)
        self.faces.setCurrentIndex(SIDES.index(stance.faces))
        for box, value in zip(self.feet, stance.feet, strict=True):
            box.show_value(value)
        return stance


class MatchupControls(QWidget):
    """The attacker is the current file. Choices are kept for each open file."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._choices: WeakKeyDictionary[Session, _Choices] = WeakKeyDictionary()
        self._followed: object = None
        self.moves, self.opponent, self.pose = _box("Move"), _box("Opponent"), _box("The opponent's pose")
        self.distance = widgets.NumberBox("Distance", 0, 99999, suffix=" px", decimals=2)
        self.distance.setToolTip("From the attacker's feet to the opponent's")
        self.lift = widgets.NumberBox("The opponent's height above the ground", -9999, 9999, suffix=" px")
        form = widgets.form(self, 0)
        form.addRow(widgets.label("Attacker", "heading"))
        form.addRow("Move", self.moves)
        self.stance = StanceFields("attacker", form)
        form.addRow(widgets.label("Opponent", "heading"))
        form.addRow("File", self.opponent)
        form.addRow("Pose", self.pose)
        self.opponent_stance = StanceFields("opponent", form)
        form.addRow("Height", self.lift)
        form.addRow("Distance", self.distance)
        for box in (self.moves, self.opponent, self.pose):
            box.activated.connect(partial(self._choose, box))
        self.lift.valueChanged.connect(lambda: self.changed.emit())

    def _of(self, session: Session) -> _Choices:
        return self._choices.setdefault(session, _Choices())

    def _opponent(self) -> Session:
        chosen = self._of(self._workspace.session).opponent
        return (
            chosen if chosen is not None and chosen in self._workspace.sessions else self._workspace.session
        )

    def _choose(self, box: QComboBox, index: int) -> None:
        session = self._workspace.session
        if box is self.moves:
            self._of(session).move = _moves(session.committed)[index].name
        elif box is self.opponent:
            chosen = self._workspace.sessions[index]
            self._of(session).opponent = None if chosen is session else chosen
        else:
            self._of(self._opponent()).pose = self._opponent().committed.frames[index].name
        self.changed.emit()

    def follow_the_editor(self) -> None:
        """Takes up the move that the user has gone to in the editor, if it strikes."""
        session = self._workspace.session
        followed, self._followed = self._followed, (id(session), session.animation, session.index)
        document, choices = session.committed, self._of(session)
        moves = (move for move in _moves(document) if session.index in move.frames)
        around = [move.name for move in moves if _strikes(document, move)]
        wanted = next((name for name in (session.animation, choices.move, *around) if name in around), None)
        if followed != self._followed and wanted not in (None, choices.move):
            choices.move = wanted
            self.changed.emit()

    def refresh(self) -> Matchup:
        """Brings the fields up to date with the open files, and returns the matchup that they describe."""
        sessions, session, rival = self._workspace.sessions, self._workspace.session, self._opponent()
        document, choices, other = session.committed, self._of(session), rival.committed
        moves, names = _moves(document), [frame.name for frame in other.frames]
        move = max(moves, key=lambda each: (each.name == choices.move, _strikes(document, each)))
        wanted = self._of(rival).pose
        index = names.index(wanted) if wanted in names else standing_frame(other)
        _offer(self.moves, [each.name for each in moves], moves.index(move))
        _offer(self.opponent, [each.title for each in sessions], sessions.index(rival))
        _offer(self.pose, names, index)
        self.opponent_stance.set_visible(rival is not session)
        return Matchup(
            document,
            move,
            self.stance.show(session),
            other.frames[index],
            self.opponent_stance.show(rival),
            self.lift.value(),
            opponent_kinds=target_kinds(other.frames[index]),
        )
