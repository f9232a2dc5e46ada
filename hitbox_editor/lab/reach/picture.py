"""The reach chart as a picture for a review, under the two characters at the move's greatest distance."""

from PIL import Image, ImageDraw, ImageOps

from hitbox_editor.art.framing import Bounds, bounds_of, union
from hitbox_editor.lab.reach.chart import Chart, figure, verdict
from hitbox_editor.lab.reach.ranges import Reach
from hitbox_editor.lab.reach.stance import Placement
from hitbox_editor.model import Frame
from hitbox_editor.pictures.contact_sheet import MAX_PICTURE_PIXELS
from hitbox_editor.pictures.panel import View, draw_cutout, zoom_for
from hitbox_editor.pictures.style import (
    BACKGROUND,
    CHECKS,
    FAINT_INK,
    INK,
    PAD,
    PANEL,
    elided,
    font,
    text_width,
)
from hitbox_editor.runtime.errors import HitboxError

_WIDTH, _SCENE_HEIGHT = 960, 260
_TITLE_SIZE, _TEXT_SIZE, _LINE = 17, 12, 17
_ROLES = {
    "text": INK,
    "faint": FAINT_INK,
    "rule": CHECKS[0],
    "band": PANEL,
    "pushed": "#1c1f2690",
    "hit": "#3ba86c",
    "dead": "#ff6b6b48",
    "warning": "#ff9c9c",
}


def placed_bounds(frames: list[Frame], placement: Placement) -> Bounds:
    """Returns the AABB of frames' art and zones in the world."""
    box = bounds_of(frames)
    box = box._replace(left=-box.right, right=-box.left) if placement.flip_x else box
    return box.shifted(placement.x, placement.y)


def reach_picture(reach: Reach, zoom: float | None = None) -> Image.Image:
    """Returns an RGB picture. Raises `HitboxError` if an image cannot be read or it would be too large."""
    scene = _scene(reach, zoom)
    chart, matchup = Chart(reach, scene.width, _LINE), reach.matchup
    top = PAD + _TITLE_SIZE + _LINE + 18
    picture = _blank("RGB", scene.width + 2 * PAD, top + scene.height + 10 + chart.height + PAD, BACKGROUND)
    picture.paste(scene, (PAD, top))
    draw = ImageDraw.Draw(picture, "RGBA")
    title = f"Reach of {matchup.move.name} against {matchup.pose.name}"
    draw.text((PAD, PAD - 2), elided(title, _TITLE_SIZE, scene.width), INK, font(_TITLE_SIZE))
    draw.text((PAD, PAD + _TITLE_SIZE + 8), elided(verdict(reach), 13, scene.width), FAINT_INK, font(13))
    for (x, y, width, height), colour, text, align in chart.marks:
        x, y, ink = x + PAD, y + top + scene.height + 10, _ROLES.get(colour, colour)
        if text is None:
            draw.rectangle((round(x), round(y), round(x + width) - 1, round(y + height) - 1), ink)
        elif text := elided(text, _TEXT_SIZE, int(width)):
            spare = (width - text_width(text, _TEXT_SIZE)) * {"left": 0, "centre": 0.5, "right": 1}[align]
            draw.text((x + spare, y + height / 2), text, ink, font(_TEXT_SIZE), "lm")
    return picture


def _blank(mode: str, width: float, height: float, colour: str) -> Image.Image:
    if width * height > MAX_PICTURE_PIXELS // 16:
        raise HitboxError(
            f"a picture of {width:.0f}x{height:.0f} is too large; choose a smaller zoom or move"
        )
    return Image.new(mode, (round(width), round(height)), colour)


def _scene(reach: Reach, zoom: float | None) -> Image.Image:
    number, distance = reach.farthest
    frames = (reach.matchup.attacker.frames[reach.steps[number].frame], reach.matchup.pose)
    distance = distance if reach.ranges else max(bounds_of([frame]).width for frame in frames)
    bodies = list(zip(frames, reach.placements(distance), strict=True))
    boxes = [placed_bounds([frame], placement) for frame, placement in bodies]
    world = union([*boxes, Bounds(0, 0, distance, 0)])
    zoom = zoom or zoom_for(max(world.height / _SCENE_HEIGHT, world.width / _WIDTH * 1.3), 1)
    scene = _blank(
        "RGBA", max(_WIDTH, world.width * zoom + 2 * PAD), world.height * zoom + 3 * PAD + 8, PANEL
    )
    left, ground = (scene.width - (world.left + world.right) * zoom) / 2, PAD + world.top * zoom
    draw = ImageDraw.Draw(scene)
    draw.line((0, ground, scene.width, ground), CHECKS[1])
    for (frame, placement), box in reversed(list(zip(bodies, boxes, strict=True))):
        view = View(bounds_of([frame]), zoom, PAD)
        cutout = draw_cutout(frame, view)
        corner = (round(left + box.left * zoom) - PAD, round(ground - box.top * zoom) - PAD)
        scene.alpha_composite(ImageOps.mirror(cutout) if placement.flip_x else cutout, corner)
    y, right = scene.height - PAD - 6, left + distance * zoom
    draw.line((left, y - 5, left, y, right, y, right, y - 5), FAINT_INK)
    caption = elided(f"{frames[0].name} at {figure(distance)} px", _TEXT_SIZE, _WIDTH // 2)
    draw.text(((left + right) / 2, y + 11), caption, INK, font(_TEXT_SIZE), "mm")
    return scene.convert("RGB")
