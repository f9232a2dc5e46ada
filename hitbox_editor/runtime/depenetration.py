"""Freeing a body that overlaps several others, such as the tiles of a wall."""

from collections.abc import Callable
from math import hypot

from .body import Body
from .collision.contact import find_contact
from .collision.motion import Motion
from .collision.shapes import Part, Piece, Shape
from .hitbox import Hitbox
from .numeric import AABB, Vec

Obstacle = tuple[Body, Shape]
"""A body, and those of its zones that block."""

_POINT = Hitbox.segment(0, 0, 0, 0)


def way_out(body: Body, shape: Shape, solids: Callable[[AABB], list[Obstacle]]) -> Vec:
    """The translation that frees a body from all the solids at once; (0, 0) if it at most touches them.

    It is the shortest one, unless that leads through a thin wall, as it can after a flip beside one.
    """
    walls = [each for each in solids(body._loose_aabb(shape)) if _penetrates(body, shape, [each])]
    if not walls:
        return 0.0, 0.0
    dx, dy = _shortest(body, shape, solids)
    # A flip leaves the points on the body's own vertical axis in place, so they are on the right side.
    x, y = min(max(0.0, shape.x0), shape.x1), (shape.y0 + shape.y1) / 2
    x, y = body._to_world([(-x if body.flip_x else x, -y if body.flip_y else y)])[0]
    rays = [wall._cast(zones, x, y, dx, dy) for wall, zones in walls]
    crossed = min(filter(None, rays), key=lambda hit: hit.t, default=None)
    if crossed is None or crossed.t == 0.0:
        return dx, dy
    nx, ny = crossed.normal
    far = clearing_distance(body, shape, walls, nx, ny)
    dx, dy = _shortest(_shifted(body, nx * far, ny * far), shape, solids)
    return nx * far + dx, ny * far + dy


def clearing_distance(body: Body, shape: Shape, obstacles: list[Obstacle], x: float, y: float) -> float:
    """How far a body must go in the direction (x, y) to leave the pieces of the obstacles that it is in."""
    inside = [
        (other, alone)
        for other, zones in obstacles
        for zone, piece in other._pieces_along(
            zones, body.x - other.x, body.y - other.y, 0.0, 0.0, shape.radius * body.scale
        )
        if _penetrates(body, shape, [(other, alone := Shape([Part(zone, [piece])]))])
    ]
    if not inside:
        return 0.0
    far = 2 * (shape.radius * body.scale + max(zones.radius * other.scale for other, zones in inside))
    beyond = _shifted(body, x * far, y * far)
    back = Motion(beyond, shape, -x * far, -y * far)
    hit = beyond._sweep(back, [Motion(*each) for each in inside], "auto", None, None)
    return far * (1.0 - hit.t) if hit else 0.0


def _penetrates(body: Body, shape: Shape, obstacles: list[Obstacle]) -> bool:
    """Whether a body overlaps the obstacles, rather than merely touching them."""
    targets = [Motion(*each) for each in obstacles]
    return body._sweep(Motion(body, shape), targets, "auto", None, None) is not None


def _shifted(body: Body, dx: float, dy: float) -> Body:
    return Body(body.hitbox, body.x + dx, body.y + dy, body.angle, body.scale)


def _shortest(body: Body, shape: Shape, solids: Callable[[AABB], list[Obstacle]]) -> Vec:
    """The minimum translation out of the solids' union, searched within a margin that grows as needed."""
    radius = shape.radius * body.scale
    here, margin = Body(_POINT, body.x, body.y), radius / 4
    while True:
        far = radius + margin
        near = solids((body.x - far, body.y - far, body.x + far, body.y + far))
        contact = find_contact(body, here, shape, _merged(near, body.x, body.y, far))
        if contact is None:
            return 0.0, 0.0
        dx, dy = contact.normal[0] * contact.depth, contact.normal[1] * contact.depth
        if hypot(dx, dy) <= margin:
            return dx, dy
        margin = 2 * contact.depth


def _merged(obstacles: list[Obstacle], x: float, y: float, radius: float) -> Shape:
    """The obstacles' pieces within `radius` of (x, y), as one unrotated shape about that point."""
    parts = []
    for other, zones in obstacles:
        dx, dy = other.x - x, other.y - y
        for zone, piece in other._pieces_along(zones, -dx, -dy, 0.0, 0.0, radius):
            placed = other._rotated(piece)
            points = tuple((px + dx, py + dy) for px, py in placed.points)
            planes = [(nx, ny, d + nx * dx + ny * dy) for nx, ny, d in placed.planes]
            parts.append(Part(zone, [Piece(points, placed.radius, planes)]))
    return Shape(parts)
