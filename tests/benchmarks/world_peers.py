"""The world benchmark's contestants. Each is made for N ships, then called with an (N, 3) array of poses.

A call returns the number of touching pairs of zones, or None where the contestant does not report zones.
"""

import math
import os

import numpy as np
import shapely

from hitbox_editor.runtime import Body, World

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def ours(backend, broad_phase="auto", read=False):
    def make(ship, count):
        world = World(backend, broad_phase)
        for _ in range(count):
            world.add(Body(ship))

        def tick(poses):
            world.set_poses(poses)
            hits = world.collisions()
            return sum(1 for hit in hits if hit.zone_a.name) if read else len(hits)

        return tick

    return make


def _zone_rings(ship):
    return [np.array([*ring, ring[0]]) for (ring,) in (zone.outlines for zone in ship.frames[0].zones)]


def _placed(ring, poses):
    angle = np.radians(poses[:, 2:])
    c, s = np.cos(angle), np.sin(angle)
    x, y = ring.T
    return np.stack([c * x - s * y + poses[:, :1], s * x + c * y + poses[:, 1:2]], axis=2)


def shapely_tree(ship, count):
    """One STRtree of all zones. Pairs within a ship and mirrored pairs are dropped before the exact test."""
    rings = _zone_rings(ship)

    def tick(poses):
        zones = np.concatenate([shapely.polygons(_placed(ring, poses)) for ring in rings])
        i, j = shapely.STRtree(zones).query(zones)
        keep = i % count < j % count
        return int(shapely.intersects(zones[i[keep]], zones[j[keep]]).sum())

    return tick


def shapely_culled(ship, count):
    """An STRtree of ships, circles and zone AABBs in numpy, and polygons only for the zones that are left."""
    rings = _zone_rings(ship)
    bounding_radius = max(np.hypot(*ring.T).max() for ring in rings)

    def tick(poses):
        x, y, _ = poses.T
        boxes = shapely.box(
            x - bounding_radius, y - bounding_radius, x + bounding_radius, y + bounding_radius
        )
        i, j = shapely.STRtree(boxes).query(boxes)
        keep = (i < j) & (np.hypot(x[i] - x[j], y[i] - y[j]) <= 2 * bounding_radius)
        ships, slots = np.unique([i[keep], j[keep]], return_inverse=True)
        i, j = slots.reshape(2, -1)
        points = [_placed(ring, poses[ships]) for ring in rings]
        low, high = np.stack([p.min(1) for p in points], 1), np.stack([p.max(1) for p in points], 1)
        meet = (low[i][:, :, None] <= high[j][:, None]) & (high[i][:, :, None] >= low[j][:, None])
        pair, zone_a, zone_b = np.nonzero(meet.all(3))
        needed = np.zeros((len(ships), len(rings)), bool)
        needed[i[pair], zone_a] = needed[j[pair], zone_b] = True
        zones = np.empty(needed.shape, object)
        for zone, each in enumerate(points):
            zones[needed[:, zone], zone] = shapely.polygons(each[needed[:, zone]])
        return int(shapely.intersects(zones[i[pair], zone_a], zones[j[pair], zone_b]).sum())

    return tick


def pymunk_space(callbacks, hashed):
    """Kinematic bodies of the runtime's own convex pieces, as sensors so that nothing is solved."""

    def make(ship, count):
        import pymunk
        import pymunk.batch

        space = pymunk.Space()
        space.iterations = 1
        if hashed:
            space.use_spatial_hash(40, 30 * count)  # the best of a search over both
        side = math.ceil(math.sqrt(count))
        for index in range(count):
            body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
            body.position = 120 * (index % side), 120 * (index // side)
            space.add(body)
            for zone in ship.frames[0].zones:
                for ring in zone.pieces:
                    shape = pymunk.Poly(body, ring)
                    shape.sensor, shape.key = True, (index, zone.index)
                    space.add(shape)
        found = set()

        def note(arbiter, space, data):
            a, b = arbiter.shapes
            found.add((a.key, b.key) if a.key < b.key else (b.key, a.key))

        if callbacks:
            space.on_collision(pre_solve=note)
        buffer = pymunk.batch.Buffer()
        fields = pymunk.batch.BodyFields.POSITION | pymunk.batch.BodyFields.ANGLE
        rows = np.zeros((count + 1, 3))  # angle, x, y; the last row is the space's own static body
        buffer.set_float_buf(rows.reshape(-1))

        def tick(poses):
            rows[:-1, 0], rows[:-1, 1:] = np.radians(poses[:, 2]), poses[:, :2]
            pymunk.batch.set_space_bodies(space, fields, buffer)
            found.clear()
            space.step(1e-9)
            return len(found) if callbacks else None

        return tick

    return make


def pygame_masks(ship, count):
    """One mask of the whole ship for each whole degree, made beforehand, behind a grid. It names no zone."""
    import pygame

    bounding_radius = math.ceil(max(np.hypot(*ring.T).max() for ring in _zone_rings(ship)))
    size, masks = 2 * bounding_radius, []
    for angle in range(360):
        surface = pygame.Surface((size + 1, size + 1), pygame.SRCALPHA)
        for (ring,) in Body(ship, bounding_radius, bounding_radius, angle).polygons().values():
            pygame.draw.polygon(surface, "white", ring)
        masks.append(pygame.mask.from_surface(surface))

    def tick(poses):
        rows = poses.astype(int)
        rows[:, 2] %= 360
        keys = (rows[:, 0] // size << 20) + rows[:, 1] // size
        order = np.argsort(keys)
        grid, touching = {}, []
        for key, (x, y, angle) in zip(keys[order].tolist(), rows[order].tolist(), strict=True):
            mask = masks[angle]
            for near in (key, key - 1, key - (1 << 20) - 1, key - (1 << 20), key - (1 << 20) + 1):
                if near in grid:
                    touching += [other for u, v, other in grid[near] if mask.overlap(other, (u - x, v - y))]
            grid.setdefault(key, []).append((x, y, mask))

    return tick
