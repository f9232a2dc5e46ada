// The contestants. Each takes a hitbox and a count, and returns a tick: a function from poses (x, y, degrees for each
// ship) to the number of touching pairs of zones. All get the runtime's convex pieces.
import { createRequire } from "node:module";
import { Body, World } from "../../../hitbox_editor/ports/js/hitbox.js";

const require = createRequire(new URL("../../../.ci/js/", import.meta.url));
const RADIANS = Math.PI / 180;

const piecesOf = (hitbox) =>
  hitbox.frames[0].zones.flatMap(({ index, pieces }) => pieces.map((ring) => ({ zone: index, ring })));
const radiusOf = (hitbox) =>
  Math.max(...piecesOf(hitbox).flatMap(({ ring }) => ring.map(({ x, y }) => Math.hypot(x, y))));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A number for a pair of zones, each given as 32 * ship + zone. */
const pairKey = (a, b) => Math.min(a, b) * 2 ** 26 + Math.max(a, b);

export function ours(hitbox, count) {
  const world = new World();
  const bodies = times(count, () => world.add(new Body(hitbox)));
  return (poses) => {
    for (let i = 0; i < count; i++) {
      bodies[i].x = poses[3 * i];
      bodies[i].y = poses[3 * i + 1];
      bodies[i].angle = poses[3 * i + 2];
    }
    return world.collisions().length;
  };
}

/** Returns a function that visits the pairs of ships whose bounding circles meet, through a grid of linked lists. */
function grid(count, radius) {
  const columns = Math.ceil((120 * Math.sqrt(count)) / (2 * radius)) + 3;
  const [heads, next] = [new Int32Array(columns * columns), new Int32Array(count)];
  return (poses, visit) => {
    heads.fill(-1);
    for (let i = 0; i < count; i++) {
      const [x, y] = [poses[3 * i], poses[3 * i + 1]];
      const cell = (Math.floor(y / (2 * radius)) + 1) * columns + Math.floor(x / (2 * radius)) + 1;
      for (let row = cell - columns; row <= cell + columns; row += columns) {
        for (let near = row - 1; near <= row + 1; near++) {
          for (let j = heads[near]; j >= 0; j = next[j]) {
            if ((poses[3 * j] - x) ** 2 + (poses[3 * j + 1] - y) ** 2 <= 4 * radius * radius) visit(j, i);
          }
        }
      }
      next[i] = heads[cell];
      heads[cell] = i;
    }
  };
}

/**
 * SAT.js behind a grid. With `culled`, only ships with a neighbour are rotated, and pieces are culled by their AABBs.
 */
export const sat = (culled) => (hitbox, count) => {
  const SAT = require("sat");
  const pairs = grid(count, radiusOf(hitbox));
  const ships = times(count, () => ({
    poses: null,
    pieces: piecesOf(hitbox).map(({ zone, ring }) => {
      const polygon = new SAT.Polygon(
        new SAT.Vector(),
        ring.map(({ x, y }) => new SAT.Vector(x, y)),
      );
      return { zone, polygon, x0: 0.5, y0: 0.5, x1: 0.5, y1: 0.5 };
    }),
  }));
  const zones = hitbox.frames[0].zones.length;

  function placed(index, poses) {
    const ship = ships[index];
    if (ship.poses === poses) return ship.pieces;
    ship.poses = poses;
    for (const piece of ship.pieces) {
      const { pos, calcPoints } = piece.polygon.setAngle(poses[3 * index + 2] * RADIANS);
      pos.x = poses[3 * index];
      pos.y = poses[3 * index + 1];
      if (!culled) continue;
      piece.x0 = piece.y0 = Infinity;
      piece.x1 = piece.y1 = -Infinity;
      for (const { x, y } of calcPoints) {
        piece.x0 = Math.min(piece.x0, pos.x + x);
        piece.x1 = Math.max(piece.x1, pos.x + x);
        piece.y0 = Math.min(piece.y0, pos.y + y);
        piece.y1 = Math.max(piece.y1, pos.y + y);
      }
    }
    return ship.pieces;
  }

  return (poses) => {
    let hits = 0;
    if (!culled) for (let i = 0; i < count; i++) placed(i, poses);
    pairs(poses, (i, j) => {
      const others = placed(j, poses);
      let found = 0;
      for (const p of placed(i, poses)) {
        for (const q of others) {
          const bit = 1 << (p.zone * zones + q.zone);
          if (found & bit || (culled && (p.x0 > q.x1 || p.x1 < q.x0 || p.y0 > q.y1 || p.y1 < q.y0))) continue;
          if (!SAT.testPolygonPolygon(p.polygon, q.polygon)) continue;
          found |= bit;
          hits++;
        }
      }
    });
    return hits;
  };
};

/** Matter's detector alone, on compound bodies. It gives every touching pair of parts. */
export function matter(hitbox, count) {
  const { Body, Detector, Vertices } = require("matter-js");
  const bodies = times(count, (ship) => {
    const parts = piecesOf(hitbox).map(({ zone, ring }) =>
      Body.create({
        vertices: ring.map(({ x, y }) => ({ x, y })),
        position: Vertices.centre(ring),
        plugin: { id: 32 * ship + zone },
      }),
    );
    const body = Body.create({ parts });
    Body.setCentre(body, { x: 0, y: 0 });
    return body;
  });
  const detector = Detector.create({ bodies: [...bodies] });
  return (poses) => {
    bodies.forEach((body, i) => {
      Body.setPosition(body, { x: poses[3 * i], y: poses[3 * i + 1] });
      Body.setAngle(body, poses[3 * i + 2] * RADIANS);
    });
    const pairs = new Set();
    for (const { bodyA, bodyB } of Detector.collisions(detector)) pairs.add(pairKey(bodyA.plugin.id, bodyB.plugin.id));
    return pairs.size;
  };
}

/** check2d's tree of convex pieces, each pair tested once, and never two of one ship. */
export function check2d(hitbox, count) {
  const system = new (require("check2d").System)();
  const pieces = times(count, (ship) =>
    piecesOf(hitbox).map(({ zone, ring }) =>
      system.createPolygon({ x: 60 * ship, y: 0 }, ring, { userData: { ship, id: 32 * ship + zone } }),
    ),
  ).flat();
  return (poses) => {
    system.clear();
    for (const piece of pieces) {
      const at = 3 * piece.userData.ship;
      piece.setPosition(poses[at], poses[at + 1], false).setAngle(poses[at + 2] * RADIANS, false);
      Object.assign(piece, (piece.bbox = piece.getAABBAsBBox()));
    }
    system.load(pieces); // in bulk, which is quicker than updating each
    const pairs = new Set();
    for (const p of pieces) {
      for (const q of system.search(p)) {
        if (p.userData.ship < q.userData.ship && system.checkCollision(p, q))
          pairs.add(pairKey(p.userData.id, q.userData.id));
      }
    }
    return pairs.size;
  };
}

const RAPIER = require("@dimforge/rapier2d-compat");
await RAPIER.init();

/** Rapier's sensors on kinematic bodies, with the touching pairs kept from its events. */
export function rapier(hitbox, count) {
  const world = new RAPIER.World({ x: 0, y: 0 });
  world.lengthUnit = 48;
  const events = new RAPIER.EventQueue(true);
  const ids = new Map();
  const bodies = times(count, (ship) => {
    const body = world.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased());
    for (const { zone, ring } of piecesOf(hitbox)) {
      const sensor = RAPIER.ColliderDesc.convexHull(Float32Array.from(ring.flatMap(({ x, y }) => [x, y])))
        .setSensor(true)
        .setActiveCollisionTypes(RAPIER.ActiveCollisionTypes.ALL)
        .setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS);
      ids.set(world.createCollider(sensor, body).handle, 32 * ship + zone);
    }
    return body;
  });
  const touching = new Map();
  return (poses) => {
    bodies.forEach((body, i) => {
      body.setTranslation({ x: poses[3 * i], y: poses[3 * i + 1] }, true);
      body.setRotation(poses[3 * i + 2] * RADIANS, true);
    });
    world.step(events);
    events.drainCollisionEvents((a, b, began) => {
      const key = pairKey(ids.get(a), ids.get(b));
      const pieces = (touching.get(key) ?? 0) + (began ? 1 : -1);
      if (pieces) touching.set(key, pieces);
      else touching.delete(key);
    });
    return touching.size;
  };
}
