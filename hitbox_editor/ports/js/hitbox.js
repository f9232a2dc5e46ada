// The hitbox-editor runtime: loads a hitbox file and tells a game which zone was hit. MIT licence.
//
// A body is flipped, then scaled, then rotated, then moved. Angles are degrees, from +x toward +y. Touching is a hit.
// Each section uses only those above it, apart from types:
//   vectors, input checks, boxes, meshes, hitboxes, loading, shapes, overlaps, Minkowski differences, rays, contact,
//   sweeps, bodies, the broad phase, move and slide, the world, the animator.

/** @typedef {{ x: number, y: number }} Vec */
/** @typedef {Vec | readonly number[]} VecLike `{ x, y }` or `[x, y]`. */
/** @typedef {string | Iterable<string>} Kinds One kind of zone, or several. */
/** @typedef {Record<string, any>} Properties */
/** @typedef {{ kinds?: Kinds, otherKinds?: Kinds }} KindFilter The zones to test on each side; all by default. */
/** @typedef {{ ignore?: Body | Iterable<Body> }} Ignore */
/** @typedef {Ignore & { kinds?: Kinds, mask?: number }} AreaFilter `mask` is the layers to look in. */
/** @typedef {Readonly<{ a: Body, b: Body, zoneA: Zone, zoneB: Zone }>} Hit */
/** @typedef {{ t: number, body: Body, zone: Zone, point: Vec, normal: Vec }} RayHit `t` runs from 0 to 1. */
/** @typedef {{ body: Body, zoneA: Zone, zoneB: Zone, point: Vec, normal: Vec }} Touch `normal` points out of `body`. */
/** @typedef {Touch & { t: number }} SweepHit `t` is the fraction of the move. */
/** @typedef {{ normal: Vec, depth: number, point: Vec, zoneA: Zone, zoneB: Zone }} Contact */

const { abs, max, min, sqrt } = Math;

/** World units. Shapes this close are touching; it is well above the rounding of positions up to ten million. */
export const EPSILON = 1e-7;
/** The mask that collides with all 32 layers. */
export const ALL_LAYERS = 0xffffffff;

const SKIN = 2 * EPSILON; // just more than touching: the gap that `contact` leaves, and the distance of a tie
const FLUSH = 10 * EPSILON; // points this close along a normal lie on one flat face
const STOP_GAP = EPSILON / 2; // the gap at which a sweep stops a body
const SLOP = EPSILON / 4; // how far a search may miss the gap that it aims for
const ROUNDING = EPSILON / 50; // the spacing of floats at ten million
const RADIANS = Math.PI / 180;

// ---------------------------------------------------------------------------------------------------------- Vectors

/** Adding 0 makes -0 into 0. @type {(x: number, y: number) => Vec} */
const vec = (x, y) => ({ x: x + 0, y: y + 0 });
/** a + b * factor. @type {(a: Vec, b: Vec, factor?: number) => Vec} */
const add = (a, b, factor = 1) => vec(a.x + b.x * factor, a.y + b.y * factor);
/** @type {(a: Vec, b: Vec) => Vec} */
const sub = (a, b) => vec(a.x - b.x, a.y - b.y);
/** @type {(v: Vec, factor: number) => Vec} */
const times = (v, factor) => vec(v.x * factor, v.y * factor);
/** @type {(a: Vec, b: Vec) => number} */
const dot = (a, b) => a.x * b.x + a.y * b.y;
/** @type {(a: Vec, b: Vec) => number} */
const cross = (a, b) => a.x * b.y - a.y * b.x;
const perpendicular = (/** @type {Vec} */ v) => vec(-v.y, v.x);
const length = (/** @type {Vec} */ v) => sqrt(dot(v, v));
/** The direction of a vector; +x for one of no length. */
const unit = (/** @type {Vec} */ v, size = length(v)) => (size ? vec(v.x / size, v.y / size) : vec(1, 0));
/** @type {(v: Vec, by: { cos: number, sin: number }) => Vec} */
const rotate = (v, { cos, sin }) => vec(cos * v.x - sin * v.y, sin * v.x + cos * v.y);
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => min(max(value, low), high);
/** The equivalent angle above -180 and up to 180. */
const wrap = (/** @type {number} */ angle) => angle - 360 * Math.ceil((angle - 180) / 360) + 0;

const ZERO = vec(0, 0);
const AXES = [vec(1, 0), vec(0, 1), vec(-1, 0), vec(0, -1)];

/**
 * Sets `cos` and `sin` from `angle`, exactly at right angles.
 * @param {{ angle: number, cos: number, sin: number }} it
 */
function orient(it) {
  const angle = abs(it.angle) < 1e9 ? it.angle : it.angle % 360;
  const quarters = Math.floor(angle / 90 + 0.5);
  const axis = AXES[quarters & 3];
  const sin = Math.sin((angle - 90 * quarters) * RADIANS);
  const cos = sqrt(1 - sin * sin);
  it.cos = cos * axis.x - sin * axis.y;
  it.sin = sin * axis.x + cos * axis.y;
  return it;
}
const rotation = (/** @type {number} */ angle) => orient({ angle, cos: 1, sin: 0 });

/** The first item with the least key; a list is compared entry by entry.
 * @type {<T>(items: T[], key: (item: T) => number[]) => T} */
const least = (items, key) =>
  items
    .map((item) => ({ item, key: key(item) }))
    .reduce((a, b) => {
      const at = a.key.findIndex((value, i) => value !== b.key[i]);
      return b.key[at] < a.key[at] ? b : a;
    }).item;
/** The greatest value, or -Infinity. @type {<T>(items: readonly T[], value: (item: T) => number) => number} */
const greatest = (items, value) => items.reduce((most, item) => max(most, value(item)), -Infinity);
/** A map's value for a key, made on first use. @type {<K, V>(map: Map<K, V>, key: K, make: () => V) => V} */
const cached = (map, key, make) => map.get(key) ?? /** @type {any} */ (map.set(key, make()).get(key));

// ----------------------------------------------------------------------------------------------------- Input checks

/** A file, a value or a call that cannot be used. The message is one line that names the cause. */
export class HitboxError extends Error {
  name = "HitboxError";
}

const MAX_COORDINATE = 1e9; // of a number in a file, a size or a scale
const MAX_MOVE = 1e100; // of a sweep or a ray, so that its square stays finite
const MAX_TURN = 360_000; // degrees in one sweep; the work grows with the number of revolutions

/** Quotes a value for a message, on one short line. @param {unknown} value @returns {string} */
function brief(value, width = 60) {
  /** @type {(item: unknown) => string} */
  const quote = (item) =>
    typeof item === "string" ? JSON.stringify(item) : Object(item) === item ? "an object" : String(item);
  const text = Array.isArray(value) ? `[${value.slice(0, width).map(quote).join(", ")}]` : quote(value);
  return text.length > width ? `${text.slice(0, width - 3)}...` : text;
}

/** @param {string} message @returns {never} */
function fail(message) {
  throw new HitboxError(message);
}

/** @type {(name: string, wanted: string, value: unknown) => never} */
const refuse = (name, wanted, value) => fail(`${name} must be ${wanted}, not ${brief(value)}`);
/** @type {(value: number, name: string) => number} */
const finite = (value, name) => (Number.isFinite(value) ? value : refuse(name, "a finite number", value));
/** @type {(value: number, name: string, low: number, high: number) => number} */
const between = (value, name, low, high) =>
  finite(value, name) >= low && value <= high ? value : refuse(name, `from ${low} to ${high}`, value);
/** @type {(value: number, name: string) => number} */
const positive = (value, name) => between(value, name, 1 / MAX_COORDINATE, MAX_COORDINATE);
/** @type {(x: number, y: number, name: string, most?: number) => Vec} */
const checkedVec = (x, y, name, most = MAX_MOVE) => vec(between(x, name, -most, most), between(y, name, -most, most));
/** @type {(value: any, name: string) => Vec} */
const toVec = (value, name) => checkedVec(value?.x ?? value?.[0], value?.y ?? value?.[1], name, MAX_COORDINATE);
/** @type {(value: number, name: string) => number} */
const layerBits = (value, name) =>
  Number.isInteger(value) && abs(value) <= ALL_LAYERS
    ? value | 0
    : refuse(name, "an integer of at most 32 bits", value);
const isObject = (/** @type {unknown} */ value) => typeof value === "object" && !!value && !Array.isArray(value);
/** One item or several, as an array. @type {(value: any) => any[]} */
const several = (value) => (typeof value === "object" && value?.[Symbol.iterator] ? [...value] : [value]);

/** Returns an object of options, refusing a misspelt one. @type {<T>(options: T, ...names: string[]) => T} */
const known = (options, ...names) => {
  if (!isObject(options)) refuse("the options", `an object with any of ${names.join(", ")}`, options);
  for (const name in options)
    if (!names.includes(name)) fail(`no option ${brief(name)}; there are ${names.join(", ")}`);
  return options;
};

/** The kinds that the editor offers, and those of every hitbox made so far. */
const knownKinds = new Set(["solid", "hurt", "hit", "push", "sensor", "muzzle"]);
/** @type {Map<string, Set<string>>} */
const kindSets = new Map();

/** The one shared set of these kinds, or null for all. Warns once of a likely typo. @param {Kinds} [kinds] */
function kindSet(kinds) {
  if (kinds == null) return null;
  const names = [...new Set(several(kinds))].sort();
  if (names.some((name) => typeof name !== "string")) refuse("kinds", "a kind or several, as text", kinds);
  return cached(kindSets, JSON.stringify(names), () => {
    const unknown = names.filter((name) => !knownKinds.has(name));
    if (unknown.length)
      console.warn(`No hitbox has the kind ${brief(unknown[0])}; the kinds are ${brief([...knownKinds], 200)}`);
    return new Set(names);
  });
}

/** @type {(item: { kind: string }, kinds: Set<string> | null) => boolean} */
const isOfKind = (item, kinds) => !kinds || kinds.has(item.kind);

/** @type {<T extends { name: string }>(items: readonly T[], name: string, what: string) => T} */
const named = (items, name, what) =>
  items.find((item) => item.name === name) ??
  fail(
    `no ${what} ${brief(name)}; there are ${brief(
      items.map((item) => item.name),
      200,
    )}`,
  );

// ------------------------------------------------------------------------------------------------------------ Boxes

/** An AABB by its centre and half extents, and a node of a BVH: a leaf has an `item`, and a branch two children. */
class Box {
  /** @type {Box | null} */ left = null;
  /** @type {Box | null} */ right = null;
  /** @type {any} */ item = null;

  constructor(x = 0, y = 0, halfWidth = 0, halfHeight = 0) {
    this.x = x;
    this.y = y;
    this.halfWidth = halfWidth;
    this.halfHeight = halfHeight;
  }

  /** The AABB of some points or boxes, grown by a margin. @param {(Vec & Partial<Box>)[]} items */
  static around(items, margin = 0) {
    const x1 = greatest(items, (it) => it.x + (it.halfWidth ?? 0));
    const y1 = greatest(items, (it) => it.y + (it.halfHeight ?? 0));
    const x0 = -greatest(items, (it) => (it.halfWidth ?? 0) - it.x);
    const y0 = -greatest(items, (it) => (it.halfHeight ?? 0) - it.y);
    return new Box((x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2 + margin, (y1 - y0) / 2 + margin);
  }

  /** A BVH over at least one leaf, split at the median of the longer axis. @param {Box[]} leaves @returns {Box} */
  static tree(leaves) {
    if (leaves.length === 1) return leaves[0];
    const node = Box.around(leaves);
    const sorted = [...leaves].sort(node.halfWidth > node.halfHeight ? (a, b) => a.x - b.x : (a, b) => a.y - b.y);
    node.left = Box.tree(sorted.splice(0, sorted.length >> 1));
    node.right = Box.tree(sorted);
    return node;
  }

  /** @param {unknown} item */
  holding(item) {
    this.item = item;
    return this;
  }

  /**
   * Visits the item of each leaf that a moving box may touch.
   * @param {Box} box @param {Vec} move @param {(item: any) => void} visit
   */
  search(box, move, visit) {
    const x = this.x - box.x;
    const y = this.y - box.y;
    const margin = SKIN + 1e-14 * (abs(x) + abs(y) + abs(move.x) + abs(move.y));
    const width = this.halfWidth + box.halfWidth + margin;
    const height = this.halfHeight + box.halfHeight + margin;
    if (abs(x - move.x / 2) > width + abs(move.x / 2) || abs(y - move.y / 2) > height + abs(move.y / 2)) return;
    if (abs(x * move.y - y * move.x) > width * abs(move.y) + height * abs(move.x)) return;
    if (this.item) visit(this.item);
    this.left?.search(box, move, visit);
    this.right?.search(box, move, visit);
  }
}

// ----------------------------------------------------------------------------------------------------------- Meshes
// Rings wind positively (from +x toward +y), and holes the other way. Within a zone, equal vertices are one object.

const STRAIGHT = 1e-12; // radians; a smaller bend is rounding noise on a straight line
const MAX_CORNERS = 8; // of one convex piece
const CIRCLE_CORNERS = 64; // of a circle drawn as a polygon, which lies inside by at most 0.13% of the radius

/** @type {(ring: Vec[]) => [Vec, Vec][]} */
const edgesOf = (ring) => ring.map((point, i) => [point, ring[(i + 1) % ring.length]]);
/** Twice the signed area of a triangle. @type {(a: Vec, b: Vec, c: Vec) => number} */
const side = (a, b, c) => cross(sub(b, a), sub(c, a));
const area = (/** @type {Vec[]} */ ring) => edgesOf(ring).reduce((sum, [a, b]) => sum + side(ring[0], a, b), 0) / 2;
const fan = (/** @type {Vec[]} */ ring) => ring.slice(2).map((point, i) => [ring[0], ring[i + 1], point]);

/** @type {(centre: Vec, rx: number, ry: number) => Vec[]} */
const ellipse = ({ x, y }, rx, ry) =>
  Array.from({ length: CIRCLE_CORNERS }, (_, i) => rotation((360 * i) / CIRCLE_CORNERS)).map(({ cos, sin }) =>
    vec(x + rx * cos, y + ry * sin),
  );

/**
 * 1 for a convex corner, 0 for a straight line, -1 for a reflex corner or a reversal.
 * @param {Vec[]} ring @param {number} i
 */
function bend(ring, i) {
  const before = sub(ring[i], ring[(i || ring.length) - 1]);
  const after = sub(ring[(i + 1) % ring.length], ring[i]);
  const sine = cross(before, after);
  return abs(sine) <= STRAIGHT * dot(before, after) ? 0 : sine > 0 ? 1 : -1;
}
const corners = (/** @type {Vec[]} */ ring) => ring.filter((_, i) => bend(ring, i));

/**
 * Merges triangles across their shared edges, longest first, into convex rings, largest first.
 * @param {Vec[][]} triangles
 */
function convexPieces(triangles) {
  const rings = new Set(triangles);
  /** The ring that has each edge, by the edge's start and end. @type {Map<Vec, Map<Vec, Vec[]>>} */
  const owners = new Map();
  const own = (/** @type {Vec[]} */ ring) =>
    edgesOf(ring).forEach(([a, b]) => cached(owners, a, () => new Map()).set(b, ring));
  /** @type {(ring: Vec[], start: Vec) => Vec[]} */
  const from = (ring, start) => [...ring.slice(ring.indexOf(start)), ...ring.slice(0, ring.indexOf(start))];
  triangles.forEach(own);
  const shared = triangles.flatMap(edgesOf).filter(([a, b]) => (a.x - b.x || a.y - b.y) < 0 && owners.get(b)?.has(a));
  shared.sort((e, f) => length(sub(...f)) - length(sub(...e)));
  // A merge that would leave a reflex corner at an interior vertex may be possible on the second pass.
  for (const [a, b] of [...shared, ...shared]) {
    const first = owners.get(a)?.get(b);
    const second = owners.get(b)?.get(a);
    if (!first || !second || !rings.has(first) || !rings.has(second) || first === second) continue;
    let [there, back] = [from(first, b), from(second, a)];
    while (min(there.length, back.length) > 3 && there.at(-2) === back[1])
      [there, back] = [there.slice(0, -1), back.slice(1)];
    while (min(there.length, back.length) > 3 && there[1] === back.at(-2))
      [there, back] = [there.slice(1), back.slice(0, -1)];
    const ring = [...there.slice(0, -1), ...back.slice(0, -1)];
    if (ring.length > 8 * MAX_CORNERS || ring.some((_, i) => bend(ring, i) < 0) || corners(ring).length > MAX_CORNERS)
      continue;
    rings.delete(first);
    rings.delete(second);
    rings.add(ring);
    own(ring);
  }
  return [...rings].map((ring) => (ring.length > 3 ? corners(ring) : ring)).sort((a, b) => area(b) - area(a));
}

/** For each vertex, the ends of the edges from it that no opposite edge cancels. @param {Vec[][]} edges */
function unpaired(edges) {
  /** @type {Map<Vec, Set<Vec>>} */
  const onward = new Map();
  for (const [a, b] of edges) if (!onward.get(b)?.delete(a)) cached(onward, a, () => new Set()).add(b);
  return onward;
}

/** The boundary of some triangles, as rings. @param {Vec[][]} triangles */
function outlines(triangles) {
  if (!triangles.length) return [];
  const boundary = [...unpaired(triangles.flatMap(edgesOf))].flatMap(([a, ends]) => [...ends].map((b) => [a, b]));
  const vertices = Box.tree([...new Set(boundary.flat())].map((point) => Box.around([point]).holding(point)));
  // Edges are split at T-junctions, so that the parts which run opposite each other cancel too.
  const onward = unpaired(
    boundary.flatMap(([a, b]) => {
      /** @type {Vec[]} */
      const stops = [];
      vertices.search(Box.around([a]), sub(b, a), (point) => stops.push(point));
      return edgesOf(stops.sort((p, q) => dot(sub(p, q), sub(b, a)))).slice(0, -1);
    }),
  );
  const rings = [];
  for (const start of onward.keys()) {
    const path = [start];
    for (let ways; (ways = onward.get(path[path.length - 1]))?.size; ) {
      // Where islands meet at a point, the sharpest inward corner stays on the same one.
      const here = path[path.length - 1];
      const heading = sub(here, path.at(-2) ?? here);
      const next = least([...ways], (way) => [
        -Math.atan2(cross(heading, sub(way, here)), dot(heading, sub(way, here))),
      ]);
      ways.delete(next);
      const seen = path.indexOf(next);
      if (seen < 0) path.push(next);
      else rings.push(corners([next, ...path.splice(seen + 1)]));
    }
  }
  return rings.filter((ring) => ring.length > 2);
}

/** Triangulates an outline of either winding by ear clipping. @param {Vec[]} points */
function triangulate(points) {
  const ring = corners(edgesOf(points).flatMap(([a, b]) => (length(sub(a, b)) ? [a] : [])));
  if (ring.length < 3 || !ring.some((point) => side(ring[0], ring[1], point)))
    fail("a polygon needs at least three points that are not on one line");
  const edges = edgesOf(ring);
  const tree = Box.tree(edges.map((edge) => Box.around(edge).holding(edge)));
  for (const [a, b] of edges) {
    tree.search(Box.around([a]), sub(b, a), ([c, d]) => {
      if (a === c || a === d || b === c || side(a, b, c) * side(a, b, d) > 0 || side(c, d, a) * side(c, d, b) > 0)
        return;
      fail(`the polygon's outline crosses or touches itself between (${a.x}, ${a.y}) and (${b.x}, ${b.y})`);
    });
  }
  if (area(ring) < 0) ring.reverse();
  const reflex = ring.filter((_, i) => bend(ring, i) < 0);
  const triangles = [];
  for (let at = 0, misses = 0; ring.length > 3; at = (at + 1) % ring.length) {
    const ear = [ring[(at || ring.length) - 1], ring[at], ring[(at + 1) % ring.length]];
    const sides = edgesOf(ear);
    const blocks = (/** @type {Vec} */ point) =>
      !ear.includes(point) && sides.every(([a, b]) => side(a, b, point) >= 0);
    if (bend(ring, at) === 0 || (bend(ring, at) > 0 && !reflex.some(blocks))) {
      triangles.push(ear);
      ring.splice(at, 1);
      misses = 0;
    } else if (++misses > ring.length) fail("the polygon's outline touches itself");
  }
  return [...triangles, ring];
}

// --------------------------------------------------------------------------------------------------------- Hitboxes

/** @typedef {Vec & { radius: number }} Circle */
/** @typedef {{ name: string, kind: string, position: Vec, angle: number, properties: Properties }} Point */
/** @typedef {{ name: string, step: number, properties: Properties }} AnimationEvent `step` indexes its frames. */
/**
 * @typedef {{ name: string, frames: number[], durationsMs: number[], durationMs: number, loop: boolean,
 *   events: AnimationEvent[], properties: Properties }} Animation
 */
/**
 * @typedef {{ name: string, zones: Zone[], points: Point[], properties: Properties, image: string | null,
 *   size: { width: number, height: number }, origin: Vec, region: (Vec & { width: number, height: number }) | null,
 *   trimOffset: Vec, rotated: boolean, flippedX: boolean, flippedY: boolean, imageFrame: number,
 *   transparent: string | null }} Frame Its art's fields are the file's: pixels, with y down.
 */
/** @typedef {{ kind?: string, properties?: Properties }} ShapeOptions */

/** A named area of one frame, in world units about the frame's origin. All bodies of a hitbox share it. */
export class Zone {
  /** @type {Vec[][] | undefined} */ #pieces;
  /** @type {Vec[][] | undefined} */ #outlines;

  /**
   * @param {{ name: string, kind: string, index: number, properties: Properties }} label
   * @param {Vec[][]} rings Triangles of either winding, or the two ends of a segment.
   * @param {Circle[]} circles
   */
  constructor({ name, kind, index, properties }, rings, circles) {
    /** @type {Map<string, Vec>} */
    const vertices = new Map();
    this.name = name;
    this.kind = kind;
    this.index = index;
    this.properties = properties;
    this.circles = circles;
    this.triangles = rings
      .filter(([a, b, c]) => c && abs(side(a, b, c)) > STRAIGHT * abs((b.x - a.x) * (c.y - a.y)))
      .map(([a, b, c]) => (side(a, b, c) > 0 ? [a, b, c] : [a, c, b]))
      .map((ring) => ring.map((point) => cached(vertices, `${point.x} ${point.y}`, () => point)));
    if (rings[0]?.length === 2) this.#pieces = this.#outlines = rings;
    knownKinds.add(kind);
  }

  /** The triangles merged into convex rings of 3 to 8 points. A segment has 2. */
  get pieces() {
    return (this.#pieces ??= convexPieces(this.triangles));
  }

  /** The boundary of the triangles: outer rings wound positively, and holes the other way. */
  get outlines() {
    return (this.#outlines ??= outlines(this.triangles));
  }
}

/** The frames and animations of one sprite. Make one with `load`, or with a static method. */
export class Hitbox {
  #indices;

  /**
   * @param {Frame[]} frames @param {Animation[]} animations @param {"up" | "down" | null} yAxis
   * @param {Properties} properties
   */
  constructor(frames, animations = [], yAxis = null, scale = vec(1, 1), properties = {}) {
    this.frames = frames;
    /** @type {Record<string, Animation>} */
    this.animations = Object.setPrototypeOf(Object.fromEntries(animations.map((each) => [each.name, each])), null);
    /** Null for a plain shape, which works with either axis. */
    this.yAxis = yAxis;
    /** World units per pixel. */
    this.scale = scale;
    this.properties = properties;
    this.#indices = new Map(frames.map((frame, index) => [frame.name, index]));
  }

  /** The index of the frame of this name. @param {string} name */
  frameIndex(name) {
    return this.#indices.get(name) ?? this.frames.indexOf(named(this.frames, name, "frame"));
  }

  /** The animation of this name. @param {string} name */
  animation(name) {
    return this.animations[name] ?? named(Object.values(this.animations), name, "animation");
  }

  /** The index of the frame that shows `ms` into an animation. @param {string} animation @param {number} ms */
  frameAt(animation, ms) {
    const { frames, durationsMs, durationMs, loop } = this.animation(animation);
    const time = loop && durationMs ? finite(ms, "ms") % durationMs : max(finite(ms, "ms"), 0);
    let end = time < 0 ? -durationMs : 0;
    return frames.find((_, step) => time < (end += durationsMs[step])) ?? frames[frames.length - 1];
  }

  /** A centred circle. @param {number} radius @param {ShapeOptions} options */
  static circle(radius, options = {}) {
    return plainShape([], [{ x: 0, y: 0, radius: positive(radius, "radius") }], options);
  }

  /** A centred box. @param {number} width @param {number} height @param {ShapeOptions} options */
  static box(width, height, options = {}) {
    return plainShape(fan(rectangle(positive(width, "width") / 2, positive(height, "height") / 2)), [], options);
  }

  /**
   * A line with no thickness, or a point.
   * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {ShapeOptions} options
   */
  static segment(x0, y0, x1, y1, options = {}) {
    const [a, b] = [toVec([x0, y0], "the start"), toVec([x1, y1], "the end")];
    return length(sub(a, b)) ? plainShape([[a, b]], [], options) : plainShape([], [{ ...a, radius: 0 }], options);
  }

  /**
   * An outline, convex or not, that does not cross itself.
   * @param {Iterable<VecLike>} points @param {ShapeOptions} options
   */
  static polygon(points, options = {}) {
    return plainShape(triangulate(several(points).map((point) => toVec(point, "a point's coordinate"))), [], options);
  }
}

/** The corners of a centred box. @type {(x: number, y: number) => Vec[]} */
const rectangle = (x, y) => [vec(-x, -y), vec(x, -y), vec(x, y), vec(-x, y)];

/** A hitbox of one zone, `hull`. @param {Vec[][]} rings @param {Circle[]} circles @param {ShapeOptions} options */
function plainShape(rings, circles, options) {
  const { kind = "solid", properties = {} } = known(options, "kind", "properties");
  if (typeof kind !== "string") refuse("kind", "text", kind);
  if (!isObject(properties)) refuse("properties", "an object", properties);
  const box = Box.around([...rings.flat(), ...circles], circles[0]?.radius);
  const size = [abs(box.x) + box.halfWidth, abs(box.y) + box.halfHeight].map((half) =>
    clamp(Math.ceil(2 * half), 1, MAX_COORDINATE),
  );
  const zone = new Zone({ name: "hull", kind, index: 0, properties: { ...properties } }, rings, circles);
  return new Hitbox([{ ...readFrame(new Field({ name: "shape", size }, ""), vec(1, 1)), zones: [zone] }]);
}

// ---------------------------------------------------------------------------------------------------------- Loading

/** A value in the file, with the path that an error names. Each method checks the value's type and returns it. */
class Field {
  /** @param {any} value @param {string} path */
  constructor(value, path) {
    this.value = value;
    this.path = path;
  }

  /** @param {boolean} isValid @param {string} wanted */
  expect(isValid, wanted) {
    if (isValid) return this.value;
    return fail(
      `${this.path}: ${this.value === undefined ? "missing" : `expected ${wanted}, found ${brief(this.value)}`}`,
    );
  }

  /** A member of this object, required unless it has a default. @param {string} key @param {unknown} [fallback] */
  get(key, fallback) {
    const { [key]: value = fallback } = this.expect(isObject(this.value), "an object");
    return new Field(value, this.path ? `${this.path}.${key}` : key);
  }

  /** @returns {Field[]} */
  list(fewest = 0, most = Infinity) {
    const count = Array.isArray(this.value) ? this.value.length : -1;
    const size =
      fewest === most ? ` of ${most}` : count > most ? ` of at most ${most}` : fewest ? ` of at least ${fewest}` : "";
    this.expect(count >= fewest && count <= most, `a list${size}`);
    return Array.from(this.value, (value, index) => new Field(value, `${this.path}[${index}]`));
  }

  /** A list of objects with unique names. */
  named(fewest = 0, most = Infinity) {
    const items = this.list(fewest, most);
    const names = new Set([""]);
    for (const name of items.map((item) => item.get("name")))
      names.add(name.expect(!names.has(name.text()), "a name of its own"));
    return items;
  }

  /** @returns {number} */
  number(low = -MAX_COORDINATE, high = MAX_COORDINATE) {
    return this.expect(
      typeof this.value === "number" && this.value >= low && this.value <= high,
      `a number from ${low} to ${high}`,
    );
  }

  /** @returns {number} */
  integer(low = 0, high = MAX_COORDINATE) {
    return this.expect(
      Number.isInteger(this.value) && this.value >= low && this.value <= high,
      `an integer from ${low} to ${high}`,
    );
  }

  vec(factor = vec(1, 1), low = -MAX_COORDINATE) {
    const [x, y] = this.list(2, 2).map((item) => item.number(low));
    return vec(x * factor.x, y * factor.y);
  }

  /** @returns {string} */
  text() {
    return this.expect(typeof this.value === "string", "text");
  }

  /** @returns {boolean} */
  flag() {
    return this.expect(typeof this.value === "boolean", "true or false");
  }

  /** A copy of this object's `properties`. @returns {Properties} */
  properties() {
    const field = this.get("properties", {});
    return { ...field.expect(isObject(field.value), "an object") };
  }
}

/**
 * Reads a hitbox file from its text, its UTF-8 bytes or its parsed JSON. An error names the field and the cause.
 * @param {string | ArrayBuffer | Uint8Array | object} source
 * @param {{ yAxis?: "up" | "down", scale?: number | VecLike }} options
 *   `scale` is world units per pixel. Left out, each stays as in the file.
 */
export function load(source, options = {}) {
  const { yAxis, scale } = known(options, "yAxis", "scale");
  if (yAxis != null && yAxis !== "up" && yAxis !== "down") refuse("yAxis", '"up" or "down"', yAxis);
  const file = new Field(parse(source), "");
  if (file.value?.format !== "hitbox") fail('not a hitbox file: it lacks "format": "hitbox"');
  const version = file.get("version").integer(1);
  if (version > 1) fail(`version: ${version} is newer than this runtime reads (1); update it`);
  const axis = file.get("y_axis", "up");
  const storedAxis = axis.expect(axis.value === "up" || axis.value === "down", '"up" or "down"');
  const stored = file.get("scale", [1, 1]).vec(vec(1, 1), 1 / MAX_COORDINATE);
  const wanted = scale == null ? stored : toVec(typeof scale === "object" ? scale : [scale, scale], "scale");
  const factor = vec(positive(wanted.x, "scale") / stored.x, positive(wanted.y, "scale") / stored.y);
  if (yAxis && yAxis !== storedAxis) factor.y *= -1;
  const frames = file
    .get("frames")
    .named(1, 65_536)
    .map((frame) => readFrame(frame, factor));
  const animations = file
    .get("animations", [])
    .named()
    .map((each) => readAnimation(each, frames.length));
  return new Hitbox(frames, animations, yAxis ?? storedAxis, wanted, file.properties());
}

/** @param {unknown} source */
function parse(source) {
  if (source instanceof Promise || Object(source).text instanceof Function) {
    fail("load takes a file's contents: load(await response.text())");
  }
  const text =
    source instanceof ArrayBuffer || source instanceof Uint8Array ? new TextDecoder().decode(source) : source;
  try {
    return typeof text === "string" ? JSON.parse(text.replace(/^\uFEFF/, "")) : text;
  } catch (error) {
    return fail(`not JSON (${String(error).replace(/\s+/g, " ")}); load takes a file's contents, not its path or URL`);
  }
}

/** @param {Field} frame @param {Vec} factor From the file's units and axis to the game's. @returns {Frame} */
function readFrame(frame, factor) {
  const [width, height] = frame
    .get("size")
    .list(2, 2)
    .map((item) => item.integer(1));
  const vertices = frame
    .get("vertices", [])
    .list(0, 100_000)
    .map((item) => item.vec(factor));
  const region =
    frame.value.region === undefined
      ? null
      : frame
          .get("region")
          .list(4, 4)
          .map((item) => item.integer());
  const colourKey = frame.value.editor?.transparent;
  return {
    name: frame.value.name,
    zones: frame
      .get("zones", [])
      .named()
      .map((zone, index) => readZone(zone, index, vertices, factor)),
    points: frame
      .get("points", [])
      .named()
      .map((point) => readPoint(point, factor)),
    properties: frame.properties(),
    image: frame.get("image", "").text().replaceAll("\\", "/") || null,
    size: { width, height },
    origin: frame.get("origin", [width / 2, height / 2]).vec(),
    region: region && { x: region[0], y: region[1], width: region[2], height: region[3] },
    trimOffset: frame.get("trim_offset", [0, 0]).vec(),
    rotated: frame.get("rotated", false).flag(),
    flippedX: frame.get("flipped_x", false).flag(),
    flippedY: frame.get("flipped_y", false).flag(),
    imageFrame: frame.get("image_frame", 0).integer(),
    transparent: typeof colourKey === "string" && /^#[0-9a-f]{6}$/i.test(colourKey) ? colourKey.toLowerCase() : null,
  };
}

const isUniform = (/** @type {Vec} */ factor) => abs(factor.x - abs(factor.y)) <= 1e-12 * factor.x;

/** @param {Field} zone @param {number} index @param {Vec[]} vertices @param {Vec} factor */
function readZone(zone, index, vertices, factor) {
  /** @type {(key: string, most: number) => Vec[][]} */
  const rings = (key, most) =>
    zone
      .get(key, [])
      .list()
      .map((ring) => ring.list(3, most).map((item) => vertices[item.integer(0, vertices.length - 1)]));
  const triangles = rings("triangles", 3);
  rings("convex", MAX_CORNERS); // checked, but the triangles define the shape
  const circles = [];
  for (const [x, y, size] of zone
    .get("circles", [])
    .list()
    .map((item) => item.list(3, 3))) {
    const centre = vec(x.number() * factor.x, y.number() * factor.y);
    const radius = size.expect(size.number() > 0, "a radius above zero");
    if (isUniform(factor)) circles.push({ ...centre, radius: radius * factor.x });
    else triangles.push(...fan(ellipse(centre, radius * factor.x, radius * abs(factor.y))));
  }
  const kind = zone.get("kind", "solid").text();
  return new Zone({ name: zone.value.name, kind, index, properties: zone.properties() }, triangles, circles);
}

/** @param {Field} point @param {Vec} factor @returns {Point} */
function readPoint(point, factor) {
  const kind = point.get("kind", "muzzle").text();
  const { angle, cos, sin } = rotation(point.get("angle", 0).number());
  const scaled = isUniform(factor) ? angle * Math.sign(factor.y) : Math.atan2(sin * factor.y, cos * factor.x) / RADIANS;
  knownKinds.add(kind);
  const position = point.get("position").vec(factor);
  return { name: point.value.name, kind, position, angle: wrap(scaled), properties: point.properties() };
}

/** @param {Field} animation @param {number} frameCount @returns {Animation} */
function readAnimation(animation, frameCount) {
  const frames = animation
    .get("frames")
    .list(1)
    .map((item) => item.integer(0, frameCount - 1));
  const durationsMs = animation
    .get("durations_ms")
    .list(frames.length, frames.length)
    .map((item) => item.number(0));
  // Anything else under `events` is no error: a file may have used that name for a field of its own.
  const events = (Array.isArray(animation.value.events) ? /** @type {any[]} */ (animation.value.events) : [])
    .filter((event) => Number.isInteger(event?.step) && event.step in frames && typeof event.name === "string")
    .filter(({ name, properties = {} }) => name && isObject(properties))
    .map(({ name, step, properties }) => ({ name, step, properties: { ...properties } }));
  const durationMs = durationsMs.reduce((sum, ms) => sum + ms);
  const loop = animation.get("loop", true).flag();
  return {
    name: animation.value.name,
    frames,
    durationsMs,
    durationMs,
    loop,
    events,
    properties: animation.properties(),
  };
}

// ----------------------------------------------------------------------------------------------------------- Shapes
// A Shape has a Part for each zone, and a Part has convex Pieces. They are built once for each frame and flip.

/** A convex polygon wound positively, a segment (two points), or a circle (one point and a radius). */
class Convex {
  /** @param {Vec[]} points @param {Vec[]} normals Outward, one for each edge; a segment has one across each end too. */
  constructor(points, normals, radius = 0) {
    this.points = points;
    this.normals = normals;
    this.radius = radius;
    this.isCircle = points.length === 1;
  }

  /** The greatest extent along a direction, or with a sign of -1 against it. @param {Vec} direction */
  support(direction, sign = 1) {
    const { points } = this;
    let most = -Infinity;
    for (let i = 0; i < points.length; i++) {
      const extent = sign * dot(points[i], direction);
      if (extent > most) most = extent;
    }
    return most + this.radius;
  }
}

/** A convex piece of a zone, in its frame's own coordinates. */
class Piece extends Convex {
  /** @param {Zone} zone @param {number} index @param {Vec[]} points */
  constructor(zone, index, points, radius = 0) {
    const normals = points.length > 1 ? edgesOf(points).map(([a, b]) => unit(perpendicular(sub(a, b)))) : [];
    super(points, points.length === 2 ? normals.flatMap((normal) => [normal, perpendicular(normal)]) : normals, radius);
    this.zone = zone;
    this.index = index;
    this.box = Box.around(points, radius).holding(this);
    /** Whether this is a segment or a point. Two such can cross without ever overlapping. */
    this.isThin = points.length < 3 && !radius;
    /** The points as x, y. */
    this.coordinates = Float64Array.from(points.flatMap(({ x, y }) => [x, y]));
    /** The edges as normal x, normal y, offset; and those of them that are not sides of the box. */
    const edges = this.normals.map((normal) => [normal.x, normal.y, this.support(normal)]);
    this.edges = Float64Array.from(edges.flat());
    this.oblique = Float64Array.from(edges.filter(([x, y]) => x && y).flat());
  }
}

class Part {
  /** @type {Shape[] | undefined} */ #islands;

  /** @param {Piece[]} pieces At least one, all of one zone. */
  constructor(pieces) {
    this.pieces = pieces;
    this.zone = pieces[0].zone;
    this.tree = Box.tree(pieces.map((piece) => piece.box));
    this.radius = greatest(pieces, (piece) => greatest(piece.points, length) + piece.radius);
  }

  /** The groups of pieces that share corners. */
  get islands() {
    if (this.#islands) return this.#islands;
    /** @type {Map<string, Piece[]>} */
    const byCorner = new Map();
    const meetingAt = (/** @type {Vec} */ { x, y }) => cached(byCorner, `${x} ${y}`, () => []);
    for (const piece of this.pieces) for (const point of piece.points) meetingAt(point).push(piece);
    const left = new Set(this.pieces);
    this.#islands = [];
    for (const first of left) {
      const island = new Set([first]);
      for (const piece of island) {
        left.delete(piece);
        for (const neighbour of piece.points.flatMap(meetingAt)) island.add(neighbour);
      }
      this.#islands.push(new Shape([new Part([...island])]));
    }
    return this.#islands;
  }
}

class Shape {
  /** For each frame, its shapes by flip. @type {WeakMap<Frame, Shape[]>} */
  static #built = new WeakMap();
  /** @type {Map<Set<string>, Shape> | undefined} */ #subsets;

  /** @param {Part[]} parts */
  constructor(parts) {
    this.parts = parts;
    this.box = parts.length ? Box.around(parts.map((part) => part.tree)) : new Box();
    /** The parts' boxes as x, y, half width, half height. */
    this.boxes = Float64Array.from(parts.flatMap(({ tree }) => [tree.x, tree.y, tree.halfWidth, tree.halfHeight]));
    /** The bounding radius about the origin, which holds at any rotation. */
    this.radius = max(
      0,
      greatest(parts, (part) => part.radius),
    );
  }

  /** @param {Frame} frame @param {boolean} flipX @param {boolean} flipY */
  static of(frame, flipX, flipY) {
    const shapes = Shape.#built.get(frame) ?? [];
    Shape.#built.set(frame, shapes);
    const flip = (/** @type {Vec} */ { x, y }) => vec(flipX ? -x : x, flipY ? -y : y);
    const piecesOf = (/** @type {Zone} */ zone) => [
      ...zone.pieces.map((ring, i) => new Piece(zone, i, flipX === flipY ? ring.map(flip) : ring.map(flip).reverse())),
      ...zone.circles.map((circle, i) => new Piece(zone, zone.pieces.length + i, [flip(circle)], circle.radius)),
    ];
    return (shapes[+flipX + 2 * +flipY] ??= new Shape(
      frame.zones.map(piecesOf).flatMap((pieces) => (pieces.length ? [new Part(pieces)] : [])),
    ));
  }

  /** The shape made of the zones of these kinds. @param {Set<string> | null} kinds @returns {Shape} */
  only(kinds) {
    if (!kinds) return this;
    let subset = (this.#subsets ??= new Map()).get(kinds);
    if (!subset) this.#subsets.set(kinds, (subset = new Shape(partsOfKinds(this.parts, kinds))));
    return subset;
  }
}

/** @type {(parts: Part[], kinds: Set<string>) => Part[]} */
const partsOfKinds = (parts, kinds) => parts.filter((part) => kinds.has(part.zone.kind));

/** A shape with a pose. In a sweep it also moves and rotates about its position, evenly as t goes from 0 to 1. */
class Placed {
  x = 0;
  y = 0;
  angle = 0;
  cos = 1;
  sin = 0;
  scale = 1;
  move = ZERO;
  turn = 0;

  /** @param {Body} body @param {Shape} shape */
  constructor(body, shape) {
    this.body = body;
    this.shape = shape;
  }

  get radius() {
    return this.shape.radius * this.scale;
  }

  /** A copy at rest, with another shape or position. @param {Vec} position */
  copy(shape = this.shape, position = /** @type {Vec} */ (this)) {
    const copy = new Placed(this.body, shape);
    copy.x = position.x;
    copy.y = position.y;
    copy.angle = this.angle;
    copy.cos = this.cos;
    copy.sin = this.sin;
    copy.scale = this.scale;
    return copy;
  }

  /** A copy with only the zones of these kinds. @param {Kinds} [kinds] */
  only(kinds) {
    return this.copy(this.shape.only(kindSet(kinds)));
  }

  /** A copy in motion. @param {Vec} move */
  moving(move, turn = 0) {
    const copy = this.copy();
    const [first, ...others] = this.shape.parts;
    const isWheel = !others.length && first?.pieces.every(({ points }) => points.length === 1 && !length(points[0]));
    copy.move = move;
    copy.turn = isWheel ? 0 : turn;
    return copy;
  }

  /** @param {number} t @returns {{ cos: number, sin: number }} */
  rotationAt(t) {
    return t && this.turn ? rotation((this.angle % 360) + this.turn * t) : this;
  }

  /** @param {Vec} point */
  toWorld(point) {
    return add(this, rotate(point, this), this.scale);
  }

  /** A piece scaled, rotated as at time t, and moved by an offset. @param {Piece} piece */
  place(piece, offset = ZERO, t = 0) {
    const by = this.rotationAt(t);
    const points = piece.points.map((point) => add(offset, rotate(point, by), this.scale));
    return new Convex(
      points,
      piece.normals.map((normal) => rotate(normal, by)),
      piece.radius * this.scale,
    );
  }

  /** Sets a box to a loose AABB of the shape, and returns it. */
  aabb(box = new Box()) {
    const { x, y, halfWidth, halfHeight } = this.shape.box;
    const cos = this.cos * this.scale;
    const sin = this.sin * this.scale;
    box.x = this.x + (cos * x - sin * y);
    box.y = this.y + (sin * x + cos * y);
    box.halfWidth = abs(cos) * halfWidth + abs(sin) * halfHeight + EPSILON;
    box.halfHeight = abs(sin) * halfWidth + abs(cos) * halfHeight + EPSILON;
    return box;
  }

  /** The pieces that a moving circle may touch, in the file's order. @param {Vec} centre @param {number} radius */
  piecesNear(centre, radius, move = ZERO) {
    if (this.turn) return this.shape.parts.flatMap((part) => part.pieces);
    const back = { cos: this.cos / this.scale, sin: -this.sin / this.scale };
    const { x, y } = rotate(sub(centre, this), back);
    const half = (radius + FLUSH) / this.scale;
    const [box, along] = [new Box(x, y, half, half), rotate(move, back)];
    /** @type {Piece[]} */
    const pieces = [];
    for (const part of this.shape.parts) part.tree.search(box, along, (piece) => pieces.push(piece));
    return pieces.sort((p, q) => p.zone.index - q.zone.index || p.index - q.index);
  }

  /** The zones that a convex area touches. @param {Convex} area About `centre`. @param {Vec} centre */
  zonesIn(area, centre) {
    const near = this.piecesNear(centre, greatest(area.points, length) + area.radius);
    const touched = near.filter((piece) => new Difference(area, this.place(piece, sub(this, centre))).gap <= EPSILON);
    return [...new Set(touched.map((piece) => piece.zone))];
  }
}

// --------------------------------------------------------------------------------------------------------- Overlaps
// The inner loop, which allocates nothing and transforms no polygon whole. It descends two zones' BVHs, testing their
// nodes as oriented boxes, and ends in the separating-axis test (SAT) of two pieces. Against a piece that is a box, the
// test of their nodes has tried the axis-aligned edges already, so two boxes need nothing more.

/** Takes one shape's coordinates to another's. `slack` is EPSILON in the other's units. */
class Transform {
  x = 0;
  y = 0;
  cos = 1;
  sin = 0;
  scale = 1;
  slack = EPSILON;

  /** @param {Placed} from @param {Placed} to */
  set(from, to) {
    const shrink = 1 / to.scale;
    const x = (from.x - to.x) * shrink;
    const y = (from.y - to.y) * shrink;
    this.x = to.cos * x + to.sin * y;
    this.y = to.cos * y - to.sin * x;
    this.cos = to.cos * from.cos + to.sin * from.sin;
    this.sin = to.cos * from.sin - to.sin * from.cos;
    this.scale = from.scale * shrink;
    this.slack = EPSILON * shrink;
  }
}

const aToB = new Transform();
const bToA = new Transform();
/** The pieces that `treesTouch` last found touching. */
const witness = /** @type {{ p: Piece, q: Piece }} */ ({});

/**
 * Visits each touching pair of zones, by a's order and then b's, until `visit` returns true. Returns whether it did.
 * @param {Placed} a @param {Placed} b @param {(zoneA: Zone, zoneB: Zone) => boolean | void} visit
 */
function touchingZones(a, b, visit, shapeA = a.shape, shapeB = b.shape) {
  aToB.set(a, b);
  bToA.set(b, a);
  const { cos, sin, scale, slack } = aToB;
  const { boxes } = shapeB;
  for (const { tree, zone } of shapeA.parts) {
    // The zone's AABB in b's coordinates rules out most of b's zones.
    const x = (cos * tree.x - sin * tree.y) * scale + aToB.x;
    const y = (sin * tree.x + cos * tree.y) * scale + aToB.y;
    const width = (abs(cos) * tree.halfWidth + abs(sin) * tree.halfHeight) * scale + slack;
    const height = (abs(sin) * tree.halfWidth + abs(cos) * tree.halfHeight) * scale + slack;
    for (let i = 0; i < boxes.length; i += 4) {
      if (+(abs(x - boxes[i]) > width + boxes[i + 2]) | +(abs(y - boxes[i + 1]) > height + boxes[i + 3])) continue;
      const other = shapeB.parts[i >> 2];
      if (treesTouch(tree, other.tree) && visit(zone, other.zone)) return true;
    }
  }
  return false;
}

/** @param {Box} a @param {Box} b */
function boxesTouch(a, b) {
  const { cos, sin, scale, slack } = aToB;
  const x = (cos * a.x - sin * a.y) * scale + aToB.x - b.x;
  const y = (sin * a.x + cos * a.y) * scale + aToB.y - b.y;
  const width = a.halfWidth * scale;
  const height = a.halfHeight * scale;
  const c = abs(cos);
  const s = abs(sin);
  // One branch for all four axes: they are too random for a processor to predict.
  return !(
    +(abs(x) - slack > b.halfWidth + c * width + s * height) |
    +(abs(y) - slack > b.halfHeight + s * width + c * height) |
    +(abs(cos * x + sin * y) - slack > width + c * b.halfWidth + s * b.halfHeight) |
    +(abs(cos * y - sin * x) - slack > height + s * b.halfWidth + c * b.halfHeight)
  );
}

/** @param {Box} a @param {Box} b @returns {boolean} */
function treesTouch(a, b) {
  if (!boxesTouch(a, b)) return false;
  if (a.left && a.right && (!b.left || (a.halfWidth + a.halfHeight) * aToB.scale > b.halfWidth + b.halfHeight)) {
    return treesTouch(a.left, b) || treesTouch(a.right, b);
  }
  if (b.left && b.right) return treesTouch(a, b.left) || treesTouch(a, b.right);
  const p = (witness.p = a.item);
  const q = (witness.q = b.item);
  if (p.isCircle) return circleTouches(p, q, aToB);
  if (q.isCircle) return circleTouches(q, p, bToA);
  return !hasSeparatingEdge(q, p, aToB) && !hasSeparatingEdge(p, q, bToA);
}

/**
 * Whether an edge of a piece has all of another beyond it.
 * @param {Piece} piece @param {Piece} other @param {Transform} toPiece
 */
function hasSeparatingEdge(piece, { coordinates, oblique }, toPiece) {
  const edges = oblique.length ? piece.edges : piece.oblique;
  for (let i = 0; i < edges.length; i += 3) {
    const x = (edges[i] * toPiece.cos + edges[i + 1] * toPiece.sin) * toPiece.scale;
    const y = (edges[i + 1] * toPiece.cos - edges[i] * toPiece.sin) * toPiece.scale;
    const limit = edges[i + 2] + toPiece.slack - edges[i] * toPiece.x - edges[i + 1] * toPiece.y;
    let j = 0;
    while (j < coordinates.length && x * coordinates[j] + y * coordinates[j + 1] > limit) j += 2;
    if (j === coordinates.length) return true;
  }
  return false;
}

/** @param {Piece} circle @param {Piece} piece @param {Transform} toPiece */
function circleTouches({ box, radius }, piece, toPiece) {
  const x = (toPiece.cos * box.x - toPiece.sin * box.y) * toPiece.scale + toPiece.x;
  const y = (toPiece.sin * box.x + toPiece.cos * box.y) * toPiece.scale + toPiece.y;
  const radii = radius * toPiece.scale + piece.radius + toPiece.slack;
  const ring = piece.coordinates;
  let isInside = ring.length > 4;
  for (let i = 0, last = ring.length - 2; i < ring.length; last = i, i += 2) {
    const edgeX = ring[i] - ring[last];
    const edgeY = ring[i + 1] - ring[last + 1];
    const toX = x - ring[last];
    const toY = y - ring[last + 1];
    const along = min(max((toX * edgeX + toY * edgeY) / (edgeX * edgeX + edgeY * edgeY || 1), 0), 1);
    if ((toX - along * edgeX) ** 2 + (toY - along * edgeY) ** 2 <= radii * radii) return true;
    isInside &&= edgeX * toY >= edgeY * toX;
  }
  return isInside;
}

// -------------------------------------------------------------------------------------------- Minkowski differences

/** The half-plane of the points with `dot(point, normal) <= offset`. */
class Plane {
  /** @param {Vec} normal @param {number} offset */
  constructor(normal, offset) {
    this.normal = normal;
    this.offset = offset;
  }

  /** The point of the boundary that is `u` along it from the one nearest the origin. @param {number} u */
  at(u) {
    return add(times(this.normal, this.offset), perpendicular(this.normal), u);
  }
}

/** The Minkowski difference q - p: the translations of p at which it touches q. Normals point out of q, toward p. */
class Difference {
  /** @type {Plane | undefined} */ #nearest;

  /** @param {Convex} p @param {Convex} q */
  constructor(p, q) {
    this.p = p;
    this.q = q;
    this.radius = p.radius + q.radius;
    /** A plane for each edge of either piece. @type {Plane[]} */
    this.faces = [];
    for (const normal of q.normals) this.faces.push(this.plane(normal));
    for (const normal of p.normals) this.faces.push(this.plane(times(normal, -1)));
  }

  /** The distance between the pieces, or minus their penetration depth. */
  get gap() {
    return -(this.#nearest ??= this.#findNearest()).offset;
  }

  /** The axis along which `gap` is measured. */
  get normal() {
    return (this.#nearest ??= this.#findNearest()).normal;
  }

  #findNearest() {
    let best = this.faces[0];
    for (const face of this.faces) if (face.offset < best.offset) best = face;
    if (best && best.offset >= this.radius) return best;
    // Corners may be nearer each other than any edge is.
    const corner = this.corners().reduce((a, b) => (dot(b, b) < dot(a, a) ? b : a));
    const across = this.plane(unit(times(corner, -1)));
    return best && best.offset <= across.offset + ROUNDING ? best : across;
  }

  corners() {
    const corners = [];
    for (const a of this.p.points) for (const b of this.q.points) corners.push(sub(b, a));
    return corners;
  }

  /** The gap between the pieces' projections on an axis. @param {Vec} normal */
  gapAlong(normal) {
    return -this.p.support(normal, -1) - this.q.support(normal);
  }

  /** @param {Vec} normal */
  plane(normal) {
    return new Plane(normal, -this.gapAlong(normal));
  }

  /** Every separating axis within `slack` of the best. Corner to corner, there are several. @param {number} slack */
  tiedNormals(slack) {
    const tied = this.radius ? [] : this.faces.filter((face) => -face.offset >= this.gap - slack);
    return tied.length ? tied.map((face) => face.normal) : [this.normal];
  }

  /** The area, as the union of a convex polygon (if there are planes) and discs of `radius` about the centres. */
  area() {
    const { faces, radius } = this;
    // The AABB adds nothing to the exact area, but it keeps a sharp tip short when the planes are moved out.
    if (faces.length && !radius) return { planes: [...faces, ...AXES.map((axis) => this.plane(axis))], centres: [] };
    const chords = edgesOf(faces.map((face) => face.normal)).map(([a, b]) => {
      const { normal, offset } = this.plane(unit(add(a, b)));
      return new Plane(normal, offset - radius * (1 - dot(normal, a)));
    });
    return { planes: [...faces, ...chords], centres: this.corners() };
  }

  /**
   * The fraction of a move of p at which it first touches q, or Infinity. It stops `short` of a polygon.
   * @param {Vec} move
   */
  entry(move, short = 0) {
    const { planes, centres } = this.area();
    const t = planes.length ? enterPlanes(planes, move, short) : Infinity;
    return centres.reduce((first, centre) => min(first, enterCircle(centre, this.radius, move)), t);
  }

  /** The contact point on q for a normal; face to face, the middle of the faces' overlap. */
  contactPoint(normal = this.normal) {
    /** @type {(piece: Convex, sign: number) => number[]} */
    const face = (piece, sign) => {
      const level = piece.support(normal, sign) - piece.radius - FLUSH;
      return piece.points.filter((point) => sign * dot(point, normal) >= level).map((point) => cross(normal, point));
    };
    const [onP, onQ] = [face(this.p, -1), face(this.q, 1)];
    const [low, high] = [min(...onQ), max(...onQ)];
    const middle = (max(min(...onP), low) + min(max(...onP), high)) / 2;
    return new Plane(normal, this.q.support(normal)).at(clamp(middle, low, high));
  }

  /** A point in both of two pieces that touch: the middle of their overlap, or the nearest to a circle's centre. */
  commonPoint() {
    const { p, q, gap, normal } = this;
    if (p.isCircle) return add(p.points[0], normal, -max(gap + p.radius, 0));
    if (q.isCircle) return add(q.points[0], normal, max(gap + q.radius, 0));
    let ring = p.points;
    for (const side of q.normals) {
      const limit = q.support(side) + FLUSH;
      const clipped = edgesOf(ring).flatMap(([a, b]) => {
        const [before, after] = [dot(a, side) - limit, dot(b, side) - limit];
        const crossing = before > 0 !== after > 0 ? [add(a, sub(b, a), before / (before - after))] : [];
        return after > 0 ? crossing : [...crossing, b];
      });
      if (clipped.length) ring = clipped;
    }
    return Box.around(ring);
  }
}

/**
 * The fraction of a ray from the origin at which it enters a convex polygon, or Infinity.
 * @param {Plane[]} planes @param {Vec} ray
 */
function enterPlanes(planes, ray, grownBy = 0) {
  const slack = grownBy || EPSILON; // decides between hit and miss, but does not move the hit
  let [enter, exit, exact] = [0, 1, 0];
  for (const { normal, offset } of planes) {
    const gap = -offset - grownBy;
    const rate = dot(normal, ray);
    if (gap > slack) {
      if (rate >= 0) return Infinity;
      enter = max(enter, (slack - gap) / rate);
      exact = max(exact, -gap / rate);
    } else if (gap + rate > slack) exit = min(exit, (slack - gap) / rate);
  }
  if (enter > exit) return Infinity;
  // Running along an edge, at a slope under 1 in 10,000, the exact crossing can be far past the first touch.
  return (exact - enter) * (abs(ray.x) + abs(ray.y)) > 1e4 * slack ? enter : min(exact, exit);
}

/** As `enterPlanes`, for a circle. @param {Vec} centre @param {number} radius @param {Vec} ray */
function enterCircle(centre, radius, ray) {
  if (length(centre) <= radius + EPSILON) return 0;
  const size = length(ray);
  const ahead = dot(centre, ray) / size;
  const aside = abs(cross(centre, ray)) / size;
  if (!size || ahead <= 0 || aside > radius + EPSILON) return Infinity;
  const distance = ahead - sqrt(max((radius - aside) * (radius + aside), 0));
  if (distance <= size) return distance / size;
  return length(sub(centre, ray)) <= radius + EPSILON ? 1 : Infinity;
}

// ------------------------------------------------------------------------------------------------------------- Rays

const DOT = new Convex([ZERO], []);

/**
 * Where a ray first meets any target. Ties go to the earlier target and zone.
 * @param {Placed[]} targets @param {Vec} start @param {Vec} ray @returns {RayHit | null}
 */
function castRay(targets, start, ray) {
  const tie = SKIN / (length(ray) || Infinity);
  let first = null;
  for (const target of targets) {
    const offset = sub(target, start);
    if (first && enterCircle(offset, target.radius + FLUSH, ray) > first.t) continue;
    for (const piece of target.piecesNear(start, 0, first ? times(ray, first.t) : ray)) {
      const placed = target.place(piece, offset);
      const t = new Difference(DOT, placed).entry(ray);
      if (t < (first?.t ?? Infinity) - tie) first = { t, body: target.body, zone: piece.zone, met: [placed] };
      else if (first?.body === target.body && t <= first.t + tie) first.met.push(placed);
    }
  }
  if (!first) return null;
  const { t, body, zone, met } = first;
  return { t, body, zone, point: add(start, ray, t), normal: surfaceNormal(met, ray, t) };
}

/**
 * The normal where a ray meets some pieces, never an inner seam's; from inside, back along the ray.
 * @param {Convex[]} met @param {Vec} ray @param {number} t
 */
function surfaceNormal(met, ray, t) {
  const slack = 2 * SKIN;
  const point = times(ray, t);
  const backward = unit(times(ray, -1));
  /** @type {(piece: Convex, normal: Vec) => number} */
  const beyond = (piece, normal) => piece.support(normal) - dot(normal, point);
  const protrusion = (/** @type {Vec} */ normal) =>
    max(
      slack,
      greatest(met, (piece) => beyond(piece, normal)),
    );
  const normals = met
    .flatMap((piece) => {
      const sides = piece.radius ? [unit(sub(point, piece.points[0]))] : piece.normals;
      return sides.filter(
        (normal) => beyond(piece, normal) <= slack && (dot(normal, backward) > 0 || (t > 0 && piece.radius)),
      );
    })
    .filter((normal) => t > 0 || protrusion(normal) <= slack);
  return normals.length ? least(normals, (normal) => [protrusion(normal), -dot(normal, backward)]) : backward;
}

// ---------------------------------------------------------------------------------------------------------- Contact
// The minimum translation is the point nearest the origin outside the Minkowski differences of all pairs of pieces.
// Few of them matter, so the search takes the nearest point outside those that it knows, and tests the shapes there.
// Two pieces that still overlap give one more difference. If none do, that point is the answer.

/** A circle as a curve and as an area. */
class Disc {
  /** @param {Vec} centre @param {number} radius */
  constructor(centre, radius) {
    this.centre = centre;
    this.radius = radius;
    this.facing = Math.atan2(-centre.y, -centre.x);
  }

  /** The point of the boundary that is `u` radians from the one nearest the origin. @param {number} u */
  at(u) {
    return add(this.centre, vec(Math.cos(this.facing + u), Math.sin(this.facing + u)), this.radius);
  }
}

/**
 * Whether a disc or a convex polygon contains a point by more than a depth.
 * @type {(region: Disc | Plane[], point: Vec, depth: number) => boolean}
 */
const contains = (region, point, depth) =>
  region instanceof Disc
    ? length(sub(point, region.centre)) < region.radius - depth
    : region.every(({ normal, offset }) => dot(point, normal) + depth < offset);

/**
 * Where a line that passes through a region enters and leaves it.
 * @param {Plane} line @param {Disc | Plane[]} region
 */
function chord(line, region) {
  if (region instanceof Disc) {
    const half = sqrt(max(region.radius ** 2 - (dot(line.normal, region.centre) - line.offset) ** 2, 0));
    return [-half, half].map((u) => cross(line.normal, region.centre) + u);
  }
  let [low, high] = [-Infinity, Infinity];
  for (const { normal, offset } of region) {
    const rate = cross(line.normal, normal);
    const u = (offset - line.offset * dot(line.normal, normal)) / rate;
    if (rate > STRAIGHT) high = min(high, u);
    else if (rate < -STRAIGHT) low = max(low, u);
  }
  return [low, high];
}

/**
 * What is left of a span of a curve once a region is cut out.
 * @param {Plane | Disc} curve @param {number[]} span @param {Disc | Plane[]} region
 */
function cutOut(curve, [low, high], region) {
  if (curve instanceof Plane) {
    const [enter, leave] = chord(curve, region);
    return [
      [low, min(enter, high)],
      [max(leave, low), high],
    ].filter(([u, v]) => u < v);
  }
  /**
   * The line through the points where two circles cross, about the curve's centre.
   * @type {(to: Vec, radius: number) => Plane}
   */
  const radical = (to, radius) =>
    new Plane(unit(to), (dot(to, to) + curve.radius ** 2 - radius ** 2) / (2 * length(to)));
  const lines =
    region instanceof Disc
      ? [radical(sub(region.centre, curve.centre), region.radius)]
      : region.map(({ normal, offset }) => new Plane(normal, offset - dot(normal, curve.centre)));
  const crossings = lines
    .flatMap(({ normal, offset }) =>
      [-1, 1].map((sign) => Math.atan2(normal.y, normal.x) + sign * Math.acos(offset / curve.radius)),
    )
    .map((angle) => wrap((angle - curve.facing) / RADIANS) * RADIANS)
    .filter((u) => u > low && u < high) // and not NaN, as for a line that misses
    .sort((u, v) => u - v);
  const arcs = [low, ...crossings].map((u, i) => [u, crossings[i] ?? high]);
  return arcs.filter(([u, v]) => !contains(region, curve.at((u + v) / 2), 0));
}

/**
 * The minimum translation that leaves a shape SKIN apart from all obstacles, or null if it touches none.
 * @param {Placed} a @param {(moved: Placed) => Placed[]} obstaclesNear @returns {Contact | null}
 */
function findContact(a, obstaclesNear) {
  /** @type {Pair[]} */ const pairs = [];
  /** @type {(Disc | Plane[])[]} */ const regions = [];
  /** Spans of the regions' edges that may be outside them all, the nearest last, with the regions already cut out.
   * @type {{ point: Vec, distance: number, curve: Plane | Disc, span: number[], pair: Pair, cut: unknown[] }[]} */
  const queue = [];
  /** @type {(curve: Plane | Disc, span: number[], pair: Pair, cut: unknown[]) => void} */
  const enqueue = (curve, span, pair, cut) => {
    const point = curve.at(clamp(0, span[0], span[1]));
    const distance = length(point);
    let at = queue.length;
    while (at && queue[at - 1].distance <= distance) at--;
    queue.splice(at, 0, { point, distance, curve, span, pair, cut });
  };

  for (let moved = a; ; moved = a.copy(a.shape, add(a, queue[queue.length - 1].point))) {
    const b = obstaclesNear(moved).find((obstacle) => touchingZones(moved, obstacle, () => true));
    const { p, q } = witness;
    // Only rounding can bring a pair up twice.
    if (!b || pairs.some((pair) => pair.b.body === b.body && pair.p === p && pair.q === q)) break;
    const pair = new Pair(a, b, p, q);
    const { planes, centres } = pair.start.area();
    const polygon = planes.map(({ normal, offset }) => new Plane(normal, offset + SKIN));
    const discs = centres.map((centre) => new Disc(centre, pair.start.radius + SKIN));
    pairs.push(pair);
    regions.unshift(...discs, ...(polygon.length ? [polygon] : []));
    for (const disc of discs) enqueue(disc, [-Math.PI, Math.PI], pair, [disc]);
    for (const line of polygon) {
      const span = chord(line, polygon);
      // The nearest way out crosses some edge from behind.
      if (line.offset > 0 && span[0] <= span[1]) enqueue(line, span, pair, [polygon]);
    }
    for (;;) {
      const { point, curve, span, pair: owner, cut } = queue[queue.length - 1];
      const region = regions.find((each) => contains(each, point, SLOP) && !cut.includes(each));
      if (!region) break;
      queue.pop();
      for (const rest of cutOut(curve, span, region)) enqueue(curve, rest, owner, [...cut, region]);
    }
  }
  if (!pairs.length) return null;
  const { point: shift, distance: depth, curve, pair } = queue[queue.length - 1];
  const { b, p, q } = pair;
  const after = new Difference(a.place(p, add(sub(a, b), shift)), b.place(q));
  const surface = curve instanceof Plane && !after.radius ? curve.normal : after.normal;
  const point = add(b, after.contactPoint(surface));
  return { normal: depth ? unit(shift) : surface, depth, point, zoneA: p.zone, zoneB: q.zone };
}

// ----------------------------------------------------------------------------------------------------------- Sweeps

const RESOLUTION = EPSILON / 8; // an interval in which the pieces move less than this is not split again
const CREEP = EPSILON / 1e4; // how much deeper one sweep may take a sliding body
const LOOK_AHEAD = 1000 * EPSILON; // how far past a seam or a corner to look for what lies beyond it

/**
 * A circle about the body's position that bounds a piece while it rotates from t0 to t1.
 * @param {Placed} placed @param {Piece} piece
 */
function sweptCircle(placed, { box, radius }, t0 = 0, t1 = 1) {
  const arm = length(box) * placed.scale;
  const own = (radius || sqrt(box.halfWidth ** 2 + box.halfHeight ** 2)) * placed.scale;
  const halfAngle = (abs(placed.turn) * RADIANS * (t1 - t0)) / 2;
  if (halfAngle >= 1) return { x: 0, y: 0, radius: own + arm };
  const { x, y } = rotate(box, placed.rotationAt((t0 + t1) / 2));
  return { x: x * placed.scale, y: y * placed.scale, radius: own + halfAngle * arm };
}

/**
 * The fraction of a move at which a circle at an offset may first touch another.
 * @type {(mine: Circle, theirs: Circle, offset: Vec, move: Vec) => number}
 */
const circlesMeet = (mine, theirs, offset, move) =>
  enterCircle(sub(theirs, add(mine, offset)), mine.radius + theirs.radius + FLUSH + 1e-14 * length(offset), move);

/** A piece `p` of the moving shape `a`, and a piece `q` of a target `b`. */
class Pair {
  /** @type {Difference | undefined} */ #start;

  /**
   * @param {Placed} a @param {Placed} b @param {Piece} p @param {Piece} q @param {number} order The target's, for ties.
   * @param {number} earliest They cannot touch sooner.
   */
  constructor(a, b, p, q, order = 0, earliest = 0) {
    this.a = a;
    this.b = b;
    this.p = p;
    this.q = q;
    this.rank = [order, p.zone.index, q.zone.index];
    this.earliest = earliest;
    this.move = sub(a.move, b.move);
    this.bothThin = p.isThin && q.isThin;
  }

  get start() {
    return (this.#start ??= new Difference(this.a.place(this.p, this.offset(0)), this.b.place(this.q)));
  }

  /** Whether the pieces touch at the start. */
  get isResting() {
    return this.earliest === 0 && this.start.gap <= EPSILON;
  }

  /** An upper bound on how far the pieces move relative to each other in the whole sweep. */
  get speed() {
    return length(this.move) + (abs(this.a.turn) * this.a.radius + abs(this.b.turn) * this.b.radius) * RADIANS;
  }

  /** @param {number} t */
  offset(t) {
    return add(sub(this.a, this.b), this.move, t);
  }

  /** The pieces at time t, about b's position. @param {number} t */
  at(t) {
    return t ? new Difference(this.a.place(this.p, this.offset(t), t), this.b.place(this.q, ZERO, t)) : this.start;
  }

  /** Whether the pieces' bounding circles meet between two times. @param {number} t0 @param {number} t1 */
  mayTouch(t0, t1) {
    const [mine, theirs] = [sweptCircle(this.a, this.p, t0, t1), sweptCircle(this.b, this.q, t0, t1)];
    return circlesMeet(mine, theirs, this.offset(t0), times(this.move, t1 - t0)) <= 1;
  }

  /** Whether pieces that touch at the start move along or away from each other. */
  separates() {
    const { start, move, bothThin } = this;
    const allowed = max(start.gap + (bothThin ? -SLOP : STOP_GAP), 1e-14 * length(move));
    return start.tiedNormals(bothThin ? ROUNDING : SKIN).some((normal) => dot(normal, move) >= -allowed);
  }

  /** 1 or -1 if q lies wholly to one side of p's path, at most touching it; else 0. */
  grazedSide() {
    const across = perpendicular(unit(this.move));
    const slack = this.bothThin ? ROUNDING : EPSILON;
    return [1, -1].find((sign) => this.start.gapAlong(times(across, sign)) >= -slack) ?? 0;
  }

  /**
   * The gap at t0, and lower bounds on it until t1, along its axis rotated with either body or with neither.
   * At fraction u of the interval the gap is at least gap + (end - gap) * u - sag * u * (1 - u).
   * @param {number} t0 @param {number} t1
   */
  gapBounds(t0, t1) {
    const { a, b } = this;
    const { gap, normal } = this.at(t0);
    const after = this.at(t1);
    const apart = max(length(this.offset(t0)), length(this.offset(t1)));
    const [armA, armB] = [greatest(this.p.points, length) * a.scale, greatest(this.q.points, length) * b.scale];
    const bounds = [...new Set([a.turn, b.turn, 0])].map((turn) => {
      const spinning = turn ** 2 * apart + (a.turn - turn) ** 2 * armA + (b.turn - turn) ** 2 * armB;
      const curvature = spinning * RADIANS ** 2 + 2 * abs(turn) * RADIANS * length(this.move);
      return { end: after.gapAlong(rotate(normal, rotation(turn * (t1 - t0)))), sag: (curvature * (t1 - t0) ** 2) / 2 };
    });
    /** The fraction of the interval for which the gap provably stays above a level; Infinity for ever. */
    const clearUntil = (/** @type {number} */ level) =>
      greatest(bounds, ({ end, sag }) => {
        const [room, slope] = [gap - level, end - gap - sag];
        const discriminant = slope * slope - 4 * sag * room;
        return room < 0 ? 0 : slope >= 0 || discriminant < 0 ? Infinity : (2 * room) / (sqrt(discriminant) - slope);
      });
    return { gap, endGap: after.gap, isStraight: bounds.some(({ sag }) => sag < RESOLUTION), clearUntil };
  }
}

/** The pairs of pieces whose bounding circles meet on the way. @param {Placed} a @param {Placed[]} targets */
function candidatePairs(a, targets) {
  /** @type {Pair[]} */
  const pairs = [];
  targets.forEach((b, order) => {
    const [offset, move] = [sub(a, b), sub(a.move, b.move)];
    const theirs = b.piecesNear(a, a.radius, move).map((q) => ({ q, circle: sweptCircle(b, q) }));
    for (const p of theirs.length ? a.piecesNear(b, b.radius, times(move, -1)) : []) {
      const mine = sweptCircle(a, p);
      for (const { q, circle } of theirs) {
        const earliest = circlesMeet(mine, circle, offset, move);
        if (earliest <= 1) pairs.push(new Pair(a, b, p, q, order, earliest));
      }
    }
  });
  return pairs;
}

/**
 * The first impact of a moving shape. Ties go to the earlier target and zones.
 * @param {Placed} a @param {Placed[]} targets @returns {SweepHit | null}
 */
function timeOfImpact(a, targets) {
  const pairs = candidatePairs(a, targets);
  const resting = pairs.filter((pair) => pair.isResting);
  const inside = resting.filter((pair) => pair.start.gap < -EPSILON);
  const stuck = inside.length ? [least(inside, (pair) => [...pair.rank, pair.start.gap])] : seamAhead(resting, 0);
  const search = a.turn || targets.some((b) => b.turn) ? rotatingImpact : straightImpact;
  const { t, blockers } = stuck.length ? { t: 0, blockers: stuck } : search(pairs, resting);
  if (!blockers.length) return null;

  // The normal is the one that best separates all the blockers, so never a seam's; at a corner, the one to slide on.
  const { move, bothThin } = blockers[0];
  const differences = blockers.map((pair) => pair.at(t));
  const level = (seamAhead(pairs, t).length ? -1e-9 : 1e-12) * length(move); // in a seam it must oppose the move
  const normal = least(
    differences.flatMap((each) => each.tiedNormals(bothThin ? ROUNDING : SKIN)),
    (axis) => [
      +(dot(axis, move) > level),
      max(
        FLUSH,
        greatest(differences, (each) => -each.gapAlong(axis)),
      ),
      -dot(axis, move),
    ],
  );
  const pair = least(blockers, (each) => each.rank);
  const first = differences[blockers.indexOf(pair)];
  const local = first.contactPoint(first.gapAlong(normal) >= first.gap - SKIN ? normal : first.normal);
  const point = add(add(pair.b, pair.b.move, t), local);
  return { t, body: pair.b.body, zoneA: pair.p.zone, zoneB: pair.q.zone, point, normal };
}

/**
 * Two pairs that pinch a segment or point just after t: in a seam it is inside, yet overlaps neither.
 * @param {Pair[]} pairs @param {number} t
 */
function seamAhead(pairs, t) {
  /** @type {{ pair: Pair, normal: Vec }[]} */
  const flat = [];
  for (const pair of pairs) {
    if (pair.p.isThin === pair.q.isThin) continue;
    const soon = min(t + LOOK_AHEAD / (pair.speed || 1), 1);
    if (soon < pair.earliest) continue;
    const ahead = pair.at(soon);
    const line = pair.p.isThin ? ahead.p : ahead.q;
    const [normal, ...others] = ahead.tiedNormals(EPSILON);
    if (abs(ahead.gap) > EPSILON || others.some((other) => length(sub(other, normal)) > 1e-9)) continue;
    if (line.support(normal) + line.support(normal, -1) > EPSILON) continue;
    const sharesLine = (/** @type {Pair} */ other) =>
      pair.p.isThin ? other.p === pair.p : other.b === pair.b && other.q === pair.q;
    const opposite = flat.find((other) => sharesLine(other.pair) && dot(other.normal, normal) < STRAIGHT - 1);
    if (opposite) return [opposite.pair, pair];
    flat.push({ pair, normal });
  }
  return [];
}

/**
 * The time of impact of a translation: a raycast at each Minkowski difference, nearest first.
 * @param {Pair[]} pairs @param {Pair[]} resting
 */
function straightImpact(pairs, resting) {
  // Sliding along a floor, the next tile is grazed on the same side, and must not stop the body.
  const sliding = resting.map((pair) => pair.grazedSide()).filter(Boolean);
  let t = Infinity;
  /** @type {Pair[]} */
  let blockers = [];
  for (const pair of [...pairs].sort((a, b) => a.earliest - b.earliest)) {
    const tie = SKIN / length(pair.move);
    if (tie === Infinity || pair.earliest > t + tie) break;
    if (pair.isResting ? pair.separates() : sliding.length && sliding.includes(pair.grazedSide())) continue;
    // Two segments stop short, or the next sweep could not tell which side of each other they are on.
    const entry = pair.isResting ? 0 : pair.start.entry(pair.move, pair.bothThin ? STOP_GAP : 0);
    if (entry < t - tie) blockers = [];
    if (entry <= min(t + tie, 1)) blockers.push(pair);
    t = min(t, entry);
  }
  return { t, blockers: pairs.filter((pair) => blockers.includes(pair)) }; // in the file's order, for ties
}

/**
 * The time of impact by bisection, or the earlier time at which a segment or point enters a seam.
 * @param {Pair[]} pairs @param {Pair[]} resting
 */
function rotatingImpact(pairs, resting) {
  const impact = bisect(pairs, resting);
  let ahead = resting.length ? pairs.filter((pair) => pair.p.isThin !== pair.q.isThin && !pair.isResting) : [];
  while (ahead.length) {
    const sooner = bisect(ahead, []);
    if (sooner.t >= impact.t) break;
    if (seamAhead(pairs, sooner.t).length) return sooner;
    ahead = ahead.filter((pair) => !sooner.blockers.includes(pair));
  }
  return impact;
}

/**
 * Bisects the move, earlier half first, dropping the pairs that provably stay apart in an interval and advancing past
 * its clear start. If any pairs rest, the body is sliding, and only penetration stops it.
 * @param {Pair[]} pairs @param {Pair[]} resting
 */
function bisect(pairs, resting) {
  const floor = resting.length
    ? -max(
        STOP_GAP,
        greatest(resting, (pair) => CREEP - pair.start.gap),
      )
    : STOP_GAP;
  const leastGap = (/** @type {Pair} */ pair) => {
    if (!pair.bothThin) return floor;
    return !pair.isResting ? STOP_GAP : pair.start.gap > RESOLUTION ? min(pair.start.gap - CREEP, SLOP) : floor;
  };
  const turn = greatest(pairs, ({ a, b }) => abs(a.turn) + abs(b.turn));
  const intervals = [{ t0: 0, t1: 1, pairs }];
  for (let interval; (interval = intervals.pop()); ) {
    const { t0, t1 } = interval;
    const near = interval.pairs.filter((pair) => pair.mayTouch(t0, t1));
    const blockers = [];
    // With many pairs and a wide angle, splitting again is cheaper than measuring gaps.
    const isCrowded = near.length > 4 && turn * (t1 - t0) > 4;
    const live = isCrowded ? near : [];
    let clear = isCrowded ? 0 : 1;
    for (const pair of isCrowded ? [] : near) {
      const level = leastGap(pair);
      const { gap, endGap, isStraight, clearUntil } = pair.gapBounds(t0, t1);
      if (clearUntil(level) > 1) continue;
      live.push(pair);
      clear = min(clear, clearUntil(STOP_GAP));
      const isTiny = t1 - t0 < 2 * Number.EPSILON || (t1 - t0) * pair.speed < RESOLUTION;
      const closes = (level > 0 && !pair.isResting) || (isStraight && endGap < level);
      if (isTiny || (gap <= STOP_GAP + SLOP && closes)) blockers.push(pair);
    }
    if (blockers.length) return { t: t0, blockers };
    const start = t0 + (t1 - t0) * clear;
    const middle = (start + t1) / 2;
    if (live.length) intervals.push({ t0: middle, t1, pairs: live }, { t0: start, t1: middle, pairs: live });
  }
  return { t: Infinity, blockers: [] };
}

// ----------------------------------------------------------------------------------------------------------- Bodies

/** A body's pose and filters, as its world keeps them. */
class Collider extends Placed {
  static #count = 0;
  id = Collider.#count++;
  /** Its index in its world's bodies. */
  index = -1;
  /** The layer that a world sees: a disabled body is on none. */
  layer = 1;
  mask = -1;
  /** @type {Scene | null} */ scene = null;
  /** @type {Group | null} */ group = null;
  /** Its leaf in its group's BVH, until it changes. @type {Box | null} */ leaf = null;

  changed() {
    if (this.leaf) this.group?.loosen(this);
  }

  /** @param {Collider} other */
  accepts(other) {
    return (this.layer & other.mask) !== 0 && (other.layer & this.mask) !== 0 && other !== this;
  }
}

/** Returns a body's collider, refusing anything that is not a body. @type {(body: Body) => Collider} */
let colliderOf;

/** @type {(a: string | null, b: string | null) => void} */
const checkAxes = (a, b) => {
  if (a && b && a !== b)
    fail("one hitbox was loaded with y up and another with y down; pass the same yAxis to every load");
};

/** @type {(dx: number, dy: number, turn?: number) => [Vec, number]} */
const checkedMotion = (dx, dy, turn = 0) => [checkedVec(dx, dy, "a move"), between(turn, "turn", -MAX_TURN, MAX_TURN)];

/** @type {(x0: number, y0: number, x1: number, y1: number) => [Vec, Vec]} */
const checkedRay = (x0, y0, x1, y1) => [
  checkedVec(x0, y0, "a ray's start"),
  sub(checkedVec(x1, y1, "a ray's end"), vec(x0, y0)),
];

/** @param {Placed} a @param {Placed} b */
function hitsOf(a, b) {
  /** @type {Hit[]} */
  const hits = [];
  touchingZones(a, b, (zoneA, zoneB) => void hits.push({ a: a.body, b: b.body, zoneA, zoneB }));
  return hits;
}

/**
 * @typedef {{ x?: number, y?: number, angle?: number, scale?: number, flipX?: boolean, flipY?: boolean,
 *   frame?: number | string, layer?: number, mask?: number, static?: boolean, enabled?: boolean,
 *   data?: any }} BodyOptions
 */
const BODY_OPTIONS = "x y angle scale flipX flipY frame layer mask static enabled data".split(" ");

/** A hitbox placed in the world. Every option can be assigned later; a bad value throws and changes nothing. */
export class Body {
  #collider;
  #hitbox;
  #frame = 0;
  #flipX = false;
  #flipY = false;
  #layer = 1;
  #enabled = true;
  #static = false;
  /** The game's own object. @type {any} */
  data = null;

  static {
    colliderOf = (body) => (body instanceof Body ? body.#collider : refuse("the body", "a Body", body));
  }

  /** @param {Hitbox} hitbox @param {BodyOptions} options */
  constructor(hitbox, options = {}) {
    this.#hitbox = checkedHitbox(hitbox);
    this.#collider = new Collider(this, Shape.of(hitbox.frames[0], false, false));
    for (const [name, value] of Object.entries(known(options, ...BODY_OPTIONS)))
      if (value !== undefined) Reflect.set(this, name, value);
  }

  get x() {
    return this.#collider.x;
  }
  set x(value) {
    this.#collider.x = finite(value, "x");
    this.#collider.changed();
  }

  get y() {
    return this.#collider.y;
  }
  set y(value) {
    this.#collider.y = finite(value, "y");
    this.#collider.changed();
  }

  /** Degrees; a positive angle rotates +x toward +y. */
  get angle() {
    return this.#collider.angle;
  }
  set angle(value) {
    this.#collider.angle = finite(value, "angle");
    orient(this.#collider);
    this.#collider.changed();
  }

  get scale() {
    return this.#collider.scale;
  }
  set scale(value) {
    this.#collider.scale = positive(value, "scale");
    this.#collider.changed();
  }

  /** Whether left and right are swapped, about the origin. */
  get flipX() {
    return this.#flipX;
  }
  set flipX(value) {
    this.#flipX = Boolean(value);
    this.#reshape();
  }

  /** Whether top and bottom are swapped, about the origin. */
  get flipY() {
    return this.#flipY;
  }
  set flipY(value) {
    this.#flipY = Boolean(value);
    this.#reshape();
  }

  /** An index into `hitbox.frames`. It can also be set by the frame's name. @returns {number} */
  get frame() {
    return this.#frame;
  }
  /** @param {number | string} value */
  set frame(value) {
    const { frames } = this.#hitbox;
    const index = typeof value === "string" ? this.#hitbox.frameIndex(value) : value;
    if (!Number.isInteger(index) || !frames[index])
      refuse("frame", `a name or an index from 0 to ${frames.length - 1}`, value);
    this.#frame = index;
    this.#reshape();
  }

  /** Setting another keeps the frame's index if the new one has it, and goes to frame 0 if not. */
  get hitbox() {
    return this.#hitbox;
  }
  set hitbox(value) {
    checkedHitbox(value);
    this.#collider.scene?.swapAxis(this.#hitbox.yAxis, value.yAxis);
    this.#hitbox = value;
    this.frame = this.#frame < value.frames.length ? this.#frame : 0;
  }

  /** 32 bits. In a world, two bodies collide if the layer of each shares a bit with the other's mask. */
  get layer() {
    return this.#layer >>> 0;
  }
  set layer(value) {
    this.#layer = layerBits(value, "layer");
    this.#collider.layer = this.#enabled ? this.#layer : 0;
  }

  get mask() {
    return this.#collider.mask >>> 0;
  }
  set mask(value) {
    this.#collider.mask = layerBits(value, "mask");
  }

  /** A disabled body stays in its world, but meets nothing in any of the world's queries. */
  get enabled() {
    return this.#enabled;
  }
  set enabled(value) {
    this.#enabled = Boolean(value);
    this.layer = this.#layer;
  }

  /** Static bodies never collide with each other, and cost little while they stay put. */
  get static() {
    return this.#static;
  }
  set static(value) {
    this.#static = Boolean(value);
    this.#collider.scene?.regroup(this.#collider);
  }

  /** Whether the bodies touch or overlap. @param {Body} other @param {KindFilter} options */
  overlaps(other, options = {}) {
    return touchingZones(...this.#against(other, options), () => true);
  }

  /**
   * A hit for each touching pair of zones, by this body's order and then the other's.
   * @param {Body} other @param {KindFilter} options
   */
  hits(other, options = {}) {
    return hitsOf(...this.#against(other, options));
  }

  /**
   * Moving this body by `normal` times `depth` is the least that separates the two; null if they do not touch.
   * @param {Body} other @param {KindFilter} options
   */
  contact(other, options = {}) {
    const [a, b] = this.#against(other, options);
    return findContact(a, () => [b]);
  }

  /**
   * The first impact while moving by (dx, dy) and rotating by `turn` degrees, or null. Nothing moves.
   * A start that overlaps gives t = 0. One that merely touches ignores motion along or away from that surface.
   * @param {Body} other @param {number} dx @param {number} dy
   * @param {KindFilter & { turn?: number, otherDx?: number, otherDy?: number, otherTurn?: number }} options
   */
  sweep(other, dx, dy, options = {}) {
    const [a, b] = this.#against(other, options, "turn", "otherDx", "otherDy", "otherTurn");
    const { turn, otherDx = 0, otherDy = 0, otherTurn } = options;
    return timeOfImpact(a.moving(...checkedMotion(dx, dy, turn)), [
      b.moving(...checkedMotion(otherDx, otherDy, otherTurn)),
    ]);
  }

  /**
   * The zones that contain a point, in the file's order.
   * @param {number} x @param {number} y @param {{ kinds?: Kinds }} options
   */
  zonesAt(x, y, options = {}) {
    return this.#collider.only(known(options, "kinds").kinds).zonesIn(DOT, checkedVec(x, y, "a position"));
  }

  /**
   * Where a segment first meets this body, or null. From inside, t is 0 and the normal points back along the ray.
   * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {{ kinds?: Kinds }} options
   */
  raycast(x0, y0, x1, y1, options = {}) {
    return castRay([this.#collider.only(known(options, "kinds").kinds)], ...checkedRay(x0, y0, x1, y1));
  }

  /** The current frame's zone of this name. @param {string} name */
  zone(name) {
    return named(this.#hitbox.frames[this.#frame].zones, name, "zone");
  }

  /** Where a point of the current frame is, with its angle above -180 and up to 180. @param {string} name */
  point(name) {
    const { position, angle } = named(this.#hitbox.frames[this.#frame].points, name, "point");
    const mirrored = (this.#flipX ? 180 - angle : angle) * (this.#flipY ? -1 : 1);
    return { ...this.#toWorld(position), angle: wrap((this.angle % 360) + mirrored) };
  }

  /** The current frame's points, by name. @param {{ kinds?: Kinds }} options */
  points(options = {}) {
    return byName(this.#hitbox.frames[this.#frame].points, options, ({ name }) => this.point(name));
  }

  /**
   * Each zone's placed outlines, for drawing: holes included, and circles as polygons.
   * @param {{ kinds?: Kinds }} options
   */
  polygons(options = {}) {
    return byName(this.#hitbox.frames[this.#frame].zones, options, (zone) =>
      this.#placedRings([...zone.outlines, ...zone.circles.map((each) => ellipse(each, each.radius, each.radius))]),
    );
  }

  /** Each zone's placed convex rings, without its circles. @param {{ kinds?: Kinds }} options */
  pieces(options = {}) {
    return byName(this.#hitbox.frames[this.#frame].zones, options, (zone) => this.#placedRings(zone.pieces));
  }

  /** Each zone's placed circles. @param {{ kinds?: Kinds }} options */
  circles(options = {}) {
    return byName(this.#hitbox.frames[this.#frame].zones, options, (zone) =>
      zone.circles.map((circle) => ({ ...this.#toWorld(circle), radius: circle.radius * this.scale })),
    );
  }

  /** The tight AABB of the placed zones; with none, the body's position. @param {{ kinds?: Kinds }} options */
  bounds(options = {}) {
    const placed = this.#collider.only(known(options, "kinds").kinds);
    const pieces = placed.shape.parts.flatMap((part) => part.pieces.map((piece) => placed.place(piece)));
    const [right, high, left, low] = AXES.map((axis) =>
      greatest(pieces.length ? pieces : [DOT], (piece) => piece.support(axis)),
    );
    return { x0: this.x - left, y0: this.y - low, x1: this.x + right, y1: this.y + high };
  }

  #reshape() {
    const shape = Shape.of(this.#hitbox.frames[this.#frame], this.#flipX, this.#flipY);
    if (shape !== this.#collider.shape) this.#collider.changed();
    this.#collider.shape = shape;
  }

  /**
   * @param {Body} other @param {KindFilter} options @param {string[]} more Other options. @returns {[Placed, Placed]}
   */
  #against(other, options, ...more) {
    const { kinds, otherKinds } = known(options, "kinds", "otherKinds", ...more);
    const theirs = colliderOf(other).only(otherKinds);
    checkAxes(this.#hitbox.yAxis, other.#hitbox.yAxis);
    return [this.#collider.only(kinds), theirs];
  }

  /** @param {Vec} point */
  #toWorld({ x, y }) {
    return this.#collider.toWorld(vec(this.#flipX ? -x : x, this.#flipY ? -y : y));
  }

  /** @param {Vec[][]} rings */
  #placedRings(rings) {
    const placed = rings.map((ring) => ring.map((point) => this.#toWorld(point)));
    return this.#flipX === this.#flipY ? placed : placed.map((ring) => ring.reverse());
  }
}

/** @type {(value: Hitbox) => Hitbox} */
const checkedHitbox = (value) =>
  value instanceof Hitbox ? value : refuse("the hitbox", "a Hitbox, as from load()", value);

/**
 * @type {<T extends Zone | Point, V>(items: T[], options: { kinds?: Kinds }, value: (item: T) => V) =>
 *   Record<string, V>}
 */
const byName = (items, options, value) => {
  const kinds = kindSet(known(options, "kinds").kinds);
  return Object.fromEntries(items.filter((item) => isOfKind(item, kinds)).map((item) => [item.name, value(item)]));
};

// -------------------------------------------------------------------------------------------------- The broad phase

const REBUILD_COST = 50; // of building a BVH, in scans of all its bodies

/** @type {(list: Collider[], collider: Collider) => void} */
const removeFrom = (list, collider) => void list.splice(list.lastIndexOf(collider), 1);

/**
 * A world's static or moving bodies. Searches use a BVH, and scan the bodies that changed since it was built.
 * It is rebuilt once those scans have cost as much as rebuilding does.
 */
class Group {
  /** @type {Collider[]} */ members = [];
  /** @type {Collider[]} */ #loose = [];
  /** @type {Box | null} */ #tree = null;
  #scanned = 0;
  #box = new Box();
  /** For each member, the left, right, middle y and half height of its AABB. */
  #spans = new Float64Array();

  /** @param {Collider} collider */
  add(collider) {
    collider.group = this;
    this.members.push(collider);
    this.#loose.push(collider);
  }

  /** @param {Collider} collider */
  remove(collider) {
    collider.changed();
    collider.group = null;
    removeFrom(this.members, collider);
    removeFrom(this.#loose, collider);
  }

  /** Takes a body out of the BVH. @param {Collider} collider */
  loosen(collider) {
    collider.leaf?.holding(null);
    collider.leaf = null;
    this.#loose.push(collider);
  }

  /**
   * Visits each member that a moving box may touch.
   * @param {Box} box @param {Vec} move @param {(collider: Collider) => void} visit
   */
  search(box, move, visit) {
    this.#scanned += this.#loose.length;
    if (this.#loose.length > 8 && this.#scanned > REBUILD_COST * this.members.length) this.#rebuild();
    this.#tree?.search(box, move, visit);
    for (const collider of this.#loose) collider.aabb(this.#box).holding(collider).search(box, move, visit);
  }

  #rebuild() {
    this.#tree = Box.tree(this.members.map((collider) => (collider.leaf = collider.aabb().holding(collider))));
    this.#loose = [];
    this.#scanned = 0;
  }

  /**
   * Visits each pair of members whose AABBs overlap, by sweep and prune along x.
   * @param {(a: Collider, b: Collider) => void} visit
   */
  pairs(visit) {
    const { members } = this;
    if (!this.#sortSpans(16 * members.length)) {
      members.sort((a, b) => leftOf(a.aabb(this.#box)) - leftOf(b.aabb(this.#box)));
      this.#sortSpans(Infinity);
    }
    const spans = this.#spans;
    const end = 4 * members.length;
    for (let i = 0; i < end; i += 4) {
      const right = spans[i + 1];
      const y = spans[i + 2];
      const half = spans[i + 3];
      for (let j = i + 4; j < end && spans[j] <= right; j += 4) {
        if (abs(spans[j + 2] - y) <= spans[j + 3] + half) visit(members[i >> 2], members[j >> 2]);
      }
    }
  }

  /**
   * Measures the members and sorts them by insertion, as last tick's order is nearly right. False if it is not.
   * @param {number} swaps The most to try.
   */
  #sortSpans(swaps) {
    const { members } = this;
    if (this.#spans.length < 4 * members.length) this.#spans = new Float64Array(8 * members.length);
    const spans = this.#spans;
    for (let i = 0; i < members.length; i++) {
      const collider = members[i];
      const { x, y, halfWidth, halfHeight } = collider.aabb(this.#box);
      let at = 4 * i;
      for (; at && spans[at - 4] > x - halfWidth; at -= 4, swaps--) {
        for (let k = at; k < at + 4; k++) spans[k] = spans[k - 4];
        members[at >> 2] = members[(at >> 2) - 1];
      }
      members[at >> 2] = collider;
      spans[at] = x - halfWidth;
      spans[at + 1] = x + halfWidth;
      spans[at + 2] = y;
      spans[at + 3] = halfHeight;
      if (swaps < 0) return false;
    }
    return true;
  }
}

const leftOf = (/** @type {Box} */ box) => box.x - box.halfWidth;

/** The bodies of a world, and the search for those near a place or near each other. */
class Scene {
  /** In the order added. @type {Collider[]} */
  colliders = [];
  #static = new Group();
  #moving = new Group();
  /** The y axis of the bodies that have one, and their count. @type {string | null} */
  #axis = null;
  #withAxis = 0;
  #keys = new Float64Array(64);

  /** @param {Collider} collider */
  add(collider) {
    if (collider.scene) fail("the body is in a world already");
    this.swapAxis(null, collider.body.hitbox.yAxis);
    collider.scene = this;
    collider.index = this.colliders.push(collider) - 1;
    this.regroup(collider);
  }

  /** @param {Collider} collider */
  remove(collider) {
    this.swapAxis(collider.body.hitbox.yAxis, null);
    this.colliders.splice(collider.index, 1);
    for (let i = collider.index; i < this.colliders.length; i++) this.colliders[i].index = i;
    collider.group?.remove(collider);
    collider.scene = null;
    collider.index = -1;
  }

  /** @param {Collider} collider */
  regroup(collider) {
    collider.group?.remove(collider);
    (collider.body.static ? this.#static : this.#moving).add(collider);
  }

  /**
   * Counts one body out and another in, refusing a mix of y axes.
   * @param {string | null} old @param {string | null} axis
   */
  swapAxis(old, axis) {
    const others = this.#withAxis - (old ? 1 : 0);
    if (others) checkAxes(this.#axis, axis);
    else this.#axis = axis;
    this.#withAxis = others + (axis ? 1 : 0);
  }

  /**
   * The bodies that a moving box may touch and a test accepts, in the order added.
   * @param {Box} box @param {Vec} move @param {(collider: Collider) => boolean} accepts
   */
  near(box, move, accepts) {
    /** @type {Collider[]} */
    const found = [];
    const visit = (/** @type {Collider} */ collider) => accepts(collider) && found.push(collider);
    this.#static.search(box, move, visit);
    this.#moving.search(box, move, visit);
    return found.sort((a, b) => a.index - b.index);
  }

  /**
   * A search for the bodies that one body may collide with.
   * @param {Body} body @param {KindFilter & Ignore} options @returns {(box: Box, move?: Vec) => Placed[]}
   */
  partners(body, { otherKinds, ignore }) {
    const [own, kinds, skip] = [colliderOf(body), kindSet(otherKinds), ignored(ignore)];
    checkAxes(this.#axis, body.hitbox.yAxis);
    const accepts = (/** @type {Collider} */ other) => own.accepts(other) && !skip.has(other);
    return (box, move = ZERO) => this.near(box, move, accepts).map((other) => other.copy(other.shape.only(kinds)));
  }

  /** The pairs of bodies that may touch, in order, each as first index * count + second. Valid until the next call. */
  pairs() {
    let count = 0;
    /** @type {(a: Collider, b: Collider) => void} */
    const keep = (a, b) => {
      const radii = a.radius + b.radius + SKIN;
      if ((a.x - b.x) ** 2 + (a.y - b.y) ** 2 > radii * radii || !a.accepts(b)) return;
      if (count === this.#keys.length) this.#keys = Float64Array.from([...this.#keys, ...this.#keys]);
      this.#keys[count++] = min(a.index, b.index) * this.colliders.length + max(a.index, b.index);
    };
    this.#moving.pairs(keep);
    if (this.#static.members.length) {
      const box = new Box();
      /** @type {Collider} */
      let mover;
      const visit = (/** @type {Collider} */ other) => keep(mover, other);
      for (mover of this.#moving.members) this.#static.search(mover.aabb(box), ZERO, visit);
    }
    return this.#keys.subarray(0, count).sort();
  }
}

/** @param {Ignore["ignore"]} ignore */
const ignored = (ignore) => new Set(several(ignore ?? []).map(colliderOf));

// --------------------------------------------------------------------------------------------------- Move and slide

/**
 * @typedef {object} MoveOptions
 * @property {VecLike} [up] The direction opposite to gravity. Without it the body only slides.
 * @property {number} [maxSlope] Degrees from level up to which a surface is a floor; 45 by default.
 * @property {number} [snap] How far a body is pulled down to stay on the floor; by default, enough for `maxSlope`.
 * @property {boolean} [dropThrough] Passes through one-way zones.
 * @property {Kinds} [sideways] The kinds that block only sideways, on bodies that are not static; "push" by default.
 */
/**
 * @typedef {{ dx: number, dy: number, onFloor: boolean, onWall: boolean, onCeiling: boolean, touches: Touch[] }} Moved
 */

const MAX_SLIDES = 64; // surfaces that one move may slide along; the rest of the move is dropped
const ANGLE_SLACK = 1e-6; // of a cosine, so that a slope of exactly `maxSlope` is a floor
const PARALLEL = 1e-9; // of a cosine; nearer zero, a move runs along a surface

/** Whether a shape overlaps another, rather than merely touching it. @type {(a: Placed, b: Placed) => boolean} */
const penetrates = (a, b) => touchingZones(a, b, () => true) && timeOfImpact(a, [b]) !== null;

/**
 * How far a shape must go in a direction to leave the obstacles' pieces that it is in.
 * @param {Placed} a @param {Placed[]} obstacles @param {Vec} direction
 */
function clearingDistance(a, obstacles, direction) {
  const pieces = obstacles.flatMap((b) => b.piecesNear(a, a.radius).map((q) => b.copy(new Shape([new Part([q])]))));
  const inside = pieces.filter((b) => penetrates(a, b));
  if (!inside.length) return 0;
  const far = 2 * (a.radius + greatest(inside, (b) => b.radius));
  const hit = timeOfImpact(a.copy(a.shape, add(a, direction, far)).moving(times(direction, -far)), inside);
  return hit ? far * (1 - hit.t) : 0;
}

/** One call of `World.move`. It moves a copy of the body, `self`. */
class Mover {
  /** @type {Touch[]} */ touches = [];

  /** @param {Placed} self @param {(box: Box, move: Vec) => Placed[]} near @param {MoveOptions} options */
  constructor(self, near, { up, maxSlope = 45, snap, dropThrough = false, sideways = "push" }) {
    if (up != null && !length(toVec(up, "up"))) refuse("up", "a direction, such as { x: 0, y: -1 }", [0, 0]);
    if (finite(maxSlope, "maxSlope") < 0 || maxSlope >= 90) refuse("maxSlope", "from 0 to below 90 degrees", maxSlope);
    this.self = self;
    this.near = near;
    /** Zero in a top-down game, where every surface is a wall. */
    this.up = up == null ? ZERO : unit(toVec(up, "up"));
    /** At right angles to `up`. */
    this.across = vec(this.up.y, -this.up.x);
    this.slope = rotation(maxSlope);
    this.snap = snap == null ? null : between(snap, "snap", 0, MAX_MOVE);
    this.dropThrough = dropThrough;
    this.sideways = (up == null ? null : kindSet(sideways)) ?? new Set();
  }

  isFloor = (/** @type {Vec} */ normal) => this.up !== ZERO && dot(normal, this.up) >= this.slope.cos - ANGLE_SLACK;
  isCeiling = (/** @type {Vec} */ normal) => this.isFloor(times(normal, -1));
  isWall = (/** @type {Vec} */ normal) => !this.isFloor(normal) && !this.isCeiling(normal);
  rises = (/** @type {Vec} */ move) => dot(move, this.up) > EPSILON;

  /** @param {Vec} by */
  shift(by, fraction = 1) {
    this.self = this.self.copy(this.self.shape, add(this.self, by, fraction));
  }

  /** Frees a body that starts in walls by the shortest way, unless that leads through one, as it can after a flip. */
  free() {
    const solids = (/** @type {Placed} */ at) =>
      this.obstacles(at).flatMap(({ target, blocks }) => (blocks ? [] : [target]));
    const shortest = () => {
      const contact = findContact(this.self, solids);
      return contact ? times(contact.normal, contact.depth) : ZERO;
    };
    const { self } = this;
    const walls = solids(self).filter((wall) => penetrates(self, wall));
    if (!walls.length) return;
    // A flip leaves the points on the body's own vertical axis in place, so they are on the right side.
    const { x, y, halfWidth } = self.shape.box;
    const crossed = castRay(walls, self.toWorld(vec(clamp(0, x - halfWidth, x + halfWidth), y)), shortest());
    if (crossed?.t) this.shift(crossed.normal, clearingDistance(self, walls, crossed.normal));
    this.shift(shortest());
  }

  /** Slides under gravity, and returns whether the body ends on the floor. @param {Vec} move */
  walk(move) {
    const { up, self: start } = this;
    const rising = this.rises(move);
    const wasGrounded = !rising && this.ground(FLUSH) !== null;
    this.leavePushBoxes();
    this.slide(move);
    this.leavePushBoxes();
    const grounded = wasGrounded || this.touches.some((touch) => this.isFloor(touch.normal));
    if (rising && !grounded) return false;
    let drop = FLUSH;
    if (grounded && !rising) {
      const went = sub(this.self, start);
      const steepestDescent = (abs(dot(went, this.across)) * this.slope.sin) / this.slope.cos;
      // Sliding uphill overshoots the crest, by no more than the body has climbed.
      drop += (this.snap ?? steepestDescent) + max(dot(went, up), 0);
    }
    const ground = this.ground(drop);
    if (!ground) return false;
    this.shift(times(up, -drop), ground.t);
    this.record(ground);
    return true;
  }

  /**
   * Moves as far as possible, deflecting what is left of the move along each surface that it meets.
   * @param {Vec} move
   */
  slide(move) {
    const heading = dot(move, this.across);
    let previous = ZERO;
    let walking = false;
    for (let slides = 0; slides < MAX_SLIDES && (move.x || move.y); slides++) {
      let hit = this.sweep(move);
      this.shift(move, hit?.t);
      if (!hit) return;
      if (walking || !this.rises(move)) hit = this.stepOverCorner(hit, move);
      this.record(hit);
      if (walking && !this.isFloor(hit.normal)) return;
      walking = this.isFloor(hit.normal);
      move = this.deflect(times(move, 1 - hit.t), hit.normal);
      if (walking && dot(move, this.across) * heading <= 0) return; // sliding down a steep slope ends at its foot
      // In a corner, sliding along either surface leads into the other.
      if (hit.t === 0 && dot(move, previous) < -PARALLEL * length(move)) return;
      previous = hit.normal;
    }
  }

  /**
   * The hit, made a floor if it is a wall that the body clears once raised by FLUSH. Where a foot stops exactly on the
   * tip of a slope, the sweep may give the foot's side as the normal.
   * @param {SweepHit} hit @param {Vec} move @returns {SweepHit}
   */
  stepOverCorner(hit, move) {
    const { self, up, across } = this;
    if (!this.isWall(hit.normal) || dot(move, across) * dot(hit.normal, across) >= 0) return hit;
    this.shift(up, FLUSH);
    const ahead = this.sweep(times(across, Math.sign(dot(move, across)) * LOOK_AHEAD));
    if (!ahead) return { ...hit, normal: up };
    if (this.isFloor(ahead.normal)) return { ...ahead, t: hit.t };
    this.self = self;
    return hit;
  }

  /** What a move becomes on meeting a surface. @param {Vec} move @param {Vec} normal */
  deflect(move, normal) {
    const { up, across } = this;
    const tangent = vec(normal.y, -normal.x);
    // On a floor the sideways speed is kept and the fall is not, so that a body stands still on a slope.
    if (this.isFloor(normal)) return times(tangent, dot(move, across) / dot(normal, up));
    // Pressing against a steep slope must not climb it.
    if (this.isWall(normal) && dot(move, across) * dot(normal, across) < 0) move = times(up, dot(move, up));
    return dot(move, normal) >= 0 ? move : times(tangent, dot(move, tangent));
  }

  /**
   * The floor within a drop below the body, if any. A body wedged between steep slopes has one too.
   * @param {number} drop
   */
  ground(drop) {
    const { self, up } = this;
    const hit = this.sweep(times(up, -drop));
    if (!hit || this.isFloor(hit.normal)) return hit;
    this.shift(times(up, -drop), hit.t);
    const below = this.sweep(this.deflect(times(up, -FLUSH), hit.normal));
    this.self = self;
    return below && { ...below, t: hit.t, normal: up };
  }

  /** Slides sideways out of the push boxes that the body overlaps, unless a wall is in the way. */
  leavePushBoxes() {
    for (const { target, blocks } of this.obstacles(this.self)) {
      if (blocks !== this.isWall) continue;
      const apart = dot(sub(this.self.aabb(), target.aabb()), this.across);
      for (const sign of abs(apart) <= FLUSH ? [1, -1] : [Math.sign(apart)]) {
        const direction = times(this.across, sign);
        this.slide(times(direction, clearingDistance(this.self, [target], direction)));
      }
    }
  }

  /** The first impact of a straight move with whatever blocks it. @param {Vec} move */
  sweep(move) {
    const moving = this.self.moving(move);
    const blocking = this.obstacles(moving).filter(({ target, blocks }) => {
      const hit = blocks && timeOfImpact(moving, [target]);
      return !blocks || (hit && blocks(hit.normal) && (hit.t > 0 || !penetrates(this.self, target)));
    });
    return timeOfImpact(
      moving,
      blocking.map(({ target }) => target),
    );
  }

  /**
   * The shapes near a moving one. One that blocks from some sides only comes with a test of normals.
   * @param {Placed} moving
   */
  obstacles(moving) {
    /** @type {{ target: Placed, blocks?: (normal: Vec) => boolean }[]} */
    const found = [];
    for (const other of this.near(moving.aabb(), moving.move)) {
      /** @type {Part[][]} */
      const [solid, pushing] = [[], []];
      for (const part of other.shape.parts) {
        if (part.zone.properties.one_way !== true) {
          (this.sideways.has(part.zone.kind) && !other.body.static ? pushing : solid).push(part);
        } else if (!this.dropThrough) {
          // Each island blocks separately: being inside one platform must not open the others.
          const blocks = (/** @type {Vec} */ normal) => dot(normal, this.topOf(other)) > ANGLE_SLACK;
          for (const island of part.islands) found.push({ target: other.copy(island), blocks });
        }
      }
      if (solid.length)
        found.push({ target: solid.length < other.shape.parts.length ? other.copy(new Shape(solid)) : other });
      if (pushing.length) found.push({ target: other.copy(new Shape(pushing)), blocks: this.isWall });
    }
    return found;
  }

  /** The direction in which the top of a body's frame faces. A plain shape goes by `up`. @param {Placed} platform */
  topOf(platform) {
    const { hitbox, flipY } = platform.body;
    const yAxis = hitbox.yAxis ?? (this.up.y ? (this.up.y > 0 ? "up" : "down") : this.self.body.hitbox.yAxis);
    return rotate(vec(0, (yAxis === "up") !== flipY ? 1 : -1), platform);
  }

  /** Adds a touch, unless the move has met that surface already. @param {Touch} touch */
  record({ body, zoneA, zoneB, point, normal }) {
    const isSame = (/** @type {Touch} */ old) =>
      old.body === body && old.zoneB === zoneB && length(sub(old.normal, normal)) < ANGLE_SLACK;
    if (!this.touches.some(isSame)) this.touches.push({ body, zoneA, zoneB, point, normal });
  }
}

// -------------------------------------------------------------------------------------------------------- The world

/** Finds a scene's hits. One that lasts from the call before is the same object, so a steady tick allocates little. */
class HitFinder {
  /**
   * The hits of the last two calls, each with the key of its pair of bodies.
   * @type {{ hits: Hit[], keys: number[] }[]}
   */
  #lists = [
    { hits: [], keys: [] },
    { hits: [], keys: [] },
  ];

  /** @param {Scene} scene @param {Set<string> | null} kinds @param {Set<string> | null} otherKinds */
  find(scene, kinds, otherKinds) {
    const [{ hits, keys }, { hits: oldHits, keys: oldKeys }] = this.#lists.reverse();
    const either = kinds && otherKinds && kindSet([...kinds, ...otherKinds]);
    const { colliders } = scene;
    let [first, second] = colliders;
    let [key, count, from] = [0, 0, 0];
    /** Both lists are in the same order, so the search for an old hit goes on from the last.
     * @type {(a: Body, b: Body, zoneA: Zone, zoneB: Zone) => void} */
    const keep = (a, b, zoneA, zoneB) => {
      while (from < oldKeys.length && oldKeys[from] < key) from++;
      keys[count] = key;
      for (let at = from; at < oldKeys.length && oldKeys[at] === key; at++) {
        const hit = oldHits[at];
        if (hit.zoneA !== zoneA || hit.zoneB !== zoneB || hit.a !== a || hit.b !== b) continue;
        hits[count++] = hit;
        from = at + 1;
        return;
      }
      hits[count++] = { a, b, zoneA, zoneB };
    };
    /** @type {(zoneA: Zone, zoneB: Zone) => void} */
    const visit = (zoneA, zoneB) => {
      if (isOfKind(zoneA, kinds) && isOfKind(zoneB, otherKinds)) keep(first.body, second.body, zoneA, zoneB);
      else if (isOfKind(zoneB, kinds) && isOfKind(zoneA, otherKinds)) keep(second.body, first.body, zoneB, zoneA);
    };
    const pairs = scene.pairs();
    for (let i = 0; i < pairs.length; i++) {
      key = Math.floor(pairs[i]); // which makes it a small integer where it can, and so not a new object
      first = colliders[Math.floor(key / colliders.length)];
      second = colliders[key % colliders.length];
      touchingZones(first, second, visit, first.shape.only(either), second.shape.only(either));
    }
    hits.length = keys.length = count;
    return hits.slice();
  }
}

/** A set of bodies: all their hits in one call, spatial queries, and `move`. Of tied bodies the earliest wins. */
export class World {
  #scene = new Scene();
  #finder = new HitFinder();
  /** @type {readonly Body[] | null} */ #bodies = null;
  /**
   * For each set of options to `changes`, the first hit of each pair last seen.
   * @type {Map<string, Map<string, Hit>>}
   */
  #touching = new Map();

  /** The bodies in the order added. Adding or removing one leaves an array that you hold as it was. */
  get bodies() {
    return (this.#bodies ??= Object.freeze(this.#scene.colliders.map((collider) => collider.body)));
  }

  /** @param {Body} body */
  has(body) {
    return colliderOf(body).scene === this.#scene;
  }

  /** Adds a body that is in no world, and returns it. @template {Body} T @param {T} body */
  add(body) {
    this.#scene.add(colliderOf(body));
    this.#bodies = null;
    return body;
  }

  /** Removes a body, which must be in this world. @param {Body} body */
  remove(body) {
    if (!this.discard(body)) fail("the body is not in this world");
  }

  /** Removes a body if it is in this world, and returns whether it was. @param {Body} body */
  discard(body) {
    if (!this.has(body)) return false;
    this.#scene.remove(colliderOf(body));
    this.#bodies = null;
    return true;
  }

  clear() {
    for (const body of [...this.bodies].reverse()) this.remove(body);
  }

  /**
   * Every touching pair of zones, by the bodies' order and then the zones'. It stays valid after later calls.
   * `a` is the body that was added first, unless only the other way round fits the kinds.
   * @param {KindFilter} options
   */
  collisions(options = {}) {
    const { kinds, otherKinds } = known(options, "kinds", "otherKinds");
    return this.#finder.find(this.#scene, kindSet(kinds), kindSet(otherKinds));
  }

  /**
   * The pairs of bodies, or with `perZone` of zones, that began and ended touching since the last call with the same
   * options, each by its first hit. Where the kinds differ, a touching b and b touching a are two pairs.
   * @param {KindFilter & { perZone?: boolean }} options
   */
  changes(options = {}) {
    const { perZone = false } = known(options, "kinds", "otherKinds", "perZone");
    const [kinds, otherKinds] = [kindSet(options.kinds), kindSet(options.otherKinds)];
    const keyOf = (/** @type {Hit} */ { a, b, zoneA, zoneB }) => {
      const ends = [
        [colliderOf(a).id, perZone && zoneA.name],
        [colliderOf(b).id, perZone && zoneB.name],
      ];
      return JSON.stringify(kinds === otherKinds && ends[0][0] > ends[1][0] ? ends.reverse() : ends);
    };
    const query = JSON.stringify([kinds && [...kinds], otherKinds && [...otherKinds], perZone]);
    const before = this.#touching.get(query) ?? new Map();
    /** @type {Map<string, Hit>} */
    const now = new Map();
    for (const hit of this.#finder.find(this.#scene, kinds, otherKinds)) {
      cached(now, keyOf(hit), () => hit);
      if (kinds === otherKinds || !isOfKind(hit.zoneB, kinds) || !isOfKind(hit.zoneA, otherKinds)) continue;
      // A hit that fits both ways round begins one pair, but keeps the other from ending.
      const reverse = { a: hit.b, b: hit.a, zoneA: hit.zoneB, zoneB: hit.zoneA };
      if (before.has(keyOf(reverse))) cached(now, keyOf(reverse), () => reverse);
    }
    this.#touching.set(query, now);
    /** @type {(these: Map<string, Hit>, those: Map<string, Hit>) => Hit[]} */
    const without = (these, those) => [...these].filter(([key]) => !those.has(key)).map(([, hit]) => hit);
    return { began: without(now, before), ended: without(before, now) };
  }

  /**
   * The hits of one body, in this world or not, with those that its layer and mask allow.
   * @param {Body} body @param {KindFilter & Ignore} options
   */
  hits(body, options = {}) {
    const a = colliderOf(body).only(known(options, "kinds", "otherKinds", "ignore").kinds);
    return this.#scene
      .partners(
        body,
        options,
      )(a.aabb())
      .flatMap((b) => hitsOf(a, b));
  }

  /**
   * As `Body.sweep`, against every body that this one's layer and mask allow. It does not catch on the seams of tiles.
   * @param {Body} body @param {number} dx @param {number} dy @param {KindFilter & Ignore & { turn?: number }} options
   */
  sweep(body, dx, dy, options = {}) {
    const { kinds, turn } = known(options, "kinds", "otherKinds", "ignore", "turn");
    const a = colliderOf(body)
      .only(kinds)
      .moving(...checkedMotion(dx, dy, turn));
    const box = a.turn ? new Box(a.x, a.y, a.radius, a.radius) : a.aabb();
    return timeOfImpact(a, this.#scene.partners(body, options)(box, a.move));
  }

  /**
   * Moves a body by (dx, dy), sliding along what it meets. One that starts in a wall is freed first.
   * @param {Body} body @param {number} dx @param {number} dy @param {MoveOptions & KindFilter & Ignore} options
   * @returns {Moved}
   */
  move(body, dx, dy, options = {}) {
    const { kinds } = known(
      options,
      "up",
      "maxSlope",
      "snap",
      "dropThrough",
      "sideways",
      "kinds",
      "otherKinds",
      "ignore",
    );
    const [move] = checkedMotion(dx, dy);
    const mover = new Mover(colliderOf(body).only(kinds), this.#scene.partners(body, options), options);
    let onFloor = false;
    mover.free();
    if (mover.up === ZERO) mover.slide(move);
    else onFloor = mover.walk(move);
    const { self, touches } = mover;
    const went = sub(self, body);
    [body.x, body.y] = [self.x, self.y];
    const normals = touches.map((touch) => touch.normal);
    return {
      dx: went.x,
      dy: went.y,
      onFloor,
      onWall: normals.some(mover.isWall),
      onCeiling: normals.some(mover.isCeiling),
      touches,
    };
  }

  /**
   * The first zone that a segment meets, or null.
   * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {AreaFilter} options
   */
  raycast(x0, y0, x1, y1, options = {}) {
    const [start, ray] = checkedRay(x0, y0, x1, y1);
    return castRay(this.#near(new Box(x0, y0), ray, options), start, ray);
  }

  /** The zones that contain a point. @param {number} x @param {number} y @param {AreaFilter} options */
  zonesAt(x, y, options = {}) {
    return this.zonesInCircle(x, y, 0, options);
  }

  /**
   * The zones that a circle touches.
   * @param {number} x @param {number} y @param {number} radius @param {AreaFilter} options
   */
  zonesInCircle(x, y, radius, options = {}) {
    const box = Box.around([checkedVec(x, y, "a position")], between(radius, "radius", 0, MAX_MOVE));
    return this.#zonesIn(new Convex([ZERO], [], radius), box, options);
  }

  /**
   * The zones that an axis-aligned box touches.
   * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {AreaFilter} options
   */
  zonesInBox(x0, y0, x1, y1, options = {}) {
    const box = Box.around([checkedVec(x0, y0, "a corner"), checkedVec(x1, y1, "a corner")]);
    return this.#zonesIn(new Convex(rectangle(box.halfWidth, box.halfHeight), AXES), box, options);
  }

  /** @param {Convex} area About the centre of its AABB. @param {Box} box @param {AreaFilter} options */
  #zonesIn(area, box, options) {
    return this.#near(box, ZERO, options).flatMap((placed) =>
      placed.zonesIn(area, box).map((zone) => ({ body: placed.body, zone })),
    );
  }

  /** @param {Box} box @param {Vec} move @param {AreaFilter} options */
  #near(box, move, options) {
    const { kinds, mask = ALL_LAYERS, ignore } = known(options, "kinds", "mask", "ignore");
    const [wanted, layers, skip] = [kindSet(kinds), layerBits(mask, "mask"), ignored(ignore)];
    const near = this.#scene.near(box, move, (other) => (other.layer & layers) !== 0 && !skip.has(other));
    return near.map((other) => other.copy(other.shape.only(wanted)));
  }
}

// ----------------------------------------------------------------------------------------------------- The animator

/**
 * @typedef {Hit & { point: Vec, frame: number }} Strike `point` lies in both zones, and `frame` is the one that struck.
 */

const MAX_STEPS = 1_000_000; // in one `advance`, so that a slip in the units cannot hang the game
const TIME_SLACK = 1e-6; // milliseconds; a step this near its end is over, so that three ticks of 1000 / 60 make 50

/** Plays the animations of a body's hitbox by setting `body.frame`, and reports each swing's hits once. */
export class Animator {
  #speed = 1;
  /** @type {string | null} */ #name = null;
  #step = 0;
  #elapsed = 0; // milliseconds into the step
  #started = false; // whether the first step's events have been given
  #finished = false;
  #checked = false; // whether `strikes` has looked at the current step
  /** The hit groups and targets struck in this swing. @type {Set<string>} */
  #swing = new Set();
  /** The steps that `strikes` looks at. @type {{ swing: Set<string>, frame: number }[]} */
  #passed = [];

  /** @param {Body} body @param {{ speed?: number }} options */
  constructor(body, options = {}) {
    /** @readonly */
    this.body = colliderOf(body).body;
    this.speed = known(options, "speed").speed ?? 1;
  }

  /** Multiplies time: 2 is twice as fast, and 0 pauses. */
  get speed() {
    return this.#speed;
  }
  set speed(value) {
    this.#speed = between(value, "speed", 0, MAX_MOVE);
  }

  /** The name of the animation last played, or null before the first. */
  get animation() {
    return this.#name;
  }
  /** An index into the animation's frames. */
  get step() {
    return this.#step;
  }
  /** Whether an animation that does not loop has shown its last frame for its whole duration. */
  get finished() {
    return this.#finished;
  }

  /**
   * Shows an animation's first frame. The current one carries on, unless `restart` is true.
   * @param {string} name @param {{ restart?: boolean }} options
   */
  play(name, options = {}) {
    const [frame] = this.body.hitbox.animation(name).frames;
    if (!known(options, "restart").restart && name === this.#name) return;
    if (!this.#started) this.#passed.pop(); // the first frame of an animation that never ran
    this.body.frame = frame;
    this.#name = name;
    this.#step = this.#elapsed = 0;
    this.#started = this.#finished = this.#checked = false;
    this.#swing = new Set();
    this.#passed.push({ swing: this.#swing, frame });
  }

  /**
   * Lets time pass, sets the body's frame, and returns the events of every step entered, in order.
   * @param {number} ms
   */
  advance(ms) {
    const time = between(ms, "ms", 0, MAX_MOVE) * this.#speed;
    if (this.#name === null) return [];
    const { frames, durationsMs, durationMs, loop, events } = this.body.hitbox.animation(this.#name);
    const loops = loop && durationMs > TIME_SLACK;
    if (loops && (time / durationMs) * frames.length > MAX_STEPS)
      fail(`${time} ms is more than ${MAX_STEPS} steps of ${brief(this.#name)}`);
    let step = min(this.#step, frames.length - 1); // a reloaded hitbox may have fewer
    let elapsed = this.#elapsed + time;
    const isOver = () => elapsed >= durationsMs[step] - TIME_SLACK;
    const entered = this.#started ? [] : [step];
    this.#passed = [{ swing: this.#swing, frame: frames[step] }];
    while (isOver() && (loops || step < frames.length - 1)) {
      elapsed -= durationsMs[step];
      step = (step + 1) % frames.length;
      if (step === 0) this.#swing = new Set();
      entered.push(step);
      this.#passed.push({ swing: this.#swing, frame: frames[step] });
    }
    if (this.#passed.length > 1 && this.#checked) {
      // It had its ticks already: looking again would keep a hit zone active for one tick too many.
      this.#passed.shift();
      this.#checked = false;
    }
    this.#started = true;
    this.#finished = !loops && isOver();
    this.#step = step;
    this.#elapsed = min(elapsed, durationsMs[step]);
    this.body.frame = frames[step];
    return entered.flatMap((index) => events.filter((event) => event.step === index));
  }

  /**
   * The new hits of the frames that the last `advance` passed through: each target once for each swing and `hit_group`.
   * Of the pairs of zones that touch on one frame, that with the highest sum of `priority` is given.
   * @param {World} world @param {KindFilter & Ignore} options By default, "hit" zones against "hurt" zones.
   */
  strikes(world, options = {}) {
    if (!(world instanceof World)) refuse("the world", "a World", world);
    const { kinds = "hit", otherKinds = "hurt", ignore } = known(options, "kinds", "otherKinds", "ignore");
    // Each frame reads them again, which an iterator would not survive.
    const filter = {
      kinds: kindSet(kinds) ?? undefined,
      otherKinds: kindSet(otherKinds) ?? undefined,
      ignore: several(ignore ?? []),
    };
    const { body } = this;
    const shown = body.frame;
    /** @type {Strike[]} */
    const strikes = [];
    try {
      for (const { swing, frame } of this.#passed.filter((each) => each.frame < body.hitbox.frames.length)) {
        body.frame = frame;
        /** @type {Map<string, Hit[]>} */
        const groups = new Map();
        for (const hit of world.hits(body, filter)) {
          const key = JSON.stringify([hit.zoneA.properties.hit_group, colliderOf(hit.b).id]);
          if (!swing.has(key)) cached(groups, key, () => []).push(hit);
        }
        for (const [key, hits] of groups) {
          const hit = least(hits, ({ zoneA, zoneB }) => [-priority(zoneA) - priority(zoneB)]);
          strikes.push({ ...hit, point: strikePoint(hit), frame });
          swing.add(key);
        }
      }
    } finally {
      body.frame = shown;
    }
    this.#checked = true;
    return strikes;
  }
}

const priority = (/** @type {Zone} */ zone) =>
  finite(zone.properties.priority ?? 0, `the priority of ${brief(zone.name)}`);

/** A point where the most deeply overlapping pieces of a hit's zones meet. @param {Hit} hit */
function strikePoint({ a, b, zoneA, zoneB }) {
  const touching = candidatePairs(colliderOf(a), [colliderOf(b)]).filter(
    ({ p, q }) => p.zone === zoneA && q.zone === zoneB,
  );
  return add(b, least(touching, (pair) => [pair.start.gap]).start.commonPoint());
}
