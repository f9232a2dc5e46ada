// What the conformance cases leave out: JavaScript's own manner, errors, and a world whose bodies come and go.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Animator, Body, Hitbox, HitboxError, World, load } from "../../../hitbox_editor/ports/js/hitbox.js";

const sample = (name) => readFileSync(new URL(`../../../sample_sprites/${name}.hitbox.json`, import.meta.url));
const ship = load(sample("ship"), { yAxis: "down" });
const names = (hits) => hits.map(({ a, b, zoneA, zoneB }) => `${a.data} ${zoneA.name} ${b.data} ${zoneB.name}`);

test("text, a byte-order mark, bytes and parsed JSON load alike", () => {
  const text = sample("ship").toString();
  for (const source of [text, `\uFEFF${text}`, new TextEncoder().encode(`\uFEFF${text}`).buffer, JSON.parse(text)]) {
    assert.deepEqual(new Body(load(source, { yAxis: "down" })).polygons(), new Body(ship).polygons());
  }
});

test("names that every object has are ordinary names", () => {
  const animations = [{ name: "__proto__", frames: [0], durations_ms: [5] }];
  const frames = [{ name: "constructor", size: [4, 4], zones: [{ name: "__proto__", circles: [[0, 0, 1]] }] }];
  const hitbox = load({ format: "hitbox", version: 1, frames, animations });
  assert.equal(hitbox.frameAt("__proto__", 0), hitbox.frameIndex("constructor"));
  assert.deepEqual(Object.keys(new Body(hitbox).polygons()), ["__proto__"]);
  assert.throws(() => hitbox.frameAt("toString", 0), /no animation "toString"/);
});

test("a bad call names its cause and changes nothing", () => {
  const world = new World();
  /** @type {any} */
  const body = world.add(new Body(ship, { x: 5 }));
  const upward = load(sample("ship"), { yAxis: "up" });
  /** @type {any[]} */
  const [anyLoad, AnyBody, anyWorld] = [load, Body, world];
  /** @type {[() => unknown, RegExp][]} */
  const calls = [
    [() => load("ship.hitbox.json"), /not its path or URL/],
    [() => load(sample("ship").subarray(0, 200)), /^not JSON in UTF-8 \(.*\)$/],
    [() => Hitbox.polygon(JSON.parse("[[0,0],[3,3],[9,9],[9,0],[3,3],[0,4]]")), /crosses or touches itself/],
    [() => load(Promise.resolve("")), /await/],
    [() => anyLoad(sample("ship"), { y_axis: "down" }), /no option "y_axis"; there are yAxis, scale/],
    [() => load(sample("ship"), { scale: 0 }), /scale must be/],
    [() => new AnyBody(ship, 100, 100), /options must be an object/],
    [() => new AnyBody(JSON.parse(sample("ship").toString())), /must be a Hitbox/],
    [() => (body.x = NaN), /x must be a finite number, not NaN/],
    [() => (body.y = "3"), /y must be a finite number, not "3"/],
    [() => (body.frame = 1), /index from 0 to 0, not 1/],
    [() => (body.frame = "idle"), /no frame "idle"; there are \["ship"\]/],
    [() => (body.layer = 2 ** 32), /32 bits/],
    [() => body.point("gun"), /no point "gun"; there are \["laser_left", "laser_right"\]/],
    [() => body.sweep(body, 1, 1, 45), /options must be an object/],
    [() => body.raycast([0, 0], [1, 1]), /a ray's start must be a finite number/],
    [() => body.hits({ x: 1, y: 2 }), /must be a Body/],
    [() => body.hits(new Body(upward)), /y up and another with y down/],
    [() => world.add(new Body(upward)), /y up and another with y down/],
    [() => new World().add(body), /in a world already/],
    [() => world.remove(new Body(ship)), /not in this world/],
    [() => world.move(body, 1, undefined), /finite number, not undefined/],
    [() => world.move(body, 1, 1, { up: [0, 0] }), /up must be a direction/],
    [() => world.move(body, 1, 1, { maxSlope: 90 }), /maxSlope/],
    [() => anyWorld.collisions({ kinds: 3 }), /kinds must be/],
    [
      () =>
        Hitbox.polygon([
          [0, 0],
          [4, 4],
          [4, 0],
          [0, 4],
        ]),
      /crosses or touches itself/,
    ],
    [
      () =>
        Hitbox.polygon([
          [0, 0],
          [1, 1],
          [2, 2],
        ]),
      /not on one line/,
    ],
    [() => new Animator(body).play("run"), /no animation "run"/],
    [() => new Animator(body).advance(-1), /ms must be/],
  ];
  for (const [call, message] of calls) {
    assert.throws(call, (error) => error instanceof HitboxError && message.test(error.message), String(call));
  }
  assert.deepEqual([body.x, body.y, body.frame, body.layer, world.bodies.length], [5, 0, 0, 1, 1]);
});

test("a misspelt kind warns once", ({ mock }) => {
  const warn = mock.method(console, "warn", () => {});
  for (const kinds of ["hitt", ["hitt"], "hit"]) new World().collisions({ kinds });
  assert.equal(warn.mock.callCount(), 1);
  assert.match(warn.mock.calls[0].arguments[0], /"hitt"/);
});

test("a frame has its art's fields", () => {
  const { image, size, origin, region, trimOffset, rotated } = load(sample("fighter")).frames[0];
  assert.deepEqual([image, size, origin], ["fighter.png", { width: 72, height: 64 }, { x: 30, y: 63 }]);
  assert.deepEqual([region, trimOffset, rotated], [{ x: 0, y: 0, ...size }, { x: 0, y: 0 }, false]);
});

test("hits stay valid, a lasting hit is one object, and a removed body ends its pairs", () => {
  const world = new World();
  const [a, b] = ["a", "b"].map((data) => world.add(new Body(Hitbox.box(4, 4), { data })));
  const first = world.collisions();
  const [hit] = first;
  assert.equal(world.changes().began[0], hit);
  world.collisions().pop();
  assert.equal(world.collisions()[0], hit);
  assert.deepEqual([world.discard(a), world.discard(a), world.has(a), world.has(b)], [true, false, false, true]);
  assert.deepEqual(names(world.changes().ended), ["a hull b hull"]);
  world.add(a);
  assert.deepEqual(names([...first, ...world.collisions()]), ["a hull b hull", "b hull a hull"]);
  world.clear();
  assert.deepEqual([world.bodies, world.collisions(), world.zonesAt(0, 0)], [[], [], []]);
});

test("a world whose bodies come, go and change agrees with testing every pair", () => {
  let seed = 1;
  const random = (most) => ((seed = (seed * 48271) % 2147483647) / 2147483647) * most;
  const hitboxes = [ship, Hitbox.circle(9), Hitbox.box(300, 4), Hitbox.segment(0, 0, 40, 0)];
  const all = Array.from({ length: 120 }, (_, data) => new Body(hitboxes[data % 4], { data }));
  const world = new World();
  let hits = 0;
  for (let tick = 0; tick < 30; tick++) {
    for (const body of all.filter(() => tick % 10 === 0 || random(1) < 0.05)) {
      Object.assign(body, { x: random(600), y: random(600), angle: random(360), static: random(1) < 0.5 });
      Object.assign(body, {
        enabled: random(1) < 0.9,
        scale: 0.5 + random(1),
        hitbox: hitboxes[Math.floor(random(4))],
      });
      if (!(random(1) < 0.3 && world.discard(body)) && !world.has(body)) world.add(body);
    }
    const live = world.bodies.filter((body) => body.enabled);
    const expected = live.flatMap((a, i) => live.slice(i + 1).flatMap((b) => (a.static && b.static ? [] : a.hits(b))));
    assert.deepEqual(names(world.collisions()), names(expected));
    for (const a of live)
      assert.deepEqual(names(world.hits(a)), names(live.flatMap((b) => (a === b ? [] : a.hits(b)))));
    hits += expected.length;
  }
  assert.ok(hits > 1000);
});

test("a sweep ends while it rests on a rotating face, and a very long ray misses nothing", () => {
  const bar = new Body(Hitbox.segment(-50, 5, 50, 5));
  assert.equal(bar.sweep(new Body(Hitbox.circle(5)), 0, 0, { turn: 3600 }), null);
  assert.deepEqual(bar.raycast(0.3, -1e12, 7, 1e12)?.normal, { x: 0, y: -1 });
});

test("a box with no width or no height finds what it touches, and no more", () => {
  const world = new World();
  world.add(new Body(Hitbox.circle(5)));
  const found = [3, 4].flatMap((at) => [at, 9].map((y1) => world.zonesInBox(at, at, at, y1).length));
  assert.deepEqual(found, [1, 1, 0, 0]);
});
