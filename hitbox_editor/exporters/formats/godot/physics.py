"""Collision layers, bodies and physics materials."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import shapely

from hitbox_editor.exporters import losses
from hitbox_editor.exporters.base import Job, Option
from hitbox_editor.exporters.formats.godot.syntax import Scene, numbers
from hitbox_editor.geometry.mesh import zone_shape
from hitbox_editor.model import Zone
from hitbox_editor.model.document import ZONE_KINDS
from hitbox_editor.runtime.errors import HitboxError, brief

BODY_KINDS = ("solid", "push")
BODY_CLASSES = {
    "none": "Node2D",
    "static": "StaticBody2D",
    "character": "CharacterBody2D",
    "rigid": "RigidBody2D",
}
_MATERIAL = {"friction": "friction", "restitution": "bounce"}
_PIXELS_PER_KILOGRAM = 32 * 32
"""The area that weighs 1 kg at a density of 1, so that a usual sprite is near Godot's default mass."""

LAYERS = Option(
    "layers",
    "Collision layers",
    "text",
    "1",
    "The layers of each kind of zone, such as hurt=2,hit=3+4,sensor=none. A bare entry is for other kinds.",
)
MASKS = replace(
    LAYERS, name="masks", label="Collision masks", help="The layers that each kind scans, written likewise."
)
LAYERS_NOTE = "Layers and masks can differ by kind of zone, as in hurt=2,hit=3+4,sensor=none."
BODY = Option(
    "body",
    "Body",
    "choice",
    "none",
    "Make the root a physics body, with the solid and push zones as its shapes.",
    tuple(BODY_CLASSES),
)


def layer_bits(job: Job, option: Option) -> dict[str | None, int]:
    """Return the bit mask that the option gives each kind, and under None that of the other kinds."""
    bits: dict[str | None, int] = {None: 1}
    for entry in filter(str.strip, job.options[option.name].split(",")):
        kind, equals, layers = (part.strip() for part in entry.rpartition("="))
        listed = set() if layers == "none" else {layer.strip() for layer in layers.split("+")}
        if not listed <= {str(layer) for layer in range(1, 33)}:
            wanted = "KIND=LAYER, with layers from 1 to 32 joined by +, or none"
            raise HitboxError(f"{option.label.lower()}: expected {wanted}, found {brief(entry)}")
        bits[kind if equals else None] = sum(1 << int(layer) - 1 for layer in listed)
    kinds = {None, *ZONE_KINDS, *(zone.kind for zone in job.zones())}
    job.warn(f"{option.label.lower()}: no zone has the kind", (str(k) for k in bits if k not in kinds))
    return bits


def collision(job: Job, kinds: Iterable[str]) -> dict[str, Any]:
    """Return the layer and mask of a node that holds zones of these kinds, where they are not Godot's own."""
    values = {}
    for key, option in (("collision_layer", LAYERS), ("collision_mask", MASKS)):
        bits, union = layer_bits(job, option), 0
        for kind in kinds:
            union |= bits.get(kind, bits[None])
        if union != 1:
            values[key] = union
    return values


def material(zone: Zone) -> dict[str, float]:
    """Return the properties of a zone's PhysicsMaterial."""
    return {_MATERIAL[key]: float(value) for key, value in losses.material(zone).items() if key in _MATERIAL}


def body_values(job: Job, scene: Scene) -> dict[str, Any]:
    """Return the root's properties as a body, and warn of the zones' properties that have no effect."""
    body = job.options["body"]
    zones = [zone for zone in job.zones() if zone.kind in BODY_KINDS]
    for key, bodies in {
        "one_way": ("static", "character", "rigid"),
        "friction": ("static", "rigid"),
        "restitution": ("static", "rigid"),
        "density": ("rigid",),
    }.items():
        given = (zone for zone in job.zones() if zone.properties.get(key, False) is not False)
        idle = (zone for zone in given if not (body in bodies and zone.kind in BODY_KINDS))
        where = f"the solid and push zones of a {' or '.join(bodies)} body"
        job.warn(f"{key} is only metadata, as it acts on {where}", (zone.name for zone in idle))
    if body == "none":
        return {}
    if not zones:
        job.warnings.append("the body has no shape, as no zone is solid or push")
        return {}
    values = collision(job, {zone.kind for zone in zones})
    if body != "character" and (surface := _shared_material(job, zones)):
        values["physics_material_override"] = scene.add_resource("PhysicsMaterial", surface)
    return {**values, **(_mass(job, scene.version) if body == "rigid" else {})}


def _shared_material(job: Job, zones: Sequence[Zone]) -> dict[str, float]:
    materials = [material(zone) for zone in zones]
    shared = {name: value for each in reversed(materials) for name, value in each.items()}
    differing = (z.name for z, each in zip(zones, materials, strict=True) if each.items() - shared.items())
    job.warn("a Godot body has one friction and one bounce, so it takes the first zone's, not", differing)
    return shared


def _mass(job: Job, version: int) -> dict[str, Any]:
    """Return the mass and its centre, by the first frame that has a shape."""
    for frame in job.document.frames:
        zones = [zone for zone in frame.zones if zone.kind in BODY_KINDS and not zone.is_empty()]
        shapes = [zone_shape(frame, zone) for zone in zones]
        densities = [losses.material(zone).get("density") for zone in zones]
        weights = [(1 if d is None else d) * shape.area for d, shape in zip(densities, shapes, strict=True)]
        if total := sum(weights):
            x, y = weights @ shapely.get_coordinates(shapely.centroid(shapes)) / total
            values: dict[str, Any] = {}
            if any(density is not None for density in densities):
                values["mass"] = max(total / _PIXELS_PER_KILOGRAM, 0.001)
            if version == 4:
                values.update(center_of_mass_mode=1, center_of_mass=numbers("Vector2", (x, -y)))
            return values
    return {}
