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
    set enabled(value: boolean);
    /** A disabled body stays in its world, but meets nothing in any of the world's queries. */
    get enabled(): boolean;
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
    /** Each zone's placed convex rings, without its circles. @param {{ kinds?: Kinds }} options */
    pieces(options?: {
        kinds?: Kinds;
    }): Record<string, Vec[][]>;
    /** Each zone's placed circles. @param {{ kinds?: Kinds }} options */
    circles(options?: {
        kinds?: Kinds;
    }): Record<string, {
        radius: number;
        x: number;
        y: number;
    }[]>;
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
export type Kinds = string | Iterable<string>;
export type Properties = Record<string, any>;
/**
 * The zones to test on each side; all by default.
 */
export type KindFilter = {
    kinds?: Kinds;
    otherKinds?: Kinds;
};
export type Ignore = {
    ignore?: Body | Iterable<Body>;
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
