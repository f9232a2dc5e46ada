// Runs conformance cases, as docs/conformance.md describes them, and prints every step's result.
//   node conformance.js RUNTIME < {"hulls": ..., "cases": [...]}
// For a case that is `timed`, it prints milliseconds instead.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

/** @type {typeof import("../../../hitbox_editor/ports/js/hitbox.js")} */
const { Animator, Body, Hitbox, HitboxError, World, Zone, load } = await import(pathToFileURL(process.argv[2]).href);
const { hulls, cases } = JSON.parse(readFileSync(0, "utf8"));
const OPTIONS = ["kinds", "other_kinds", "up", "max_slope", "snap", "drop_through", "sideways", "per_zone"];

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const camelKeys = (object) => Object.fromEntries(Object.entries(object).map(([key, value]) => [camel(key), value]));

function makeHitbox(hull, options) {
  if (hulls[hull].frames) return load(hulls[hull], camelKeys(options));
  const [[shape, size], ...rest] = Object.entries(hulls[hull]);
  const sizes = shape === "box" || shape === "segment" ? size : [size];
  return Hitbox[shape](...sizes, Object.fromEntries(rest));
}

const loaded = {};
const makeBody = ({ hull, load: options = {}, ...fields }) =>
  new Body((loaded[hull + JSON.stringify(options)] ??= makeHitbox(hull, options)), camelKeys(fields));

/** The signed area, length and centroid that a zone's rings enclose. */
function measure(rings) {
  let [area, length, x, y] = [0, 0, 0, 0];
  rings = rings.filter((each) => each.length > 2);
  for (const ring of rings) {
    ring.forEach((a, i) => {
      const b = ring[(i + 1) % ring.length];
      const part = (a.x * b.y - a.y * b.x) / 2;
      area += part;
      length += Math.hypot(b.x - a.x, b.y - a.y);
      x += (part * (a.x + b.x)) / 3;
      y += (part * (a.y + b.y)) / 3;
    });
  }
  return { area, length, centroid: [x / (area || 1), y / (area || 1)], rings: rings.length };
}

function loadError(file) {
  try {
    load(file);
    return null;
  } catch (error) {
    if (error instanceof HitboxError) return error.message;
    throw error;
  }
}

/** The least ms that a call takes in three runs, each with the body back where it was. */
function time(call, body) {
  const { x, y } = body;
  const times = [0, 1, 2].map(() => {
    Object.assign(body, { x, y });
    const [start, usage] = [performance.now(), process.cpuUsage()];
    call();
    const { user, system } = process.cpuUsage(usage);
    return Math.min(performance.now() - start, (user + system) / 1000); // each also counts others' work
  });
  return Math.min(...times);
}

function run({ bodies: specs, steps, timed }) {
  const world = new World();
  const bodies = specs.map((spec) => world.add(makeBody(spec)));
  const animators = bodies.map((body) => new Animator(body));

  function plain(value) {
    if (value instanceof Body) return bodies.indexOf(value);
    if (value instanceof Zone) return value.name;
    if (Array.isArray(value)) return value.map(plain);
    if (typeof value !== "object" || !value) return value ?? false;
    if (value instanceof Map) return Object.fromEntries(value);
    if (Object.keys(value).join() === "x,y") return [value.x, value.y];
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [snake(key), plain(each)]));
  }

  return steps.map((step) => {
    const [a, b, animator] = [bodies[step.a], bodies[step.b], animators[step.a]];
    const options = camelKeys(Object.fromEntries(Object.entries(step).filter(([key]) => OPTIONS.includes(key))));
    const [dx, dy, turn] = step.by ?? [];
    const [otherDx, otherDy, otherTurn] = step.other_by ?? [];
    const [x0, y0, x1, y1] = step.at ?? [...(step.from ?? []), ...(step.to ?? [])];
    const actions = {
      load: () => loadError(step.file),
      set: () => void Object.assign(a, camelKeys(step.values)),
      hits: () => a.hits(b, options),
      overlaps: () => a.overlaps(b, options),
      contact: () => a.contact(b, options),
      zones_at: () => a.zonesAt(x0, y0),
      bounds: () => Object.values(a.bounds()),
      point: () => Object.values(a.point(step.name)),
      outlines: () => new Map(Object.entries(a.polygons()).map(([name, rings]) => [name, measure(rings)])),
      raycast: () => a.raycast(x0, y0, x1, y1),
      sweep: () => a.sweep(b, dx, dy, { turn, otherDx, otherDy, otherTurn }),
      world_raycast: () => world.raycast(x0, y0, x1, y1),
      world_sweep: () => world.sweep(a, dx, dy, { turn }),
      world_hits: () => world.hits(a),
      world_zones_at: () => world.zonesAt(x0, y0),
      zones_in_circle: () => world.zonesInCircle(x0, y0, step.at[2]),
      zones_in_box: () => world.zonesInBox(x0, y0, x1, y1),
      collisions: () => world.collisions(options),
      changes: () => world.changes(options),
      move: () => ({ ...world.move(a, dx, dy, options), x: a.x, y: a.y }),
      play: () => Object.assign(animator, { speed: step.speed ?? 1 }).play(step.name, { restart: step.restart }),
      advance: () => ({ events: animator.advance(step.ms), frame: a.frame, finished: animator.finished }),
      strikes: () => animator.strikes(world),
      frame_at: () => a.hitbox.frameAt(step.name, step.ms),
    };
    return timed ? time(actions[step.do], bodies[0]) : plain(actions[step.do]());
  });
}

console.log(JSON.stringify(cases.map(run)));
