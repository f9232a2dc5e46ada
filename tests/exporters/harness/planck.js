// Answers cases.json with one dynamic planck body, which goes through all frames.
import fs from "node:fs";
import { World } from "planck";
import { attach, frameAt, getFrame, getPoint } from "./hitbox_planck.js";

const hitbox = JSON.parse(fs.readFileSync("hitbox.json", "utf8"));
const metre = hitbox.pixels_per_metre;
const down = hitbox.y_axis === "down" ? 1 : -1;
const metres = (x, y) => ({ x: x / metre, y: (down * y) / metre });
const world = new World();
const body = world.createDynamicBody();

const answers = JSON.parse(fs.readFileSync("cases.json", "utf8")).map((each) => {
  const frame = each.animation ? frameAt(hitbox, each.animation, each.ms) : getFrame(hitbox, each.name);
  attach(body, frame);
  body.setTransform(metres(each.x, each.y), (down * each.angle * Math.PI) / 180);
  world.step(1 / 60);
  const fixtures = [];
  for (let fixture = body.getFixtureList(); fixture; fixture = fixture.getNext()) fixtures.push(fixture);
  /** @type {any[]} */
  const zones = fixtures.map((fixture) => fixture.getUserData());
  const point = ({ x, y, angle }) => [x * metre, down * y * metre, (down * angle * 180) / Math.PI];
  return {
    hits: each.probes.map((probe) => zones.filter((_, i) => fixtures[i].testPoint(metres(...probe))).map((z) => z.name)),
    zones: Object.fromEntries(zones.map((zone) => [zone.name, [zone.kind, zone.properties]])),
    sensors: zones.filter((_, i) => fixtures[i].isSensor()).map((zone) => zone.name),
    points: Object.fromEntries(frame.points.map(({ name }) => [name, point(getPoint(body, frame, name))])),
    mass: body.getMass() * metre * metre,
  };
});
fs.writeFileSync("answers.json", JSON.stringify(answers));
