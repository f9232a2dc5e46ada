// Plays the walker in planck. Heights are pixels above the platform's top.
import fs from "node:fs";
import { Box, Edge, World } from "planck";
import { attach, eventsBetween, frameAt, getFrame, preSolve } from "./hitbox_planck.js";

const file = JSON.parse(fs.readFileSync("walker.json", "utf8"));
const say = (name, value) => console.log(name, "=", JSON.stringify(value));
const metre = file.pixels_per_metre;
const up = file.y_axis === "up" ? 1 : -1;

const world = new World({ x: 0, y: -10 * up });
world.createBody().createFixture(new Edge({ x: -50, y: 0 }, { x: 50, y: 0 }));
const body = world.createDynamicBody({ fixedRotation: true });
let fixtures = attach(body, getFrame(file, "walk0"), { friction: 0.3 });
fixtures.forEach((fixture) => fixture.setFilterData({ groupIndex: 0, categoryBits: 4, maskBits: 1 }));
let departures = 0;
world.on("end-contact", (contact) => (departures += +!contact.getFixtureB().isSensor()));
const categories = new Set();
const events = [];
for (let ms = 0; ms < 700; ms += 20) {
  fixtures = attach(body, frameAt(file, "walk", ms), { friction: 0.3 });
  fixtures.forEach((fixture) => categories.add(fixture.getFilterCategoryBits()));
  events.push(...eventsBetween(file, "walk", ms, ms + 20));
  body.setLinearVelocity({ x: 1, y: body.getLinearVelocity().y });
  world.step(0.02);
}
say("departures", departures);
say("categories", [...categories]);
say("events", events.map((event) => event.name));
say("one long step", eventsBetween(file, "walk", 0, 700).map((event) => event.name));
say("volume", events[1].properties.volume);
say("material", [fixtures[0].getFriction(), fixtures[0].getRestitution(), fixtures[1].getFriction()]);
say("mass", body.getMass() * metre * metre);

function heightAfter(x, y, vx, vy, angle = 0, gravity = 10) {
  const room = new World({ x: 0, y: -gravity * up }).on("pre-solve", preSolve);
  attach(room.createBody({ angle }), getFrame(file, "platform"));
  const box = room.createDynamicBody({ position: { x, y: y * up }, linearVelocity: { x: vx, y: vy * up } });
  box.createFixture(new Box(0.25, 0.25));
  for (let tick = 0; tick < 120; tick++) room.step(1 / 60);
  return (box.getPosition().y * up - 0.25) * metre;
}
say("jump", heightAfter(0, -1, 0, 6));
say("upside down", heightAfter(0, 1, 0, 0, Math.PI));
say("sideways", heightAfter(-2, 0.1, 2, 0, 0, 0));
