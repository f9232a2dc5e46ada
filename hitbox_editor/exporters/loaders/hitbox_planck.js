// Builds planck fixtures from a file written by `hitbox-editor export --to box2d`.
// The body's position is the sprite's origin. Units are metres and radians.
import { Circle, Polygon } from "planck";

const LEAST_UPNESS = 0.5; // the cosine of the steepest slope on which a one-way zone blocks
const DEEPEST = 0.1; // metres: a body that is further into a one-way zone passes on through
const attached = new WeakMap();

function getAnimation(hitbox, name) {
  const animation = hitbox.animations.find((a) => a.name === name);
  if (!animation) throw new Error(`no animation ${JSON.stringify(name)}`);
  return animation;
}

/** The shape of a list of corners, or of a circle's x, y and radius. */
function shapeOf(numbers) {
  if (Array.isArray(numbers[0])) return new Polygon(numbers.map(([x, y]) => ({ x, y })));
  return new Circle({ x: numbers[0], y: numbers[1] }, numbers[2]);
}

/**
 * A frame by its name or index.
 * @param {*} hitbox
 * @param {string | number} key
 */
export function getFrame(hitbox, key = 0) {
  const frame = typeof key === "number" ? hitbox.frames[key] : hitbox.frames.find((f) => f.name === key);
  if (!frame) throw new Error(`no frame ${JSON.stringify(key)}`);
  return frame;
}

/** The frame that an animation shows after `ms` milliseconds. */
export function frameAt(hitbox, name, ms) {
  const animation = getAnimation(hitbox, name);
  const total = animation.durations_ms.reduce((sum, duration) => sum + duration, 0);
  if (animation.loop && total > 0) ms = ((ms % total) + total) % total;
  const step = animation.durations_ms.findIndex((duration) => (ms -= duration) < 0);
  return hitbox.frames[animation.frames.at(step)];
}

/** The events, as { name, step, properties }, of the steps entered from `from` milliseconds up to, but not at, `to`. */
export function eventsBetween(hitbox, name, from, to) {
  const { durations_ms: durations, events = [], loop } = getAnimation(hitbox, name);
  const start = (step) => durations.slice(0, step).reduce((sum, duration) => sum + duration, 0);
  const total = start(durations.length);
  const lapAt = (ms) => (loop && total > 0 ? Math.floor(ms / total) : 0);
  const found = [];
  for (let lap = lapAt(from); lap <= lapAt(to); lap++) {
    found.push(...events.filter(({ step }) => from <= lap * total + start(step) && lap * total + start(step) < to));
  }
  return found;
}

function filterOf(fixture) {
  return {
    filterGroupIndex: fixture.getFilterGroupIndex(),
    filterCategoryBits: fixture.getFilterCategoryBits(),
    filterMaskBits: fixture.getFilterMaskBits(),
  };
}

/**
 * Gives the body the frame's fixtures, in place of those from an earlier call. Not during a step.
 * A fixture's user data is its zone: name, kind, properties. `settings` go to each fixture, unless its zone states
 * its own. An unchanged fixture stays, with its contacts. A new one takes the filter that its zone had.
 */
export function attach(body, frame, settings = {}) {
  const state = attached.get(body) ?? { pieces: [], filters: new Map() };
  const old = state.pieces.filter(({ fixture }) => fixture.getBody() === body);
  for (const { zone, fixture } of old) {
    state.filters.set(`name ${zone.name}`, filterOf(fixture)).set(`kind ${zone.kind}`, filterOf(fixture));
    // The mass is found once, at the end: one small piece alone could round the inertia to nothing.
    fixture.setDensity(0);
  }
  const distinct = new Set(old.map(({ fixture }) => JSON.stringify(filterOf(fixture))));
  if (old.length) state.filters.set("any", distinct.size === 1 ? filterOf(old[0].fixture) : undefined);

  state.pieces = frame.zones.flatMap((zone) => {
    const filter = [`name ${zone.name}`, `kind ${zone.kind}`, "any"].map((key) => state.filters.get(key)).find(Boolean);
    const { friction = settings.friction, restitution = settings.restitution } = zone;
    const definition = { isSensor: zone.sensor, ...settings, friction, restitution, density: 0, userData: null };
    return [...zone.polygons, ...zone.circles].map((numbers) => {
      const key = JSON.stringify([zone.name, zone.kind, definition, numbers]);
      const index = old.findIndex((piece) => piece.key === key);
      const create = () => body.createFixture(shapeOf(numbers), { ...filter, ...definition });
      const fixture = index < 0 ? create() : old.splice(index, 1)[0].fixture;
      fixture.setUserData(zone);
      return { key, zone, fixture };
    });
  });
  old.forEach(({ fixture }) => body.destroyFixture(fixture));
  const anySolid = state.pieces.some(({ zone }) => !zone.sensor);
  for (const { zone, fixture } of state.pieces) {
    fixture.setDensity(zone.density ?? (anySolid && zone.sensor ? 0 : (settings.density ?? 1)));
  }
  body.resetMassData();
  attached.set(body, state);
  return state.pieces.map(({ fixture }) => fixture);
}

/** Makes one-way zones block only from above: `world.on("pre-solve", preSolve)`. */
export function preSolve(contact) {
  [contact.getFixtureA(), contact.getFixtureB()].forEach((fixture, index) => {
    const top = attached.has(fixture.getBody()) && fixture.getUserData()?.top;
    if (!top) return;
    const up = fixture.getBody().getWorldVector({ x: top[0], y: top[1] });
    const { normal, separations, pointCount } = contact.getWorldManifold(null);
    const upness = (normal.x * up.x + normal.y * up.y) * (index ? -1 : 1);
    if (upness < LEAST_UPNESS || Math.min(...separations.slice(0, pointCount)) < -DEEPEST) contact.setEnabled(false);
  });
}

/** A named point in the world, as { x, y, angle }, or undefined if the frame has none. */
export function getPoint(body, frame, name) {
  const point = frame.points.find((p) => p.name === name);
  if (!point) return undefined;
  const { x, y } = body.getWorldPoint({ x: point.position[0], y: point.position[1] });
  return { x, y, angle: body.getAngle() + point.angle };
}
