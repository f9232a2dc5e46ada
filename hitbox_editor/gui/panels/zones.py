"""The list of a frame's zones and points."""

from PySide6.QtCore import QModelIndex, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QDropEvent, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from hitbox_editor.edits import items
from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.canvas.hull import hatch_of
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.documents.settings import change_settings, rename
from hitbox_editor.gui.documents.workspace import Workspace
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.icons import icon
from hitbox_editor.model.names import printable
from hitbox_editor.model.palette import zone_colour

NAME, KIND, SHOWN, LOCKED = range(4)
_BUTTONS = ("new_zone", "duplicate", "mirrored_copy", "earlier", "later", "delete")
_MENU = (
    *(
        "rename",
        "duplicate",
        "mirrored_copy",
        "",
        "hide",
        "lock",
        "",
        "hold",
        "hold_everywhere",
        "release",
        "",
    ),
    *("union", "subtract", "intersect", "", "delete"),
)


def swatch(colour: str, hatch: Qt.BrushStyle = Qt.BrushStyle.SolidPattern) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for brush in (QBrush(QColor(colour)), QBrush(QColor(0, 0, 0, 210), hatch)):
            painter.setPen(QPen(QColor(colour), 2))
            painter.setBrush(brush)
            painter.drawRoundedRect(QRectF(3, 3, 26, 26), 5, 5)
            if hatch == Qt.BrushStyle.SolidPattern:
                break
    result = QIcon(pixmap)
    result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result


class ZoneList(QTreeWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._listed: object = None
        self._rows: list[Selection] = []
        self.setAccessibleName("Zones and points")
        self.setHeaderLabels(["Name", "Kind", "Shown", "Locked"])
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setIconSize(QSize(16, 16))
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setDragDropMode(self.DragDropMode.InternalMove)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        header = self.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(22)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column, width in ((KIND, 58), (SHOWN, 24), (LOCKED, 24)):
            header.resizeSection(column, width)
        self.itemSelectionChanged.connect(self._select)
        self.clicked.connect(self._toggle)
        self.doubleClicked.connect(
            lambda index: self.rename(index.row()) if index.column() < SHOWN else self._toggle(index)
        )
        self.itemDelegate().commitData.connect(self._typed)
        workspace.changed.connect(self.refresh)

    def refresh(self) -> None:
        session, colours = self._workspace.session, theme.current()
        frame = session.frame
        zones = [(z.name, z.kind, zone_colour(frame, z), z.hidden, z.locked) for z in frame.zones]
        points = [(point.name, point.kind) for point in frame.points]
        self.blockSignals(True)
        if (zones, points, colours) != self._listed:
            self._listed = (zones, points, colours)
            self._rows = [Selection(zones=(name,)) for name, *_ in zones]
            self._rows += [Selection(points=frozenset({name})) for name, _ in points]
            while self.topLevelItemCount() > len(self._rows):
                self.takeTopLevelItem(self.topLevelItemCount() - 1)
            for index, (name, kind, colour, hidden, locked) in enumerate(zones):
                row = self._fill(index, name, kind, swatch(colour, hatch_of(index)))
                row.setFlags(row.flags() | Qt.ItemFlag.ItemIsDragEnabled)
                for column, on, states in (
                    (SHOWN, hidden, ("shown", "hidden")),
                    (LOCKED, locked, ("unlocked", "locked")),
                ):
                    row.setIcon(column, icon(states[on], colours.warning if on else colours.faint))
                    row.setToolTip(column, states[on].capitalize())
                    row.setData(column, Qt.ItemDataRole.AccessibleTextRole, states[on])
            for index, (name, kind) in enumerate(points, len(zones)):
                self._fill(index, name, kind, icon("muzzle", colours.muzzle))
        for index, entry in enumerate(self._rows):
            self._row(index).setSelected(not entry - session.selection)
        self.blockSignals(False)

    def _row(self, index: int) -> QTreeWidgetItem:
        return self.topLevelItem(index) or QTreeWidgetItem(self)

    def _fill(self, index: int, name: str, kind: str, picture: QIcon) -> QTreeWidgetItem:
        row, flag = self._row(index), Qt.ItemFlag
        row.setFlags(flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsEditable)
        row.setText(NAME, printable(name))
        row.setToolTip(NAME, widgets.tooltip(name))
        row.setText(KIND, printable(kind))
        row.setForeground(KIND, QColor(theme.current().faint))
        for column, each in ((NAME, picture), (SHOWN, QIcon()), (LOCKED, QIcon())):
            row.setIcon(column, each)
        return row

    def rename(self, index: int) -> None:
        self.setCurrentItem(self._row(index), NAME)
        self.editItem(self._row(index), NAME)

    def _typed(self) -> None:
        index, self._listed = self.currentIndex().row(), None
        rename(self._workspace.session, self._rows[index], self._row(index).text(NAME).strip())

    def _select(self) -> None:
        chosen = Selection()
        for row in self.selectedItems():
            chosen |= self._rows[self.indexOfTopLevelItem(row)]
        self._workspace.session.select(chosen)

    def _toggle(self, index: QModelIndex) -> None:
        session, names = self._workspace.session, self._rows[index.row()].zones
        zone = session.frame.zone(names[0]) if names else None
        if zone is not None and index.column() >= SHOWN:
            field = "hidden" if index.column() == SHOWN else "locked"
            change = {field: not getattr(zone, field)}
            label = "Hide or show" if field == "hidden" else "Lock or unlock"
            change_settings(session, label, Selection(zones=names), **change)

    def dropEvent(self, event: QDropEvent) -> None:
        session, target = self._workspace.session, self.indexAt(event.position().toPoint())
        index = target.row() if target.isValid() else len(self._rows)
        index += self.dropIndicatorPosition() == self.DropIndicatorPosition.BelowItem
        if session.selection.zones:
            name = session.selection.zones[0]
            index -= [zone.name for zone in session.frame.zones].index(name) < index
            session.edit("Reorder zones", lambda frame: items.reorder_zone(frame, name, index))
        # The list follows the document; left to itself, Qt would move the row as well.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.ignore()
        self.setState(self.State.NoState)
        self.viewport().update()


class ZonesPanel(QWidget):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self._actions = ctx.actions
        self.list = ZoneList(ctx.workspace)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._show_menu)
        buttons = [widgets.action_button(ctx.actions[key]) for key in _BUTTONS]
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 2, 4, 2)
        layout.setSpacing(2)
        layout.addWidget(self.list)
        layout.addWidget(widgets.row(*buttons[:-1], None, buttons[-1], spacing=0))

    def _show_menu(self, at: QPoint) -> None:
        widgets.pop_up(self, [self._actions.get(key) for key in _MENU], self.list.viewport().mapToGlobal(at))
