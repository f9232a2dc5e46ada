// The hitbox-editor runtime: loads a hitbox file and tells a game which zone was hit. MIT licence.
//
// A body is flipped, then scaled, then rotated, then moved. Angles are degrees, from +x toward +y. Touching is a hit.
// Each section uses only those above it, apart from types:
//   vectors, input checks, boxes, meshes, hitboxes, loading, shapes, overlaps, Minkowski differences, sweeps and rays,
//   contact, bodies, the broad phase, move and slide, the world, the animator.

/** @typedef {{ x: number, y: number }} Vec */
/** @typedef {Vec | readonly number[]} VecLike `{ x, y }` or `[x, y]`. */
/** @typedef {string | readonly string[]} Kinds One kind of zone, or several. */
/** @typedef {Record<string, any>} Properties */
/** @typedef {{ kinds?: Kinds, otherKinds?: Kinds }} KindFilter The zones to test on each side; all by default. */
/** @typedef {{ ignore?: Body | readonly Body[] }} Ignore */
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
const SLOP = EPSILON / 4; // how far a search may miss the gap that it aims for
const ROUNDING = EPSILON / 50; // the spacing of floats at ten million
const PARALLEL = 1e-9; // of a cosine; nearer zero, a move runs along a surface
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
/** @type {(a: Vec, b: Vec) => number} */
const distance = (a, b) => sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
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

/** Orders lists of numbers, entry by entry. @type {(a: number[], b: number[]) => number} */
const compare = (a, b) => a.reduce((order, value, i) => order || value - b[i], 0);
/** The first item with the least key. @type {<T>(items: T[], key: (item: T) => number[]) => T} */
const least = (items, key) => items.reduce((a, b) => (compare(key(b), key(a)) < 0 ? b : a));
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

const nameOf = (/** @type {{ name: string }} */ item) => item.name;
/** @type {<T extends { name: string }>(items: readonly T[], name: string, what: string) => T} */
const named = (items, name, what) =>
  items.find((item) => item.name === name) ??
  fail(`no ${what} ${brief(name)}; there are ${brief(items.map(nameOf), 200)}`);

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

  /** Whether a moving box may touch this one. @param {Box} box @param {Vec} move */
  meets(box, move) {
    const x = this.x - box.x;
    const y = this.y - box.y;
    const margin = SKIN + 1e-14 * (abs(x) + abs(y) + abs(move.x) + abs(move.y));
    const width = this.halfWidth + box.halfWidth + margin;
    const height = this.halfHeight + box.halfHeight + margin;
    if (abs(x - move.x / 2) > width + abs(move.x / 2) || abs(y - move.y / 2) > height + abs(move.y / 2)) return false;
    return abs(x * move.y - y * move.x) <= width * abs(move.y) + height * abs(move.x);
  }

  /**
   * Visits the item of each leaf that a moving box may touch.
   * @param {Box} box @param {Vec} move @param {(item: any) => void} visit
   */
  search(box, move, visit) {
    if (!this.meets(box, move)) return;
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
/** The corners of a centred box. @type {(x: number, y: number) => Vec[]} */
const rectangle = (x, y) => [vec(-x, -y), vec(x, -y), vec(x, y), vec(-x, y)];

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
  const after = (ring, start) => [...ring.slice(ring.indexOf(start) + 1), ...ring.slice(0, ring.indexOf(start))];
  triangles.forEach(own);
  for (const [a, b] of triangles.flatMap(edgesOf).sort((e, f) => length(sub(...f)) - length(sub(...e)))) {
    const [first, second] = [owners.get(a)?.get(b), owners.get(b)?.get(a)];
    if (!first || !second || !rings.has(first) || !rings.has(second)) continue;
    const ring = [...after(first, b), ...after(second, a)];
    if (ring.some((_, i) => bend(ring, i) < 0) || corners(ring).length > MAX_CORNERS) continue;
    rings.delete(first);
    rings.delete(second);
    rings.add(ring);
    own(ring);
  }
  return [...rings].map((ring) => (ring.length > 3 ? corners(ring) : ring)).sort((a, b) => area(b) - area(a));
}

/** The edges that no opposite edge cancels: the ends of those from each vertex. @param {[Vec, Vec][]} edges */
function unpaired(edges) {
  /** @type {Map<Vec, Set<Vec>>} */
  const onward = new Map();
  for (const [a, b] of edges) if (!onward.get(b)?.delete(a)) cached(onward, a, () => new Set()).add(b);
  return onward;
}

/** The boundary of some triangles, as rings. @param {Vec[][]} triangles */
function outlines(triangles) {
  const edges = [...unpaired(triangles.flatMap(edgesOf))].flatMap(([a, ends]) => [...ends].map((b) => [a, b]));
  const starts = [...new Set(edges.map(([a]) => a))];
  // Edges are split at T-junctions, so that opposite ones pair up.
  const split = edges.flatMap(([a, b]) => {
    const stops = starts.filter((point) => point !== a && point !== b && !bend([a, point, b], 1));
    return edgesOf([a, ...stops.sort((p, q) => distance(a, p) - distance(a, q)), b]).slice(0, -1);
  });
  const onward = unpaired(split);
  const rings = [];
  for (const [start] of split) {
    for (let path = [start], here = start, ends; (ends = onward.get(here))?.size; path.push(here)) {
      // Where islands meet at a point, the sharpest turn stays on the same one.
      const before = sub(here, path.at(-2) ?? here);
      here = least([...ends], (end) => [-Math.atan2(cross(before, sub(end, here)), dot(before, sub(end, here)))]);
      ends.delete(here);
      if (path.includes(here)) rings.push(corners(path.splice(path.indexOf(here))));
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
      const crosses = side(a, b, c) * side(a, b, d) <= 0 && side(c, d, a) * side(c, d, b) <= 0;
      if (crosses && a !== c && a !== d && b !== c)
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

/** A hitbox of one zone, `hull`. @param {Vec[][]} rings @param {Circle[]} circles @param {ShapeOptions} options */
function plainShape(rings, circles, options) {
  const get = membersOf(known(options, "kind", "properties"), "");
  const label = { name: "hull", kind: get("kind", text, "solid"), properties: get("properties", properties, {}) };
  const frame = frameReader(vec(1, 1))({ name: "shape", size: [1, 1] }, "");
  return new Hitbox([{ ...frame, zones: [new Zone({ ...label, index: 0 }, rings, circles)] }]);
}

// ------------------------------------------------------------------------------------------------------------- Loading

/**
 * Checks a value of the file and returns what it stands for. An error names the path.
 * @template T @typedef {(value: any, path: string, index?: number) => T} Reader
 */

/** @type {(wanted: string, isValid: (value: any) => boolean) => Reader<any>} */
const expecting = (wanted, isValid) => (value, path) =>
  isValid(value)
    ? value
    : fail(`${path}: ${value === undefined ? "missing" : `expected ${wanted}, found ${brief(value)}`}`);

/** @type {Reader<string>} */
const text = expecting("text", (value) => typeof value === "string");
/** @type {Reader<boolean>} */
const flag = expecting("true or false", (value) => typeof value === "boolean");
/** @type {Reader<"up" | "down">} */
const upOrDown = expecting('"up" or "down"', (value) => value === "up" || value === "down");
/** @type {Reader<Properties>} */
const properties = (value, path) => ({ ...expecting("an object", isObject)(value, path) });
/** @returns {Reader<number>} */
const number = (low = -MAX_COORDINATE, high = MAX_COORDINATE) =>
  expecting(`a number from ${low} to ${high}`, (value) => Number.isFinite(value) && value >= low && value <= high);
/** @returns {Reader<number>} */
const integer = (low = 0, high = MAX_COORDINATE) =>
  expecting(`an integer from ${low} to ${high}`, (value) => Number.isInteger(value) && value >= low && value <= high);

/** @type {(count: number, things: string) => Reader<number>} */
const indexInto = (count, things) => (value, path) =>
  integer()(value, path) < count ? value : fail(`${path}: index ${value} is out of range for ${count} ${things}`);

/** @type {<T>(item: Reader<T>, fewest?: number, most?: number) => Reader<T[]>} */
const listOf = (item, fewest = 0, most = Infinity) => {
  const count = fewest === most ? most : most < Infinity ? `${fewest} to ${most}` : `at least ${fewest}`;
  const wanted = fewest ? `a list of ${count}` : "a list";
  const list = expecting(wanted, (value) => Array.isArray(value) && value.length >= fewest && value.length <= most);
  return (value, path) => Array.from(list(value, path), (each, i) => item(each, `${path}[${i}]`, i));
};

/** A list of objects with unique names. @type {<T>(item: Reader<T>, fewest?: number) => Reader<T[]>} */
const namedList = (item, fewest) => (value, path) => {
  const names = new Set([""]);
  const fresh = expecting("a name of its own", (name) => typeof name === "string" && !names.has(name));
  listOf((each, at) => names.add(membersOf(each, at)("name", fresh)), fewest)(value, path);
  return listOf(item)(value, path);
};

/** @returns {Reader<Vec>} */
const position = (factor = vec(1, 1), low = -MAX_COORDINATE) => {
  const pair = listOf(number(low), 2, 2);
  return (value, path) => vec(pair(value, path)[0] * factor.x, value[1] * factor.y);
};

/**
 * Returns a function that reads a member of an object, which is required unless it has a default.
 * @type {(object: unknown, path: string) => <T>(key: string, read: Reader<T>, fallback?: unknown) => T}
 */
const membersOf = (object, path) => {
  const members = properties(object, path);
  return (key, read, fallback) =>
    read(members[key] === undefined ? fallback : members[key], path ? `${path}.${key}` : key);
};

/**
 * Reads a hitbox file from its text, its UTF-8 bytes or its parsed JSON. An error names the field and the cause.
 * @param {string | ArrayBuffer | Uint8Array | object} source
 * @param {{ yAxis?: "up" | "down", scale?: number | VecLike }} options
 *   `scale` is world units per pixel. Left out, each stays as in the file.
 */
export function load(source, options = {}) {
  const { yAxis, scale } = known(options, "yAxis", "scale");
  const file = parse(source);
  if (file?.format !== "hitbox") fail('not a hitbox file: it lacks "format": "hitbox"');
  const get = membersOf(file, "");
  if (get("version", integer(1)) > 1) fail(`version: ${file.version} is newer than this runtime reads (1); update it`);
  const storedAxis = get("y_axis", upOrDown, "up");
  const axis = upOrDown(yAxis ?? storedAxis, "yAxis");
  const stored = get("scale", position(vec(1, 1), 1 / MAX_COORDINATE), [1, 1]);
  const wanted = scale == null ? stored : toVec(typeof scale === "object" ? scale : [scale, scale], "scale");
  const factor = vec(positive(wanted.x, "scale") / stored.x, positive(wanted.y, "scale") / stored.y);
  if (axis !== storedAxis) factor.y *= -1;
  const frames = get("frames", namedList(frameReader(factor), 1));
  const animations = get("animations", namedList(animationReader(frames.length)), []);
  return new Hitbox(frames, animations, axis, wanted, get("properties", properties, {}));
}

/** @param {any} source */
function parse(source) {
  if (source?.then || source?.arrayBuffer) fail("load takes a file's contents: load(await response.text())");
  const json =
    source instanceof ArrayBuffer || source instanceof Uint8Array ? new TextDecoder().decode(source) : source;
  try {
    return typeof json === "string" ? JSON.parse(json.replace(/^\uFEFF/, "")) : json;
  } catch (error) {
    const hint = json.includes("{") ? "" : "; load takes a file's contents, not its path or URL";
    return fail(`not JSON in UTF-8 (${String(error).replace(/\s+/g, " ")})${hint}`);
  }
}

/** `factor` takes the file's units and axis to the game's. @type {(factor: Vec) => Reader<Frame>} */
const frameReader = (factor) => (frame, path) => {
  const get = membersOf(frame, path);
  const [width, height] = get("size", listOf(integer(1), 2, 2));
  const vertices = get("vertices", listOf(position(factor)), []);
  const region = frame.region === undefined ? null : get("region", listOf(integer(), 4, 4));
  const colourKey = frame.editor?.transparent;
  return {
    name: frame.name,
    zones: get("zones", namedList(zoneReader(vertices, factor)), []),
    points: get("points", namedList(pointReader(factor)), []),
    properties: get("properties", properties, {}),
    image: get("image", text, "").replaceAll("\\", "/") || null,
    size: { width, height },
    origin: get("origin", position(), [width / 2, height / 2]),
    region: region && { x: region[0], y: region[1], width: region[2], height: region[3] },
    trimOffset: get("trim_offset", position(), [0, 0]),
    rotated: get("rotated", flag, false),
    flippedX: get("flipped_x", flag, false),
    flippedY: get("flipped_y", flag, false),
    imageFrame: get("image_frame", integer(), 0),
    transparent: typeof colourKey === "string" && /^#[0-9a-f]{6}$/i.test(colourKey) ? colourKey.toLowerCase() : null,
  };
};

const isUniform = (/** @type {Vec} */ factor) => abs(factor.x - abs(factor.y)) <= 1e-12 * factor.x;

/** @type {(vertices: Vec[], factor: Vec) => Reader<Zone>} */
const zoneReader = (vertices, factor) => (zone, path, index) => {
  const get = membersOf(zone, path);
  const vertex = indexInto(vertices.length, "vertices");
  const indices = get("triangles", listOf(listOf(vertex, 3, 3)), []);
  get("convex", listOf(listOf(vertex, 3, MAX_CORNERS)), []); // checked but unused: the triangles define the shape
  const triangles = indices.map((triangle) => triangle.map((i) => vertices[i]));
  const circles = [];
  for (const [i, [x, y, radius]] of get("circles", listOf(listOf(number(), 3, 3)), []).entries()) {
    if (radius <= 0) fail(`${path}.circles[${i}]: expected a radius above zero, found ${radius}`);
    const centre = vec(x * factor.x, y * factor.y);
    if (isUniform(factor)) circles.push({ ...centre, radius: radius * factor.x });
    else triangles.push(...fan(ellipse(centre, radius * factor.x, radius * abs(factor.y))));
  }
  const label = { name: zone.name, kind: get("kind", text, "solid"), properties: get("properties", properties, {}) };
  return new Zone({ ...label, index: index ?? 0 }, triangles, circles);
};

/** @type {(factor: Vec) => Reader<Point>} */
const pointReader = (factor) => (point, path) => {
  const get = membersOf(point, path);
  const kind = get("kind", text, "muzzle");
  const { angle, cos, sin } = rotation(get("angle", number(), 0));
  const scaled = isUniform(factor) ? angle * Math.sign(factor.y) : Math.atan2(sin * factor.y, cos * factor.x) / RADIANS;
  const pose = { position: get("position", position(factor)), angle: wrap(scaled) };
  knownKinds.add(kind);
  return { name: point.name, kind, ...pose, properties: get("properties", properties, {}) };
};

/** @type {(frameCount: number) => Reader<Animation>} */
const animationReader = (frameCount) => (animation, path) => {
  const get = membersOf(animation, path);
  const frames = get("frames", listOf(indexInto(frameCount, "frames"), 1));
  const durationsMs = get("durations_ms", listOf(number(0), frames.length, frames.length));
  // Anything else under `events` is no error: a file may have used that name for a field of its own.
  const events = (Array.isArray(animation.events) ? /** @type {any[]} */ (animation.events) : [])
    .filter((event) => Number.isInteger(event?.step) && event.step in frames && typeof event.name === "string")
    .filter(({ name, properties = {} }) => name && isObject(properties))
    .map(({ name, step, properties }) => ({ name, step, properties: { ...properties } }));
  const timing = { durationsMs, durationMs: durationsMs.reduce((sum, ms) => sum + ms), loop: get("loop", flag, true) };
  return { name: animation.name, frames, ...timing, events, properties: get("properties", properties, {}) };
};

// ----------------------------------------------------------------------------------------------------------- Shapes
// A Shape has a Part for each zone, and a Part has convex Pieces. They are built once for each frame and flip.

/**
 * A convex polygon wound positively, a segment (two points), or a circle (one point and a radius). It has an outward
 * normal for each edge, and a segment has one across each end too.
 * @typedef {{ points: Vec[], normals: Vec[], radius: number }} Convex
 */

/** The greatest extent along a direction, or with a sign of -1 against it. @param {Convex} convex @param {Vec} axis */
function support({ points, radius }, axis, sign = 1) {
  let most = -Infinity;
  for (let i = 0; i < points.length; i++) most = max(most, sign * dot(points[i], axis));
  return most + radius;
}

/** A convex piece of a zone, in its frame's own coordinates. */
class Piece {
  /** @param {Zone} zone @param {Vec[]} points */
  constructor(zone, points, radius = 0, index = 0) {
    const normals = points.length > 1 ? edgesOf(points).map(([a, b]) => unit(perpendicular(sub(a, b)))) : [];
    this.zone = zone;
    this.index = index;
    this.points = points;
    this.normals = points.length === 2 ? normals.flatMap((normal) => [normal, perpendicular(normal)]) : normals;
    this.radius = radius;
    this.box = Box.around(points, radius).holding(this);
    /** How far its points lie from the origin at most. */
    this.arm = greatest(points, length);
    /** The radius of its bounding circle about the box's centre. */
    this.reach = greatest(points, (point) => distance(point, this.box)) + radius;
    /** Whether this is a segment or a point. Two such can cross without ever overlapping. */
    this.isThin = points.length < 3 && !radius;
    /** The points as x, y. */
    this.coordinates = Float64Array.from(points.flatMap(({ x, y }) => [x, y]));
    /** The edges as normal x, normal y, offset; and those of them that are not sides of the box. */
    const edges = this.normals.map((normal) => [normal.x, normal.y, support(this, normal)]);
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
  }

  /** The groups of pieces that share corners. */
  get islands() {
    if (this.#islands) return this.#islands;
    /** @type {(p: Piece, q: Piece) => boolean} */
    const meet = (p, q) => p.points.some((a) => q.points.some((b) => a.x === b.x && a.y === b.y));
    const left = new Set(this.pieces);
    this.#islands = [];
    for (const first of left) {
      const island = [first];
      left.delete(first);
      for (const p of island) for (const q of left) if (meet(p, q) && left.delete(q)) island.push(q);
      this.#islands.push(Shape.ofPieces(island));
    }
    return this.#islands;
  }
}

class Shape {
  /** For each frame, its shapes by flip. @type {WeakMap<Frame, Shape[]>} */
  static #built = new WeakMap();
  /** @type {Map<Set<string>, Shape> | undefined} */ #subsets;
  /** @type {Shape[]} */ #largest = [];

  /** @param {Part[]} parts */
  constructor(parts) {
    this.parts = parts;
    this.pieces = parts.flatMap((part) => part.pieces);
    this.box = parts.length ? Box.around(parts.map((part) => part.tree)) : new Box();
    /** The parts' boxes as x, y, half width, half height. */
    this.boxes = Float64Array.from(parts.flatMap(({ tree }) => [tree.x, tree.y, tree.halfWidth, tree.halfHeight]));
    /** The bounding radius about the origin, which holds at any rotation. */
    this.radius = parts.length ? greatest(this.pieces, (piece) => piece.arm + piece.radius) : 0;
  }

  /** @param {Piece[][]} zones The pieces of each zone. */
  static ofPieces(...zones) {
    return new Shape(zones.flatMap((pieces) => (pieces.length ? [new Part(pieces)] : [])));
  }

  /** @param {Frame} frame @param {boolean} flipX @param {boolean} flipY */
  static ofFrame(frame, flipX, flipY) {
    const shapes = Shape.#built.get(frame) ?? [];
    Shape.#built.set(frame, shapes);
    const piecesOf = (/** @type {Zone} */ zone) => [
      ...zone.pieces.map((ring, i) => new Piece(zone, flipped(ring, flipX, flipY), 0, i)),
      ...zone.circles.map((each) => new Piece(zone, flipped([each], flipX, flipY), each.radius, zone.pieces.length)),
    ];
    return (shapes[+flipX + 2 * +flipY] ??= Shape.ofPieces(...frame.zones.map(piecesOf)));
  }

  /** The shape made of so many of its largest pieces. @param {number} count @returns {Shape} */
  largest(count) {
    if (count >= this.pieces.length) return this;
    const size = (/** @type {Piece} */ { points, radius }) => area(points) + Math.PI * radius ** 2;
    return (this.#largest[count] ??= Shape.ofPieces(
      [...this.pieces].sort((p, q) => size(q) - size(p)).slice(0, count),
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

/** A ring mirrored about the origin, with its winding kept. @param {Vec[]} ring */
function flipped(ring, flipX = false, flipY = false) {
  const mirrored = ring.map(({ x, y }) => vec(flipX ? -x : x, flipY ? -y : y));
  return flipX === flipY ? mirrored : mirrored.reverse();
}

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

  /** A copy in motion. @param {Vec} move */
  moving(move, turn = 0) {
    const copy = this.copy();
    copy.move = move;
    copy.turn = turn;
    return copy;
  }

  /** @param {Vec} point */
  toWorld(point) {
    return add(this, rotate(point, this), this.scale);
  }

  /** @param {number} t @returns {{ cos: number, sin: number }} */
  rotationAt(t) {
    return t && this.turn ? rotation((this.angle % 360) + this.turn * t) : this;
  }

  /** A piece scaled, rotated as at time t, and moved by an offset. @param {Piece} piece @returns {Convex} */
  place({ points, normals, radius }, offset = ZERO, t = 0) {
    const by = this.rotationAt(t);
    return {
      points: points.map((point) => add(offset, rotate(point, by), this.scale)),
      normals: normals.map((normal) => rotate(normal, by)),
      radius: radius * this.scale,
    };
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

  /** The pieces that a moving circle may touch. @param {Vec} centre @param {number} radius */
  piecesNear(centre, radius, move = ZERO) {
    if (this.turn) return this.shape.pieces;
    const back = { cos: this.cos / this.scale, sin: -this.sin / this.scale };
    const { x, y } = rotate(sub(centre, this), back);
    const half = (radius + FLUSH) / this.scale;
    const [box, along] = [new Box(x, y, half, half), rotate(move, back)];
    /** @type {Piece[]} */
    const pieces = [];
    for (const part of this.shape.parts) part.tree.search(box, along, (piece) => pieces.push(piece));
    return pieces;
  }
}

/** A shape that a query places for itself, with no body or zone behind it. @param {Shape} shape @param {Vec} at */
const probe = (shape, at) => new Placed(/** @type {any} */ (null), shape).copy(shape, at);
/** @param {Vec[]} points */
const probeShape = (points, radius = 0) =>
  Shape.ofPieces([new Piece(/** @type {Zone} */ ({ index: 0 }), points, radius)]);
const DOT = probeShape([ZERO]);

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
  if (p.points.length === 1) return circleTouches(p, q, aToB);
  if (q.points.length === 1) return circleTouches(q, p, bToA);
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
  let isInside = true;
  for (let i = 0, last = ring.length - 2; i < ring.length; last = i, i += 2) {
    const edgeX = ring[i] - ring[last];
    const edgeY = ring[i + 1] - ring[last + 1];
    const toX = x - ring[last];
    const toY = y - ring[last + 1];
    const along = min(max((toX * edgeX + toY * edgeY) / (edgeX * edgeX + edgeY * edgeY || 1), 0), 1);
    if ((toX - along * edgeX) ** 2 + (toY - along * edgeY) ** 2 <= radii * radii) return true;
    isInside &&= edgeX * toY > edgeY * toX;
  }
  return isInside;
}

// -------------------------------------------------------------------------------------------- Minkowski differences

/** @typedef {{ normal: Vec, gap: number }} Axis */

/** The Minkowski difference q - p: the translations of p at which it touches q. Normals point out of q, toward p. */
class Difference {
  /** @param {Convex} p @param {Convex} q */
  constructor(p, q) {
    this.p = p;
    this.q = q;
    this.radius = p.radius + q.radius;
    /** For each edge of either piece, its normal and the gap along that. @type {Axis[]} */
    this.faces = [];
    for (const normal of q.normals) this.faces.push(this.along(normal));
    for (const normal of p.normals) this.faces.push(this.along(times(normal, -1)));
    const { gap, normal } = this.separation(ZERO);
    /** Minus the penetration depth; or the distance between the pieces, of which beyond FLUSH it is a lower bound. */
    this.gap = gap;
    /** The axis along which `gap` is measured. */
    this.normal = normal;
  }

  /** The points whose convex hull, grown by `radius`, is the area. */
  get corners() {
    const corners = [];
    for (const a of this.p.points) for (const b of this.q.points) corners.push(sub(b, a));
    return corners;
  }

  /** The gap between the pieces' projections on an axis, once p is shifted. @param {Vec} normal @returns {Axis} */
  along(normal, shift = ZERO) {
    return { normal, gap: dot(shift, normal) - support(this.p, normal, -1) - support(this.q, normal) };
  }

  /** The best separating axis once p is shifted: an edge's, or that between two corners. @param {Vec} shift */
  separation(shift) {
    const best = { normal: ZERO, gap: -Infinity };
    for (const { normal, gap } of this.faces) {
      if (gap + dot(shift, normal) <= best.gap) continue;
      best.normal = normal;
      best.gap = gap + dot(shift, normal);
    }
    if (this.faces.length && (best.gap > FLUSH || best.gap <= ROUNDING - this.radius)) return best;
    const corner = this.corners.reduce((a, b) => (distance(b, shift) < distance(a, shift) ? b : a));
    const across = this.along(unit(sub(shift, corner)), shift);
    return across.gap > best.gap + ROUNDING ? across : best;
  }

  /** Every separating axis within `slack` of the best. Corner to corner, there are several. @param {number} slack */
  tiedNormals(slack) {
    const tied = this.radius ? [] : this.faces.filter((face) => face.gap >= this.gap - slack);
    return tied.length ? tied.map((face) => face.normal) : [this.normal];
  }

  /** The contact point on q for a normal; face to face, the middle of the faces' overlap. */
  contactPoint(normal = this.normal) {
    const [lowP, highP] = faceSpan(this.p.points, normal, -1);
    const [low, high] = faceSpan(this.q.points, normal);
    const middle = (max(lowP, low) + min(highP, high)) / 2;
    return onLine(normal, support(this.q, normal), clamp(middle, low, high));
  }

  /** A point in both of two pieces that touch: the middle of their overlap, or the nearest to a circle's centre. */
  commonPoint() {
    const { p, q, gap, normal } = this;
    if (p.points.length === 1) return add(p.points[0], normal, -max(gap + p.radius, 0));
    if (q.points.length === 1) return add(q.points[0], normal, max(gap + q.radius, 0));
    let ring = p.points;
    for (const side of q.normals) {
      const limit = support(q, side) + FLUSH;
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

/** The point `offset` along a normal and `u` across it. @type {(normal: Vec, offset: number, u: number) => Vec} */
const onLine = (normal, offset, u) => add(times(normal, offset), perpendicular(normal), u);

/** The least and greatest `u` of the points farthest along a normal. @param {Vec[]} points @param {Vec} normal */
function faceSpan(points, normal, sign = 1) {
  const level = greatest(points, (point) => sign * dot(point, normal)) - FLUSH;
  const face = points.filter((point) => sign * dot(point, normal) >= level).map((point) => cross(normal, point));
  return [min(...face), max(...face)];
}

// ----------------------------------------------------------------------------------------------------- Sweeps and rays
// One search serves rays, straight sweeps and rotating ones: conservative advancement. It measures the gap between two
// pieces, skips the time in which that gap provably stays open, and repeats. Without rotation it is Newton's method.

const CREEP = EPSILON / 1e4; // how much deeper one step may take a sliding body
const LOOK_AHEAD = 1000 * EPSILON; // how far past a seam or a corner to look for what lies beyond it
const MIN_SKIP = 0.01; // of a sweep; once bounding circles skip less, the pieces themselves are measured
const GLANCE = 1e4 * EPSILON; // how far past the first touch the exact impact is looked for

/** A piece `p` of the moving shape `a`, and a piece `q` of a target `b`. */
class Pair {
  /** @type {Difference | undefined} */ #difference;
  #time = NaN;

  /** @param {Placed} a @param {Placed} b @param {Piece} p @param {Piece} q @param {number} order The target's. */
  constructor(a, b, p, q, order = 0) {
    this.a = a;
    this.b = b;
    this.p = p;
    this.q = q;
    /** Decides ties. */
    this.rank = [order, p.zone.index, q.zone.index, p.index, q.index];
    this.move = sub(a.move, b.move);
    this.rotates = Boolean(a.turn || b.turn);
    /** An upper bound on how far the pieces move relative to each other in the whole sweep. */
    this.speed = length(this.move) + (abs(a.turn) * p.arm * a.scale + abs(b.turn) * q.arm * b.scale) * RADIANS;
    /** They cannot touch sooner. */
    this.earliest = this.nextNear(0);
    /** The gap to stop at. Two segments stop short, or the next sweep could not tell which side each is on. */
    this.stop = p.isThin && q.isThin && a.shape !== DOT ? EPSILON / 2 : 0; // a ray is exact
    /** How far an axis may be from separating the pieces, and still count. */
    this.slack = this.stop ? ROUNDING : SKIN;
  }

  /** Where a is at time t, about b's position. @param {number} t */
  offset(t) {
    return add(sub(this.a, this.b), this.move, t);
  }

  /** Skips from t to when the pieces' bounding circles are close, which is cheap. @param {number} t */
  nextNear(t) {
    const { a, b, p, q, speed } = this;
    const radii = p.reach * a.scale + q.reach * b.scale + FLUSH + 1e-15 * speed;
    for (let step = 1; step > MIN_SKIP && t <= 1; t += step) {
      const apart =
        distance(
          add(this.offset(t), rotate(p.box, a.rotationAt(t)), a.scale),
          times(rotate(q.box, b.rotationAt(t)), b.scale),
        ) - radii;
      step = apart > 0 ? apart / speed : 0;
    }
    return t;
  }

  /** Whether an axis separates the pieces at the start, or they merely touch along it. @param {Vec} axis */
  startsClear(axis) {
    /** @type {(it: Placed, piece: Piece, sign: number) => number} */
    const extent = ({ cos, sin, scale }, piece, sign) => support(piece, rotate(axis, { cos, sin: -sin }), sign) * scale;
    return dot(this.offset(0), axis) - extent(this.a, this.p, -1) - extent(this.b, this.q, 1) >= -this.slack;
  }

  /** The pieces at time t, about b's position. @param {number} t */
  at(t) {
    if (this.#difference && this.#time === t) return this.#difference;
    this.#time = t;
    return (this.#difference = new Difference(this.a.place(this.p, this.offset(t), t), this.b.place(this.q, ZERO, t)));
  }

  /**
   * For how long after t the gap along an axis provably stays above a level; 0 if the pieces touch and are closing.
   * The axis may rotate with either body or with neither, whichever proves the most.
   * @param {number} t @param {Vec} axis @param {number} level
   */
  clearTime(t, axis, level) {
    const { a, b, move, speed } = this;
    const { p, q, radius, gap } = this.at(t);
    const offset = this.offset(t);
    const isTouching = gap <= EPSILON;
    const [spinA, spinB] = [a.turn * RADIANS, b.turn * RADIANS];
    return greatest([...new Set([spinA, spinB, 0])], (spin) => {
      // Seen from the axis, each pair of corners has a gap and a rate, and accelerates by no more than this.
      const swing = (spinA - spin) ** 2 * this.p.arm * a.scale + (spinB - spin) ** 2 * this.q.arm * b.scale;
      const acceleration = swing + spin ** 2 * (length(offset) + length(move)) + 2 * abs(spin) * length(move);
      const drift = dot(axis, move) - spinA * cross(offset, axis) + (isTouching ? 1e-14 * speed : 0); // for rounding
      let time = Infinity;
      for (const u of p.points) {
        for (const v of q.points) {
          const room = max(dot(axis, u) - dot(axis, v) - radius - level, CREEP);
          const rate = drift + (spinA - spin) * cross(u, axis) - (spinB - spin) * cross(v, axis);
          if (isTouching && room <= FLUSH && room + rate < 0) return 0;
          const root = sqrt(rate * rate + 2 * acceleration * room);
          time = min(time, rate > 0 ? (root + rate) / acceleration : (2 * room) / (root - rate));
        }
      }
      return time;
    });
  }

  /**
   * The time of impact, or Infinity if there is none before a limit.
   * @param {number} limit @param {(t: number) => Vec[]} slideAxes The normals on which a touch at t may slide on.
   */
  impact(limit, slideAxes) {
    for (let t = this.earliest, step; t < limit; t = this.nextNear(t + step)) {
      const now = this.at(t);
      const rounding = 1e-15 * this.speed * t; // of the position, which matters only after a very long way
      if (now.gap > EPSILON + rounding) step = this.clearTime(t, now.normal, this.stop);
      else {
        const axes = slideAxes(t).filter((axis) => now.along(axis).gap >= -this.slack);
        step = greatest(axes, (axis) => this.clearTime(t, axis, this.stop - SLOP));
      }
      if (t + step <= t) return min(t && !this.rotates ? this.exactly(t) : t, 1);
    }
    return Infinity;
  }

  /** When a straight move that has brought the pieces within EPSILON at t closes the gap. @param {number} t */
  exactly(t) {
    for (let last = Infinity; ; ) {
      const { gap, normal } = this.at(t);
      const step = (this.stop - gap) / dot(normal, this.move);
      if (!(step * this.speed > CREEP && step * this.speed < GLANCE && gap > this.stop && gap < last)) return t;
      [t, last] = [t + step, gap];
    }
  }

  /** The normal of the edge along which a segment or point lies flat just after t, or zero. @param {number} t */
  flatNormal(t) {
    const soon = min(t + LOOK_AHEAD / (this.speed || 1), 1);
    if (this.p.isThin === this.q.isThin || soon < this.earliest) return ZERO;
    const ahead = this.at(soon);
    const line = this.p.isThin ? ahead.p : ahead.q;
    const [normal, ...others] = ahead.tiedNormals(EPSILON);
    const isFlat = abs(ahead.gap) <= EPSILON && support(line, normal) + support(line, normal, -1) <= EPSILON;
    return isFlat && others.every((other) => distance(other, normal) <= PARALLEL) ? normal : ZERO;
  }

  /**
   * Whether a segment or point runs into a seam at t: between two pieces it is inside, yet overlaps neither.
   * @param {Pair[]} pairs @param {number} t
   */
  entersSeam(pairs, t) {
    const normal = this.flatNormal(t);
    const sharesLine = (/** @type {Pair} */ { b, p, q }) =>
      this.p.isThin ? p === this.p : b === this.b && q === this.q;
    return normal !== ZERO && pairs.some((pair) => sharesLine(pair) && dot(pair.flatNormal(t), normal) < STRAIGHT - 1);
  }
}

/** The pairs of pieces that may meet on the way. @param {Placed} a @param {Placed[]} targets */
function candidatePairs(a, targets) {
  /** @type {Pair[]} */
  const pairs = [];
  targets.forEach((b, order) => {
    const move = sub(a.move, b.move);
    for (const p of a.piecesNear(b, b.radius, times(move, -1))) {
      const [centre, radius] = a.turn ? [a, p.arm + p.radius] : [a.toWorld(p.box), p.reach];
      for (const q of b.piecesNear(centre, radius * a.scale, move)) pairs.push(new Pair(a, b, p, q, order));
    }
  });
  return pairs;
}

/**
 * The earliest time of impact, and the pairs that have it, by rank.
 * @param {Pair[]} pairs @param {(pair: Pair, t: number) => Vec[]} slideAxes
 */
function firstImpact(pairs, slideAxes) {
  let first = Infinity;
  /** @type {Pair[]} */
  let blockers = [];
  for (const pair of pairs.sort((a, b) => a.earliest - b.earliest)) {
    const tie = SKIN / pair.speed;
    const t = pair.impact(min(first + tie, 1 + tie / 2), (at) => slideAxes(pair, at));
    if (t < first - tie) blockers = [];
    if (t < Infinity) blockers.push(pair);
    first = min(first, t);
  }
  return { t: first, blockers: blockers.sort((a, b) => compare(a.rank, b.rank)) };
}

/**
 * The normal that best separates all the blockers, so never a seam's, and how far they overlap along it.
 * @param {Pair[]} blockers @param {number} t
 * @param {boolean} mustOppose Whether a normal that the move runs along is ruled out.
 * @param {number} sign At a corner, 1 takes the normal that opposes the move the most, and -1 the least.
 */
function surfaceOf(blockers, t, mustOppose, sign) {
  const { move, slack } = blockers[0];
  const level = (mustOppose ? -PARALLEL : STRAIGHT) * length(move);
  const surfaces = blockers
    .flatMap((pair) => pair.at(t).tiedNormals(slack))
    .map((normal) => ({ normal, overlap: greatest(blockers, (pair) => -pair.at(t).along(normal).gap) }));
  return least(surfaces, ({ normal, overlap }) => [
    Number(dot(normal, move) > level),
    max(overlap, FLUSH),
    sign * dot(normal, move),
  ]);
}

/**
 * The first impact of a moving shape. Ties go to the earlier target and zones.
 * @param {Placed} a @param {Placed[]} targets @returns {SweepHit | null}
 */
function timeOfImpact(a, targets) {
  const pairs = candidatePairs(a, targets);
  const resting = pairs.filter((pair) => !pair.earliest && pair.at(0).gap <= EPSILON);
  const inside = resting.filter((pair) => pair.at(0).gap < -EPSILON);
  // Any touch is an impact, unless the shape slides. Pieces that touch at the start may go on along any separating
  // axis, and then so may all if something rotates. If not, the others may only be grazed on the same side of the path
  // as those, as the next tile of a floor is.
  const across = perpendicular(unit(pairs[0]?.move ?? ZERO));
  const sides = [across, times(across, -1)];
  const slidingSides = sides.filter((side) => resting.some((pair) => pair.startsClear(side)));
  const maySlide = (/** @type {Pair} */ pair) => resting.length && (pair.rotates || resting.includes(pair));
  const ahead = pairs.filter((pair) => maySlide(pair) || !slidingSides.some((side) => pair.startsClear(side)));
  /** @type {(pair: Pair, t: number) => Vec[]} */
  const slideAxes = (pair, t) =>
    maySlide(pair) && !pair.entersSeam(pairs, t)
      ? [pair.at(t).normal, ...pair.at(t).faces.map((face) => face.normal), ...sides]
      : [];
  const { t, blockers } = inside.length
    ? { t: 0, blockers: [least(inside, (pair) => [...pair.rank.slice(0, 3), pair.at(0).gap])] }
    : firstImpact(ahead, slideAxes);
  if (!blockers.length) return null;

  const isInSeam = blockers.some((pair) => pair.entersSeam(pairs, t));
  const { normal } = surfaceOf(blockers, t, isInSeam, -1);
  const [pair] = blockers;
  const met = pair.at(t);
  const local = met.contactPoint(met.along(normal).gap >= met.gap - SKIN ? normal : met.normal);
  const point = add(add(pair.b, pair.b.move, t), local);
  return { t, body: pair.b.body, zoneA: pair.p.zone, zoneB: pair.q.zone, point, normal };
}

/**
 * Where a ray first meets any target: the sweep of a point that never slides.
 * @param {Placed[]} targets @param {Vec} start @param {Vec} ray @returns {RayHit | null}
 */
function castRay(targets, start, ray) {
  const { t, blockers } = firstImpact(candidatePairs(probe(DOT, start).moving(ray), targets), () => []);
  if (!blockers.length) return null;
  const [{ b, q }] = blockers;
  const ofBody = blockers.filter((pair) => pair.b === b);
  const surface = surfaceOf(ofBody, t, true, 1);
  const isFromInside = !t && (surface.overlap > FLUSH || dot(surface.normal, ray) >= 0);
  const normal = isFromInside ? unit(times(ray, -1)) : surface.normal;
  return { t, body: b.body, zone: q.zone, point: add(start, ray, t), normal };
}

// ---------------------------------------------------------------------------------------------------------- Contact
// The minimum translation is the point nearest the origin outside the Minkowski differences of all pairs of pieces.
// Few of them matter, so the search takes the nearest point outside those that it knows, and tests the shapes there.
// Two pieces that still overlap give one more difference. If none do, that point is the answer.
// That point is on a difference's boundary, so a queue holds the spans of those curves that may be outside them all.

/** @typedef {Vec & { offset: number, facing: number }} Curve A line by its normal, or a circle of radius `offset`. */

/** How many pieces to test, in turn. Large ones have large differences, of which fewer surround the origin. */
const TIERS = [2, 4, 8, 16, Infinity];

const isLine = (/** @type {Curve} */ curve) => Number.isNaN(curve.facing);

/** A point of a curve, by a parameter that is 0 nearest the origin. @type {(curve: Curve, u: number) => Vec} */
const pointOn = (curve, u) =>
  isLine(curve)
    ? onLine(curve, curve.offset, u)
    : add(curve, vec(Math.cos(curve.facing + u), Math.sin(curve.facing + u)), curve.offset);

/**
 * A parameter at which a curve crosses another, for a sign of 1 or -1. Where a circle is missed it is that of the
 * nearest approach, so that rounding cannot lose a tangent.
 * @param {Curve} curve @param {Curve} other @param {number} sign
 */
function crossing(curve, other, sign) {
  const [height, along] = [dot(curve, other), cross(curve, other)];
  if (isLine(curve) && isLine(other)) return sign > 0 ? (other.offset - height * curve.offset) / along : NaN;
  if (isLine(curve)) return along + sign * sqrt(max(other.offset ** 2 - (height - curve.offset) ** 2, 0));
  const to = isLine(other) ? other : sub(other, curve); // two circles cross on their common chord
  const chord = isLine(other) ? other.offset - height : (dot(to, to) + curve.offset ** 2 - other.offset ** 2) / 2;
  const angle = Math.atan2(to.y, to.x) + sign * Math.acos(clamp(chord / length(to) / curve.offset, -1, 1));
  return wrap((angle - curve.facing) / RADIANS) * RADIANS;
}

/**
 * Whether a translation is inside a difference.
 * @param {{ pair: Pair, lines: Curve[], circles: Curve[] }} area @param {Vec} shift
 */
function covers({ pair, lines, circles }, shift) {
  let gap = -Infinity;
  for (let i = 0; i < lines.length; i++)
    if ((gap = max(gap, dot(lines[i], shift) - lines[i].offset)) >= -SLOP) return false;
  return (gap < -SKIN && !circles.length) || pair.at(0).separation(shift).gap < SKIN - SLOP;
}

/**
 * The minimum translation that leaves a shape SKIN apart from all obstacles, or null if it touches none.
 * @param {Placed} a @param {(moved: Placed) => Placed[]} obstaclesNear @returns {Contact | null}
 */
function findContact(a, obstaclesNear) {
  /** The known differences, grown by SKIN, the latest first. @type {Parameters<typeof covers>[0][]} */
  const areas = [];
  /** The nearest last. @type {{ pair: Pair, curve: Curve, low: number, high: number, shift: Vec, depth: number }[]} */
  const spans = [];
  const nearest = () => spans[spans.length - 1];
  /** @type {(pair: Pair, curve: Curve, low: number, high: number) => void} */
  const queue = (pair, curve, low, high) => {
    const shift = pointOn(curve, clamp(0, low, high));
    const span = { pair, curve, low, high, shift, depth: length(shift) };
    let i = spans.length;
    for (; i && spans[i - 1].depth <= span.depth; i--) spans[i] = spans[i - 1];
    spans[i] = span;
  };
  /** Replaces the nearest span by what is left of it outside a difference. @type {(area: (typeof areas)[0]) => void} */
  const cut = (area) => {
    const { pair, curve, low, high } = nearest();
    spans.pop();
    const stops = [low, high];
    for (const other of area.circles.length ? [...area.lines, ...area.circles] : area.lines) {
      for (let sign = -1; sign <= 1; sign += 2) {
        const u = crossing(curve, other, sign);
        if (u > low && u < high) stops.push(u);
      }
    }
    stops.sort((u, v) => u - v);
    for (let i = 1; stops.length > 2 && i < stops.length; i++)
      if (!covers(area, pointOn(curve, (stops[i - 1] + stops[i]) / 2))) queue(pair, curve, stops[i - 1], stops[i]);
  };
  for (let moved = a; ; moved = a.copy(a.shape, add(a, nearest().shift))) {
    const b = obstaclesNear(moved).find((obstacle) =>
      TIERS.some((count) =>
        touchingZones(moved, obstacle, () => true, a.shape.largest(count), obstacle.shape.largest(count)),
      ),
    );
    const { p, q } = witness;
    // Only rounding can bring a pair up twice.
    if (!b || areas.some(({ pair }) => pair.b.body === b.body && pair.p === p && pair.q === q)) break;
    const pair = new Pair(a, b, p, q);
    const { faces, corners, radius } = pair.at(0);
    const lines = faces.map(({ normal: { x, y }, gap }) => ({ x, y, offset: SKIN - gap, facing: NaN }));
    const centres = radius || !faces.length ? corners : [];
    const circles = centres.map(({ x, y }) => ({ x, y, offset: radius + SKIN, facing: Math.atan2(-y, -x) }));
    areas.unshift({ pair, lines, circles });
    for (const line of lines) {
      const [low, high] = faceSpan(corners, line);
      if (line.offset > 0) queue(pair, line, low - FLUSH, high + FLUSH); // a way out crosses a line from behind
    }
    for (const circle of circles) queue(pair, circle, -Math.PI, Math.PI);
    for (let area; (area = areas.find((each) => covers(each, nearest().shift))); ) cut(area);
  }
  if (!areas.length) return null;
  const { shift, depth, curve, pair } = nearest();
  const after = new Difference(a.place(pair.p, add(pair.offset(0), shift)), pair.at(0).q);
  const point = add(pair.b, after.contactPoint(isLine(curve) ? curve : after.normal));
  return { normal: unit(shift), depth, point, zoneA: pair.p.zone, zoneB: pair.q.zone };
}

// ----------------------------------------------------------------------------------------------------------- Bodies

/** A body's pose and filters, as its world keeps them. */
class Collider extends Placed {
  static #count = 0;
  id = Collider.#count++;
  /** Its index in its world's bodies. */
  index = -1;
  layer = 1;
  mask = -1;
  /** @type {Scene | null} */ scene = null;
  /** @type {Group | null} */ group = null;
  /** Its AABB when last measured. Until the body changes, that may be a leaf of its group's BVH. */
  box = new Box();
  left = 0;

  changed() {
    if (this.box.item) this.group?.loosen(this);
  }

  /** A copy with only the zones of these kinds. @param {Kinds} [kinds] */
  only(kinds) {
    return this.copy(this.shape.only(kindSet(kinds)));
  }

  /** @param {Collider} other */
  accepts(other) {
    const layersFit = (this.layer & other.mask) !== 0 && (other.layer & this.mask) !== 0;
    return layersFit && this.body.enabled && other.body.enabled && other !== this;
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
  #static = false;
  /** A disabled body stays in its world, but meets nothing in any of the world's queries. */
  enabled = true;
  /** The game's own object. @type {any} */
  data = null;

  static {
    colliderOf = (body) => (body instanceof Body ? body.#collider : refuse("the body", "a Body", body));
  }

  /** @param {Hitbox} hitbox @param {BodyOptions} options */
  constructor(hitbox, options = {}) {
    this.#hitbox = checkedHitbox(hitbox);
    this.#collider = new Collider(this, Shape.ofFrame(hitbox.frames[0], false, false));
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
    this.#collider.scene?.admit(value);
    this.#hitbox = value;
    this.frame = this.#frame < value.frames.length ? this.#frame : 0;
  }

  /** 32 bits. In a world, two bodies collide if the layer of each shares a bit with the other's mask. */
  get layer() {
    return this.#collider.layer >>> 0;
  }
  set layer(value) {
    this.#collider.layer = layerBits(value, "layer");
  }

  get mask() {
    return this.#collider.mask >>> 0;
  }
  set mask(value) {
    this.#collider.mask = layerBits(value, "mask");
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
    const target = b.moving(...checkedMotion(otherDx, otherDy, otherTurn));
    return timeOfImpact(a.moving(...checkedMotion(dx, dy, turn)), [target]);
  }

  /**
   * The zones that contain a point, in the file's order.
   * @param {number} x @param {number} y @param {{ kinds?: Kinds }} options
   */
  zonesAt(x, y, options = {}) {
    return hitsOf(probe(DOT, checkedVec(x, y, "a position")), this.#only(options)).map((hit) => hit.zoneB);
  }

  /**
   * Where a segment first meets this body, or null. From inside, t is 0 and the normal points back along the ray.
   * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {{ kinds?: Kinds }} options
   */
  raycast(x0, y0, x1, y1, options = {}) {
    return castRay([this.#only(options)], ...checkedRay(x0, y0, x1, y1));
  }

  /** The current frame's zone of this name. @param {string} name */
  zone(name) {
    return named(this.#hitbox.frames[this.#frame].zones, name, "zone");
  }

  /** Where a point of the current frame is, with its angle above -180 and up to 180. @param {string} name */
  point(name) {
    const { position, angle } = named(this.#hitbox.frames[this.#frame].points, name, "point");
    const mirrored = (this.#flipX ? 180 - angle : angle) * (this.#flipY ? -1 : 1);
    return { ...this.#toWorld([position])[0], angle: wrap((this.angle % 360) + mirrored) };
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
    return byName(this.#hitbox.frames[this.#frame].zones, options, (zone) => {
      const circles = zone.circles.map((circle) => ellipse(circle, circle.radius, circle.radius));
      return [...zone.outlines, ...circles].map((ring) => this.#toWorld(ring));
    });
  }

  /** The tight AABB of the placed zones; with none, the body's position. @param {{ kinds?: Kinds }} options */
  bounds(options = {}) {
    const { pieces } = this.#only(options).shape;
    const placed = (pieces.length ? pieces : DOT.pieces).map((piece) => this.#collider.place(piece));
    const [right, high, left, low] = AXES.map((axis) => greatest(placed, (piece) => support(piece, axis)));
    return { x0: this.x - left, y0: this.y - low, x1: this.x + right, y1: this.y + high };
  }

  #reshape() {
    const shape = Shape.ofFrame(this.#hitbox.frames[this.#frame], this.#flipX, this.#flipY);
    if (shape !== this.#collider.shape) this.#collider.changed();
    this.#collider.shape = shape;
  }

  /** @param {{ kinds?: Kinds }} options */
  #only(options) {
    return this.#collider.only(known(options, "kinds").kinds);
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

  /** @param {Vec[]} ring */
  #toWorld(ring) {
    return flipped(ring, this.#flipX, this.#flipY).map((point) => this.#collider.toWorld(point));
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
const SHELL_GAPS = [100, 1]; // the wide pass costs little, and saves a shuffled list from quadratic time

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
  /** For each member, the left, middle y and half height of its AABB. */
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
    collider.box.item = null;
    collider.box = new Box();
    this.#loose.push(collider);
  }

  /**
   * Visits each member that a moving box may touch.
   * @param {Box} box @param {Vec} move @param {(collider: Collider) => void} visit
   */
  search(box, move, visit) {
    this.#scanned += this.#loose.length;
    if (this.#loose.length > 8 && this.#scanned > REBUILD_COST * this.members.length) {
      this.#tree = Box.tree(this.members.map((each) => each.aabb(each.box).holding(each)));
      this.#loose = [];
      this.#scanned = 0;
    }
    this.#tree?.search(box, move, visit);
    for (const collider of this.#loose) if (collider.aabb(collider.box).meets(box, move)) visit(collider);
  }

  /**
   * Visits each pair of members whose AABBs overlap, by sweep and prune along x.
   * @param {(a: Collider, b: Collider) => void} visit
   */
  pairs(visit) {
    const { members } = this;
    for (const collider of members) collider.left = collider.aabb(collider.box).x - collider.box.halfWidth;
    // A Shell sort, as it allocates nothing and last tick's order is nearly right.
    for (const gap of SHELL_GAPS) {
      for (let i = gap; i < members.length; i++) {
        const collider = members[i];
        let at = i;
        for (; at >= gap && members[at - gap].left > collider.left; at -= gap) members[at] = members[at - gap];
        members[at] = collider;
      }
    }
    if (this.#spans.length < 3 * members.length) this.#spans = new Float64Array(6 * members.length);
    const spans = this.#spans;
    for (let i = members.length - 1; i >= 0; i--) {
      const { x, y, halfWidth, halfHeight } = members[i].box;
      spans[3 * i] = x - halfWidth;
      spans[3 * i + 1] = y;
      spans[3 * i + 2] = halfHeight;
      for (let j = 3 * i + 3; j < 3 * members.length && spans[j] <= x + halfWidth; j += 3)
        if (abs(spans[j + 1] - y) <= spans[j + 2] + halfHeight) visit(members[i], members[j / 3]);
    }
  }
}

/** The bodies of a world, and the search for those near a place or touching each other. */
class Scene {
  /** In the order added. @type {Collider[]} */
  colliders = [];
  /** That of the hitboxes admitted since it was last empty. @type {string | null} */
  yAxis = null;
  #static = new Group();
  #moving = new Group();
  #keys = new Float64Array(64);
  /** The last two results of `hits`, each with the key of its pair. @type {{ hits: Hit[], keys: number[] }[]} */
  #results = [0, 1].map(() => ({ hits: [], keys: [] }));

  /** @param {Collider} collider */
  add(collider) {
    if (collider.scene) fail("the body is in a world already");
    this.admit(collider.body.hitbox);
    collider.scene = this;
    collider.index = this.colliders.push(collider) - 1;
    this.regroup(collider);
  }

  /** @param {Collider} collider */
  remove(collider) {
    this.colliders.splice(collider.index, 1);
    for (let i = collider.index; i < this.colliders.length; i++) this.colliders[i].index = i;
    collider.group?.remove(collider);
    collider.scene = null;
    if (!this.colliders.length) this.yAxis = null;
  }

  /** @param {Collider} collider */
  regroup(collider) {
    collider.group?.remove(collider);
    (collider.body.static ? this.#static : this.#moving).add(collider);
  }

  /** Refuses a mix of y axes. @param {Hitbox} hitbox */
  admit({ yAxis }) {
    checkAxes(this.yAxis, yAxis);
    this.yAxis ??= yAxis;
  }

  /**
   * The bodies that a moving box may touch and a filter allows, in the order added, with only the zones of its kinds.
   * @param {Box} box @param {Vec} move @param {Filter} filter
   */
  near(box, move, { kinds, ignored, accepts }) {
    /** @type {Collider[]} */
    const found = [];
    const visit = (/** @type {Collider} */ other) => accepts(other) && !ignored.has(other) && found.push(other);
    this.#static.search(box, move, visit);
    this.#moving.search(box, move, visit);
    return found.sort((a, b) => a.index - b.index).map((other) => other.copy(other.shape.only(kinds)));
  }

  /** The pairs of bodies that may touch, in order, each as first index * count + second. Valid until the next call. */
  #pairs() {
    let count = 0;
    /** @type {(a: Collider, b: Collider) => void} */
    const keep = (a, b) => {
      const radii = a.radius + b.radius + SKIN;
      if ((a.x - b.x) ** 2 + (a.y - b.y) ** 2 > radii * radii || !a.accepts(b)) return;
      if (count === this.#keys.length) this.#keys = Float64Array.from([...this.#keys, ...this.#keys]);
      this.#keys[count++] = min(a.index, b.index) * this.colliders.length + max(a.index, b.index);
    };
    this.#moving.pairs(keep);
    /** @type {Collider} */
    let mover;
    const visit = (/** @type {Collider} */ other) => keep(mover, other);
    for (mover of this.#moving.members) this.#static.search(mover.box, ZERO, visit);
    return this.#keys.subarray(0, count).sort();
  }

  /**
   * Every hit. One that lasts from the call before is the same object, so a steady tick allocates little.
   * @param {Set<string> | null} kinds @param {Set<string> | null} otherKinds
   */
  hits(kinds, otherKinds) {
    const [{ hits, keys }, { hits: oldHits, keys: oldKeys }] = this.#results.reverse();
    const either = kinds && otherKinds && kindSet([...kinds, ...otherKinds]);
    const { colliders } = this;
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
    const pairs = this.#pairs();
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

/** @typedef {{ kinds: Set<string> | null, ignored: Set<Collider>, accepts: (other: Collider) => boolean }} Filter */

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

/** Whether a shape overlaps another, rather than merely touching it. @type {(a: Placed, b: Placed) => boolean} */
const penetrates = (a, b) => touchingZones(a, b, () => true) && timeOfImpact(a, [b]) !== null;

/**
 * How far a shape must go in a direction to leave the obstacles' pieces that it is in.
 * @param {Placed} a @param {Placed[]} obstacles @param {Vec} direction
 */
function clearingDistance(a, obstacles, direction) {
  const pieces = obstacles.flatMap((b) => b.piecesNear(a, a.radius).map((q) => b.copy(Shape.ofPieces([q]))));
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
    const blocking = this.obstacles(moving).flatMap(({ target, blocks }) => {
      if (!blocks) return [target];
      const hit = timeOfImpact(moving, [target]);
      return hit && blocks(hit.normal) && (hit.t > 0 || !penetrates(this.self, target)) ? [target] : [];
    });
    return timeOfImpact(moving, blocking);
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
      old.body === body && old.zoneB === zoneB && distance(old.normal, normal) < ANGLE_SLACK;
    if (!this.touches.some(isSame)) this.touches.push({ body, zoneA, zoneB, point, normal });
  }
}

// -------------------------------------------------------------------------------------------------------- The world

const MOVE_OPTIONS = "up maxSlope snap dropThrough sideways kinds otherKinds ignore".split(" ");

/** A set of bodies: all their hits in one call, spatial queries, and `move`. Of tied bodies the earliest wins. */
export class World {
  #scene = new Scene();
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
    return this.#scene.hits(kindSet(kinds), kindSet(otherKinds));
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
    for (const hit of this.#scene.hits(kinds, otherKinds)) {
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
    return this.#scene.near(a.aabb(), ZERO, this.#partners(body, options)).flatMap((b) => hitsOf(a, b));
  }

  /**
   * As `Body.sweep`, against every body that this one's layer and mask allow. It does not catch on the seams of tiles.
   * @param {Body} body @param {number} dx @param {number} dy @param {KindFilter & Ignore & { turn?: number }} options
   */
  sweep(body, dx, dy, options = {}) {
    const { kinds, turn } = known(options, "kinds", "otherKinds", "ignore", "turn");
    const own = colliderOf(body).only(kinds);
    const a = own.moving(...checkedMotion(dx, dy, turn));
    const box = a.turn ? new Box(a.x, a.y, a.radius, a.radius) : a.aabb();
    return timeOfImpact(a, this.#scene.near(box, a.move, this.#partners(body, options)));
  }

  /**
   * Moves a body by (dx, dy), sliding along what it meets. One that starts in a wall is freed first.
   * @param {Body} body @param {number} dx @param {number} dy @param {MoveOptions & KindFilter & Ignore} options
   * @returns {Moved}
   */
  move(body, dx, dy, options = {}) {
    const own = colliderOf(body).only(known(options, ...MOVE_OPTIONS).kinds);
    const [move] = checkedMotion(dx, dy);
    const filter = this.#partners(body, options);
    const mover = new Mover(own, (box, by) => this.#scene.near(box, by, filter), options);
    let onFloor = false;
    mover.free();
    if (mover.up === ZERO) mover.slide(move);
    else onFloor = mover.walk(move);
    const { self, touches } = mover;
    const went = sub(self, body);
    [body.x, body.y] = [self.x, self.y];
    const onWall = touches.some(({ normal }) => mover.isWall(normal));
    const onCeiling = touches.some(({ normal }) => mover.isCeiling(normal));
    return { dx: went.x, dy: went.y, onFloor, onWall, onCeiling, touches };
  }

  /**
   * The first zone that a segment meets, or null.
   * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {AreaFilter} options
   */
  raycast(x0, y0, x1, y1, options = {}) {
    const [start, ray] = checkedRay(x0, y0, x1, y1);
    return castRay(this.#scene.near(new Box(x0, y0), ray, areaFilter(options)), start, ray);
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
    const circle = between(radius, "radius", 0, MAX_MOVE) ? probeShape([ZERO], radius) : DOT;
    return this.#zonesIn(probe(circle, checkedVec(x, y, "a position")), options);
  }

  /**
   * The zones that an axis-aligned box touches.
   * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {AreaFilter} options
   */
  zonesInBox(x0, y0, x1, y1, options = {}) {
    const box = Box.around([checkedVec(x0, y0, "a corner"), checkedVec(x1, y1, "a corner")]);
    return this.#zonesIn(probe(probeShape(rectangle(box.halfWidth, box.halfHeight)), box), options);
  }

  /** @param {Placed} area @param {AreaFilter} options */
  #zonesIn(area, options) {
    const hits = this.#scene.near(area.aabb(), ZERO, areaFilter(options)).flatMap((b) => hitsOf(area, b));
    return hits.map((hit) => ({ body: hit.b, zone: hit.zoneB }));
  }

  /** Allows the bodies that one may collide with. @param {Body} body @param {KindFilter & Ignore} options */
  #partners(body, { otherKinds, ignore }) {
    const own = colliderOf(body);
    checkAxes(this.#scene.yAxis, body.hitbox.yAxis);
    return filterOf(otherKinds, ignore, (other) => own.accepts(other));
  }
}

/** @type {(kinds: Kinds | undefined, ignore: Ignore["ignore"], accepts: Filter["accepts"]) => Filter} */
const filterOf = (kinds, ignore, accepts) => ({
  kinds: kindSet(kinds),
  ignored: new Set(several(ignore ?? []).map(colliderOf)),
  accepts,
});

/** @param {AreaFilter} options */
function areaFilter(options) {
  const { kinds, mask = ALL_LAYERS, ignore } = known(options, "kinds", "mask", "ignore");
  const layers = layerBits(mask, "mask");
  return filterOf(kinds, ignore, (other) => (other.layer & layers) !== 0 && other.body.enabled);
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
    const { body } = this;
    const shown = body.frame;
    /** @type {Strike[]} */
    const strikes = [];
    try {
      for (const { swing, frame } of this.#passed.filter((each) => each.frame < body.hitbox.frames.length)) {
        body.frame = frame;
        /** @type {Map<string, Hit[]>} */
        const groups = new Map();
        for (const hit of world.hits(body, { kinds, otherKinds, ignore })) {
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
  const near = candidatePairs(colliderOf(a), [colliderOf(b)]);
  const pairs = near.filter(({ p, q }) => p.zone === zoneA && q.zone === zoneB);
  const deepest = least(pairs, (pair) => [pair.at(0).gap]);
  return add(b, deepest.at(0).commonPoint());
}
