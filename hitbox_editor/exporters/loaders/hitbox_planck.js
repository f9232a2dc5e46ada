// Builds planck fixtures from a file written by `hitbox-editor export --to box2d`.
// The body's position is the sprite's origin. Units are metres and radians.
import { Circle, Polygon } from "planck";

const attached = new WeakMap();

/** A frame by its name or index. */
export function getFrame(hitbox, key = 0) {
  const frame = typeof key === "number" ? hitbox.frames[key] : hitbox.frames.find((f) => f.name === key);
  if (!frame) throw new Error(`no frame ${JSON.stringify(key)}`);
  return frame;
}

/** The frame that an animation shows after `ms` milliseconds. */
export function frameAt(hitbox, name, ms) {
  const animation = hitbox.animations.find((a) => a.name === name);
  if (!animation) throw new Error(`no animation ${JSON.stringify(name)}`);
  const total = animation.durations_ms.reduce((sum, duration) => sum + duration, 0);
  if (animation.loop && total > 0) ms = ((ms % total) + total) % total;
  const step = animation.durations_ms.findIndex((duration) => (ms -= duration) < 0);
  return hitbox.frames[animation.frames.at(step)];
}

/**
 * Gives the body the frame's fixtures, in place of those from an earlier call. Not during a step.
 * A fixture's user data is its zone: name, kind, properties. `settings` go to each fixture.
 */
export function attach(body, frame, settings = {}) {
  // The mass is found once, at the end: one small piece alone could round the inertia to nothing.
  const old = attached.get(body) ?? [];
  old.forEach((fixture) => fixture.setDensity(0));
  old.forEach((fixture) => body.destroyFixture(fixture));
  const fixtures = frame.zones.flatMap((zone) =>
    [
      ...zone.polygons.map((corners) => new Polygon(corners.map(([x, y]) => ({ x, y })))),
      ...zone.circles.map(([x, y, radius]) => new Circle({ x, y }, radius)),
    ].map((shape) => body.createFixture(shape, { isSensor: zone.sensor, ...settings, density: 0, userData: zone })),
  );
  const solid = fixtures.filter((fixture) => !fixture.getUserData().sensor);
  (solid.length ? solid : fixtures).forEach((fixture) => fixture.setDensity(settings.density ?? 1));
  body.resetMassData();
  attached.set(body, fixtures);
  return fixtures;
}

/** A named point in the world, as { x, y, angle }, or undefined if the frame has none. */
export function getPoint(body, frame, name) {
  const point = frame.points.find((p) => p.name === name);
  if (!point) return undefined;
  const { x, y } = body.getWorldPoint({ x: point.position[0], y: point.position[1] });
  return { x, y, angle: body.getAngle() + point.angle };
}
