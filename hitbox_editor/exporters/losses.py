"""The warnings that every format shares: stale hulls, and what the target does not act on."""

from collections.abc import Iterable

from hitbox_editor.art.frames import is_stale
from hitbox_editor.exporters.base import Exporter, Job, Options
from hitbox_editor.exporters.options import is_sensor
from hitbox_editor.model import Frame, Zone
from hitbox_editor.model.properties import KNOWN_PROPERTIES

MATERIAL = ("friction", "restitution", "density")
FEATURES = frozenset({*MATERIAL, "one_way", "events"})
"""All that an `Exporter` may list in `honours`."""


def material(zone: Zone) -> dict[str, float]:
    """Returns those of a zone's `MATERIAL` properties that are numbers from 0 up."""
    values = {name: zone.properties[name] for name in MATERIAL if name in zone.properties}
    return {name: value for name, value in values.items() if type(value) in (int, float) and value >= 0}


def is_platform(zone: Zone, options: Options) -> bool:
    """Returns whether the zone blocks, but only from above."""
    return zone.properties.get("one_way") is True and not is_sensor(zone, options)


def warn_of_losses(job: Job, exporter: Exporter) -> None:
    stale = (frame.name for frame in job.document.frames if is_stale(frame))
    job.warn("stale hulls, as the art has changed since they were made", stale)
    if exporter.honours is None:
        return
    for name in (*MATERIAL, "one_way"):
        zones = [zone for zone in job.zones() if zone.properties.get(name, False) is not False]
        if name not in exporter.honours:
            job.warn(f"{name} has no effect in this format, and is only a property", (z.name for z in zones))
        else:
            text = f"{name} is ignored, as it is not {KNOWN_PROPERTIES[name].type_name}"
            job.warn(text, (zone.name for zone in zones if not _is_valid(zone, name)))
            if name != "density" and "sensors" in job.options:
                sensors = (zone.name for zone in zones if is_sensor(zone, job.options))
                job.warn(f"{name} has no effect on a sensor, which blocks nothing", sensors)
    if "events" not in exporter.honours:
        warn_of_events(job)


def warn_of_events(job: Job) -> None:
    events = (event.name for animation in job.document.animations for event in animation.events)
    job.warn("the format has no events; dropped", events)


def warn_of_animated_images(job: Job, engine: str, frames: Iterable[Frame]) -> None:
    job.warn(
        f"{engine} cannot draw these frames from their animated image; use a sheet",
        (frame.name for frame in frames if frame.image_frame),
    )


def _is_valid(zone: Zone, name: str) -> bool:
    return zone.properties[name] is True if name == "one_way" else name in material(zone)
