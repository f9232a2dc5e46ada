/**
 * Reads a hitbox file from its text, its UTF-8 bytes or its parsed JSON. An error names the field and the cause.
 * @param {string | ArrayBuffer | Uint8Array | object} source
 * @param {{ yAxis?: "up" | "down", scale?: number | VecLike }} options
 *   `scale` is world units per pixel. Left out, each stays as in the file.
 */
export function load(source: string | ArrayBuffer | Uint8Array | object, options?: {
    yAxis?: "up" | "down";
    scale?: number | VecLike;
}): Hitbox;
/** World units. Shapes this close are touching; it is well above the rounding of positions up to ten million. */
export const EPSILON: 1e-7;
/** The mask that collides with all 32 layers. */
export const ALL_LAYERS: 4294967295;
/** A file, a value or a call that cannot be used. The message is one line that names the cause. */
export class HitboxError extends Error {
}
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
    /**
     * @param {{ name: string, kind: string, index: number, properties: Properties }} label
     * @param {Vec[][]} rings Triangles of either winding, or the two ends of a segment.
     * @param {Circle[]} circles
     */
    constructor({ name, kind, index, properties }: {
        name: string;
        kind: string;
        index: number;
        properties: Properties;
    }, rings: Vec[][], circles: Circle[]);
    name: string;
    kind: string;
    index: number;
    properties: Properties;
    circles: Circle[];
    triangles: Vec[][];
    /** The triangles merged into convex rings of 3 to 8 points. A segment has 2. */
    get pieces(): Vec[][];
    /** The boundary of the triangles: outer rings wound positively, and holes the other way. */
    get outlines(): Vec[][];
    #private;
}
/** The frames and animations of one sprite. Make one with `load`, or with a static method. */
export class Hitbox {
    /** A centred circle. @param {number} radius @param {ShapeOptions} options */
    static circle(radius: number, options?: ShapeOptions): Hitbox;
    /** A centred box. @param {number} width @param {number} height @param {ShapeOptions} options */
    static box(width: number, height: number, options?: ShapeOptions): Hitbox;
    /**
     * A line with no thickness, or a point.
     * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {ShapeOptions} options
     */
    static segment(x0: number, y0: number, x1: number, y1: number, options?: ShapeOptions): Hitbox;
    /**
     * An outline, convex or not, that does not cross itself.
     * @param {Iterable<VecLike>} points @param {ShapeOptions} options
     */
    static polygon(points: Iterable<VecLike>, options?: ShapeOptions): Hitbox;
    /**
     * @param {Frame[]} frames @param {Animation[]} animations @param {"up" | "down" | null} yAxis
     * @param {Properties} properties
     */
    constructor(frames: Frame[], animations?: Animation[], yAxis?: "up" | "down" | null, scale?: Vec, properties?: Properties);
    frames: Frame[];
    /** @type {Record<string, Animation>} */
    animations: Record<string, Animation>;
    /** Null for a plain shape, which works with either axis. */
    yAxis: "up" | "down" | null;
    /** World units per pixel. */
    scale: Vec;
    properties: Properties;
    /** The index of the frame of this name. @param {string} name */
    frameIndex(name: string): number;
    /** The animation of this name. @param {string} name */
    animation(name: string): Animation;
    /** The index of the frame that shows `ms` into an animation. @param {string} animation @param {number} ms */
    frameAt(animation: string, ms: number): number;
    #private;
}
/** A hitbox placed in the world. Every option can be assigned later; a bad value throws and changes nothing. */
export class Body {
    /** @param {Hitbox} hitbox @param {BodyOptions} options */
    constructor(hitbox: Hitbox, options?: BodyOptions);
    /** A disabled body stays in its world, but meets nothing in any of the world's queries. */
    enabled: boolean;
    /** The game's own object. @type {any} */
    data: any;
    set x(value: number);
    get x(): number;
    set y(value: number);
    get y(): number;
    set angle(value: number);
    /** Degrees; a positive angle rotates +x toward +y. */
    get angle(): number;
    set scale(value: number);
    get scale(): number;
    set flipX(value: boolean);
    /** Whether left and right are swapped, about the origin. */
    get flipX(): boolean;
    set flipY(value: boolean);
    /** Whether top and bottom are swapped, about the origin. */
    get flipY(): boolean;
    /** @param {number | string} value */
    set frame(value: number | string);
    /** An index into `hitbox.frames`. It can also be set by the frame's name. @returns {number} */
    get frame(): number;
    set hitbox(value: Hitbox);
    /** Setting another keeps the frame's index if the new one has it, and goes to frame 0 if not. */
    get hitbox(): Hitbox;
    set layer(value: number);
    /** 32 bits. In a world, two bodies collide if the layer of each shares a bit with the other's mask. */
    get layer(): number;
    set mask(value: number);
    get mask(): number;
    set static(value: boolean);
    /** Static bodies never collide with each other, and cost little while they stay put. */
    get static(): boolean;
    /** Whether the bodies touch or overlap. @param {Body} other @param {KindFilter} options */
    overlaps(other: Body, options?: KindFilter): boolean;
    /**
     * A hit for each touching pair of zones, by this body's order and then the other's.
     * @param {Body} other @param {KindFilter} options
     */
    hits(other: Body, options?: KindFilter): Readonly<{
        a: Body;
        b: Body;
        zoneA: Zone;
        zoneB: Zone;
    }>[];
    /**
     * Moving this body by `normal` times `depth` is the least that separates the two; null if they do not touch.
     * @param {Body} other @param {KindFilter} options
     */
    contact(other: Body, options?: KindFilter): Contact | null;
    /**
     * The first impact while moving by (dx, dy) and rotating by `turn` degrees, or null. Nothing moves.
     * A start that overlaps gives t = 0. One that merely touches ignores motion along or away from that surface.
     * @param {Body} other @param {number} dx @param {number} dy
     * @param {KindFilter & { turn?: number, otherDx?: number, otherDy?: number, otherTurn?: number }} options
     */
    sweep(other: Body, dx: number, dy: number, options?: KindFilter & {
        turn?: number;
        otherDx?: number;
        otherDy?: number;
        otherTurn?: number;
    }): SweepHit | null;
    /**
     * The zones that contain a point, in the file's order.
     * @param {number} x @param {number} y @param {{ kinds?: Kinds }} options
     */
    zonesAt(x: number, y: number, options?: {
        kinds?: Kinds;
    }): Zone[];
    /**
     * Where a segment first meets this body, or null. From inside, t is 0 and the normal points back along the ray.
     * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {{ kinds?: Kinds }} options
     */
    raycast(x0: number, y0: number, x1: number, y1: number, options?: {
        kinds?: Kinds;
    }): RayHit | null;
    /** The current frame's zone of this name. @param {string} name */
    zone(name: string): Zone;
    /** Where a point of the current frame is, with its angle above -180 and up to 180. @param {string} name */
    point(name: string): {
        angle: number;
        x: number;
        y: number;
    };
    /** The current frame's points, by name. @param {{ kinds?: Kinds }} options */
    points(options?: {
        kinds?: Kinds;
    }): Record<string, {
        angle: number;
        x: number;
        y: number;
    }>;
    /**
     * Each zone's placed outlines, for drawing: holes included, and circles as polygons.
     * @param {{ kinds?: Kinds }} options
     */
    polygons(options?: {
        kinds?: Kinds;
    }): Record<string, Vec[][]>;
    /** The tight AABB of the placed zones; with none, the body's position. @param {{ kinds?: Kinds }} options */
    bounds(options?: {
        kinds?: Kinds;
    }): {
        x0: number;
        y0: number;
        x1: number;
        y1: number;
    };
    #private;
}
/** A set of bodies: all their hits in one call, spatial queries, and `move`. Of tied bodies the earliest wins. */
export class World {
    /** The bodies in the order added. Adding or removing one leaves an array that you hold as it was. */
    get bodies(): readonly Body[];
    /** @param {Body} body */
    has(body: Body): boolean;
    /** Adds a body that is in no world, and returns it. @template {Body} T @param {T} body */
    add<T extends Body>(body: T): T;
    /** Removes a body, which must be in this world. @param {Body} body */
    remove(body: Body): void;
    /** Removes a body if it is in this world, and returns whether it was. @param {Body} body */
    discard(body: Body): boolean;
    clear(): void;
    /**
     * Every touching pair of zones, by the bodies' order and then the zones'. It stays valid after later calls.
     * `a` is the body that was added first, unless only the other way round fits the kinds.
     * @param {KindFilter} options
     */
    collisions(options?: KindFilter): Readonly<{
        a: Body;
        b: Body;
        zoneA: Zone;
        zoneB: Zone;
    }>[];
    /**
     * The pairs of bodies, or with `perZone` of zones, that began and ended touching since the last call with the same
     * options, each by its first hit. Where the kinds differ, a touching b and b touching a are two pairs.
     * @param {KindFilter & { perZone?: boolean }} options
     */
    changes(options?: KindFilter & {
        perZone?: boolean;
    }): {
        began: Readonly<{
            a: Body;
            b: Body;
            zoneA: Zone;
            zoneB: Zone;
        }>[];
        ended: Readonly<{
            a: Body;
            b: Body;
            zoneA: Zone;
            zoneB: Zone;
        }>[];
    };
    /**
     * The hits of one body, in this world or not, with those that its layer and mask allow.
     * @param {Body} body @param {KindFilter & Ignore} options
     */
    hits(body: Body, options?: KindFilter & Ignore): Readonly<{
        a: Body;
        b: Body;
        zoneA: Zone;
        zoneB: Zone;
    }>[];
    /**
     * As `Body.sweep`, against every body that this one's layer and mask allow. It does not catch on the seams of tiles.
     * @param {Body} body @param {number} dx @param {number} dy @param {KindFilter & Ignore & { turn?: number }} options
     */
    sweep(body: Body, dx: number, dy: number, options?: KindFilter & Ignore & {
        turn?: number;
    }): SweepHit | null;
    /**
     * Moves a body by (dx, dy), sliding along what it meets. One that starts in a wall is freed first.
     * @param {Body} body @param {number} dx @param {number} dy @param {MoveOptions & KindFilter & Ignore} options
     * @returns {Moved}
     */
    move(body: Body, dx: number, dy: number, options?: MoveOptions & KindFilter & Ignore): Moved;
    /**
     * The first zone that a segment meets, or null.
     * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {AreaFilter} options
     */
    raycast(x0: number, y0: number, x1: number, y1: number, options?: AreaFilter): RayHit | null;
    /** The zones that contain a point. @param {number} x @param {number} y @param {AreaFilter} options */
    zonesAt(x: number, y: number, options?: AreaFilter): {
        body: Body;
        zone: Zone;
    }[];
    /**
     * The zones that a circle touches.
     * @param {number} x @param {number} y @param {number} radius @param {AreaFilter} options
     */
    zonesInCircle(x: number, y: number, radius: number, options?: AreaFilter): {
        body: Body;
        zone: Zone;
    }[];
    /**
     * The zones that an axis-aligned box touches.
     * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {AreaFilter} options
     */
    zonesInBox(x0: number, y0: number, x1: number, y1: number, options?: AreaFilter): {
        body: Body;
        zone: Zone;
    }[];
    #private;
}
/** Plays the animations of a body's hitbox by setting `body.frame`, and reports each swing's hits once. */
export class Animator {
    /** @param {Body} body @param {{ speed?: number }} options */
    constructor(body: Body, options?: {
        speed?: number;
    });
    /** @readonly */
    readonly body: Body;
    set speed(value: number);
    /** Multiplies time: 2 is twice as fast, and 0 pauses. */
    get speed(): number;
    /** The name of the animation last played, or null before the first. */
    get animation(): string | null;
    /** An index into the animation's frames. */
    get step(): number;
    /** Whether an animation that does not loop has shown its last frame for its whole duration. */
    get finished(): boolean;
    /**
     * Shows an animation's first frame. The current one carries on, unless `restart` is true.
     * @param {string} name @param {{ restart?: boolean }} options
     */
    play(name: string, options?: {
        restart?: boolean;
    }): void;
    /**
     * Lets time pass, sets the body's frame, and returns the events of every step entered, in order.
     * @param {number} ms
     */
    advance(ms: number): AnimationEvent[];
    /**
     * The new hits of the frames that the last `advance` passed through: each target once for each swing and `hit_group`.
     * Of the pairs of zones that touch on one frame, that with the highest sum of `priority` is given.
     * @param {World} world @param {KindFilter & Ignore} options By default, "hit" zones against "hurt" zones.
     */
    strikes(world: World, options?: KindFilter & Ignore): Strike[];
    #private;
}
/**
 * A convex polygon wound positively, a segment (two points), or a circle (one point and a radius). It has an outward
 * normal for each edge, and a segment has one across each end too.
 */
export type Convex = {
    points: Vec[];
    normals: Vec[];
    radius: number;
};
export type Vec = {
    x: number;
    y: number;
};
/**
 * `{ x, y }` or `[x, y]`.
 */
export type VecLike = Vec | readonly number[];
/**
 * One kind of zone, or several.
 */
export type Kinds = string | readonly string[];
export type Properties = Record<string, any>;
/**
 * The zones to test on each side; all by default.
 */
export type KindFilter = {
    kinds?: Kinds;
    otherKinds?: Kinds;
};
export type Ignore = {
    ignore?: Body | readonly Body[];
};
/**
 * `mask` is the layers to look in.
 */
export type AreaFilter = Ignore & {
    kinds?: Kinds;
    mask?: number;
};
export type Hit = Readonly<{
    a: Body;
    b: Body;
    zoneA: Zone;
    zoneB: Zone;
}>;
/**
 * `t` runs from 0 to 1.
 */
export type RayHit = {
    t: number;
    body: Body;
    zone: Zone;
    point: Vec;
    normal: Vec;
};
/**
 * `normal` points out of `body`.
 */
export type Touch = {
    body: Body;
    zoneA: Zone;
    zoneB: Zone;
    point: Vec;
    normal: Vec;
};
/**
 * `t` is the fraction of the move.
 */
export type SweepHit = Touch & {
    t: number;
};
export type Contact = {
    normal: Vec;
    depth: number;
    point: Vec;
    zoneA: Zone;
    zoneB: Zone;
};
export type Circle = Vec & {
    radius: number;
};
export type Point = {
    name: string;
    kind: string;
    position: Vec;
    angle: number;
    properties: Properties;
};
/**
 * `step` indexes its frames.
 */
export type AnimationEvent = {
    name: string;
    step: number;
    properties: Properties;
};
export type Animation = {
    name: string;
    frames: number[];
    durationsMs: number[];
    durationMs: number;
    loop: boolean;
    events: AnimationEvent[];
    properties: Properties;
};
/**
 * Its art's fields are the file's: pixels, with y down.
 */
export type Frame = {
    name: string;
    zones: Zone[];
    points: Point[];
    properties: Properties;
    image: string | null;
    size: {
        width: number;
        height: number;
    };
    origin: Vec;
    region: (Vec & {
        width: number;
        height: number;
    }) | null;
    trimOffset: Vec;
    rotated: boolean;
    flippedX: boolean;
    flippedY: boolean;
    imageFrame: number;
    transparent: string | null;
};
export type ShapeOptions = {
    kind?: string;
    properties?: Properties;
};
/**
 * Checks a value of the file and returns what it stands for. An error names the path.
 */
export type Reader<T> = (value: any, path: string, index?: number) => T;
export type Axis = {
    normal: Vec;
    gap: number;
};
/**
 * A line by its normal, or a circle of radius `offset`.
 */
export type Curve = Vec & {
    offset: number;
    facing: number;
};
export type BodyOptions = {
    x?: number;
    y?: number;
    angle?: number;
    scale?: number;
    flipX?: boolean;
    flipY?: boolean;
    frame?: number | string;
    layer?: number;
    mask?: number;
    static?: boolean;
    enabled?: boolean;
    data?: any;
};
export type Filter = {
    kinds: Set<string> | null;
    ignored: Set<Collider>;
    accepts: (other: Collider) => boolean;
};
export type MoveOptions = {
    /**
     * The direction opposite to gravity. Without it the body only slides.
     */
    up?: VecLike | undefined;
    /**
     * Degrees from level up to which a surface is a floor; 45 by default.
     */
    maxSlope?: number | undefined;
    /**
     * How far a body is pulled down to stay on the floor; by default, enough for `maxSlope`.
     */
    snap?: number | undefined;
    /**
     * Passes through one-way zones.
     */
    dropThrough?: boolean | undefined;
    /**
     * The kinds that block only sideways, on bodies that are not static; "push" by default.
     */
    sideways?: Kinds | undefined;
};
export type Moved = {
    dx: number;
    dy: number;
    onFloor: boolean;
    onWall: boolean;
    onCeiling: boolean;
    touches: Touch[];
};
/**
 * `point` lies in both zones, and `frame` is the one that struck.
 */
export type Strike = Hit & {
    point: Vec;
    frame: number;
};
/** A body's pose and filters, as its world keeps them. */
declare class Collider extends Placed {
    static "__#private@#count": number;
    id: number;
    /** Its index in its world's bodies. */
    index: number;
    layer: number;
    mask: number;
    /** @type {Scene | null} */ scene: Scene | null;
    /** @type {Group | null} */ group: Group | null;
    /** Its AABB when last measured. Until the body changes, that may be a leaf of its group's BVH. */
    box: Box;
    left: number;
    changed(): void;
    /** A copy with only the zones of these kinds. @param {Kinds} [kinds] */
    only(kinds?: Kinds): Placed;
    /** @param {Collider} other */
    accepts(other: Collider): boolean;
}
/** A shape with a pose. In a sweep it also moves and rotates about its position, evenly as t goes from 0 to 1. */
declare class Placed {
    /** @param {Body} body @param {Shape} shape */
    constructor(body: Body, shape: Shape);
    x: number;
    y: number;
    angle: number;
    cos: number;
    sin: number;
    scale: number;
    move: Vec;
    turn: number;
    body: Body;
    shape: Shape;
    get radius(): number;
    /** A copy at rest, with another shape or position. @param {Vec} position */
    copy(shape?: Shape, position?: Vec): Placed;
    /** A copy in motion. @param {Vec} move */
    moving(move: Vec, turn?: number): Placed;
    /** @param {Vec} point */
    toWorld(point: Vec): Vec;
    /** @param {number} t @returns {{ cos: number, sin: number }} */
    rotationAt(t: number): {
        cos: number;
        sin: number;
    };
    /** A piece scaled, rotated as at time t, and moved by an offset. @param {Piece} piece @returns {Convex} */
    place({ points, normals, radius }: Piece, offset?: Vec, t?: number): Convex;
    /** Sets a box to a loose AABB of the shape, and returns it. */
    aabb(box?: Box): Box;
    /** The pieces that a moving circle may touch. @param {Vec} centre @param {number} radius */
    piecesNear(centre: Vec, radius: number, move?: Vec): Piece[];
}
/** The bodies of a world, and the search for those near a place or touching each other. */
declare class Scene {
    /** In the order added. @type {Collider[]} */
    colliders: Collider[];
    /** That of the hitboxes admitted since it was last empty. @type {string | null} */
    yAxis: string | null;
    /** @param {Collider} collider */
    add(collider: Collider): void;
    /** @param {Collider} collider */
    remove(collider: Collider): void;
    /** @param {Collider} collider */
    regroup(collider: Collider): void;
    /** Refuses a mix of y axes. @param {Hitbox} hitbox */
    admit({ yAxis }: Hitbox): void;
    /**
     * The bodies that a moving box may touch and a filter allows, in the order added, with only the zones of its kinds.
     * @param {Box} box @param {Vec} move @param {Filter} filter
     */
    near(box: Box, move: Vec, { kinds, ignored, accepts }: Filter): Placed[];
    /**
     * Every hit. One that lasts from the call before is the same object, so a steady tick allocates little.
     * @param {Set<string> | null} kinds @param {Set<string> | null} otherKinds
     */
    hits(kinds: Set<string> | null, otherKinds: Set<string> | null): Readonly<{
        a: Body;
        b: Body;
        zoneA: Zone;
        zoneB: Zone;
    }>[];
    #private;
}
/**
 * A world's static or moving bodies. Searches use a BVH, and scan the bodies that changed since it was built.
 * It is rebuilt once those scans have cost as much as rebuilding does.
 */
declare class Group {
    /** @type {Collider[]} */ members: Collider[];
    /** @param {Collider} collider */
    add(collider: Collider): void;
    /** @param {Collider} collider */
    remove(collider: Collider): void;
    /** Takes a body out of the BVH. @param {Collider} collider */
    loosen(collider: Collider): void;
    /**
     * Visits each member that a moving box may touch.
     * @param {Box} box @param {Vec} move @param {(collider: Collider) => void} visit
     */
    search(box: Box, move: Vec, visit: (collider: Collider) => void): void;
    /**
     * Visits each pair of members whose AABBs overlap, by sweep and prune along x.
     * @param {(a: Collider, b: Collider) => void} visit
     */
    pairs(visit: (a: Collider, b: Collider) => void): void;
    #private;
}
/** An AABB by its centre and half extents, and a node of a BVH: a leaf has an `item`, and a branch two children. */
declare class Box {
    /** The AABB of some points or boxes, grown by a margin. @param {(Vec & Partial<Box>)[]} items */
    static around(items: (Vec & Partial<Box>)[], margin?: number): Box;
    /** A BVH over at least one leaf, split at the median of the longer axis. @param {Box[]} leaves @returns {Box} */
    static tree(leaves: Box[]): Box;
    constructor(x?: number, y?: number, halfWidth?: number, halfHeight?: number);
    /** @type {Box | null} */ left: Box | null;
    /** @type {Box | null} */ right: Box | null;
    /** @type {any} */ item: any;
    x: number;
    y: number;
    halfWidth: number;
    halfHeight: number;
    /** @param {unknown} item */
    holding(item: unknown): this;
    /** Whether a moving box may touch this one. @param {Box} box @param {Vec} move */
    meets(box: Box, move: Vec): boolean;
    /**
     * Visits the item of each leaf that a moving box may touch.
     * @param {Box} box @param {Vec} move @param {(item: any) => void} visit
     */
    search(box: Box, move: Vec, visit: (item: any) => void): void;
}
declare class Shape {
    /** For each frame, its shapes by flip. @type {WeakMap<Frame, Shape[]>} */
    static "__#private@#built": WeakMap<Frame, Shape[]>;
    /** @param {Piece[][]} zones The pieces of each zone. */
    static ofPieces(...zones: Piece[][]): Shape;
    /** @param {Frame} frame @param {boolean} flipX @param {boolean} flipY */
    static ofFrame(frame: Frame, flipX: boolean, flipY: boolean): Shape;
    /** @param {Part[]} parts */
    constructor(parts: Part[]);
    parts: Part[];
    pieces: Piece[];
    box: Box;
    /** The parts' boxes as x, y, half width, half height. */
    boxes: Float64Array<ArrayBuffer>;
    /** The bounding radius about the origin, which holds at any rotation. */
    radius: number;
    /** The shape made of so many of its largest pieces. @param {number} count @returns {Shape} */
    largest(count: number): Shape;
    /** The shape made of the zones of these kinds. @param {Set<string> | null} kinds @returns {Shape} */
    only(kinds: Set<string> | null): Shape;
    #private;
}
/** A convex piece of a zone, in its frame's own coordinates. */
declare class Piece {
    /** @param {Zone} zone @param {Vec[]} points */
    constructor(zone: Zone, points: Vec[], radius?: number, index?: number);
    zone: Zone;
    index: number;
    points: Vec[];
    normals: Vec[];
    radius: number;
    box: Box;
    /** How far its points lie from the origin at most. */
    arm: number;
    /** The radius of its bounding circle about the box's centre. */
    reach: number;
    /** Whether this is a segment or a point. Two such can cross without ever overlapping. */
    isThin: boolean;
    /** The points as x, y. */
    coordinates: Float64Array<ArrayBuffer>;
    edges: Float64Array<ArrayBuffer>;
    oblique: Float64Array<ArrayBuffer>;
}
declare class Part {
    /** @param {Piece[]} pieces At least one, all of one zone. */
    constructor(pieces: Piece[]);
    pieces: Piece[];
    zone: Zone;
    tree: Box;
    /** The groups of pieces that share corners. */
    get islands(): Shape[];
    #private;
}
export {};
