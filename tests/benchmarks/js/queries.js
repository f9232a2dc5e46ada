// Microseconds for single calls of the JavaScript runtime, on the sample ship: node tests/benchmarks/js/queries.js
import { readFileSync } from "node:fs";
import { Body, Hitbox, World, load } from "../../../hitbox_editor/ports/js/hitbox.js";

const ship = load(readFileSync(new URL("../../../sample_sprites/ship.hitbox.json", import.meta.url)), {
  yAxis: "down",
});
const [target, near, far] = [0, 30, -200].map((x) => new Body(ship, { x, y: 10 * Math.sign(x) }));
const bullet = new Body(Hitbox.circle(2), { x: -200 });
const level = new World();
const tile = Hitbox.box(16, 16);
for (let i = 0; i < 5000; i++)
  level.add(new Body(tile, { x: 16 * (i % 500), y: 16 * Math.floor(i / 500), static: true }));
const walker = level.add(new Body(Hitbox.box(10, 14), { y: -15 }));

const CALLS_A_ROUND = 8000;
const CALLS = {
  "`hits`": () => near.hits(target),
  "`zonesAt`": () => target.zonesAt(5, 5),
  "`raycast`": () => target.raycast(-200, 5, 200, 5),
  "`contact`": () => near.contact(target),
  "`sweep` a circle over 400 px": () => bullet.sweep(target, 400, 0),
  "`sweep` a ship": () => far.sweep(target, 400, 0),
  "`sweep` a rotating ship": () => far.sweep(target, 400, 0, { turn: 90 }),
  "`move` on 5,000 tiles": (i) => level.move(walker, i % 400 < 200 ? 2 : -2, 0.5, { up: [0, -1] }),
};
console.log("| µs a call | |\n|---|--:|");
for (const [name, call] of Object.entries(CALLS)) {
  const rounds = Array.from({ length: 5 }, () => {
    const start = process.cpuUsage();
    for (let i = 0; i < CALLS_A_ROUND; i++) {
      target.angle = 7 * i;
      call(i);
    }
    const { user, system } = process.cpuUsage(start);
    return (user + system) / CALLS_A_ROUND;
  });
  console.log(`| ${name} | ${Number(rounds.sort((a, b) => a - b)[2].toPrecision(2))} |`);
}
