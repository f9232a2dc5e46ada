// N ships move and rotate on a square of side 120 * sqrt(N); each tick finds every touching pair of zones.
//
//     node --expose-gc tests/benchmarks/js/world.js [N]
//
// Prints the table of docs/runtime-speed.md. Contestants take turns on the same poses, timed by CPU time.
// `.ci/javascript` installs the peers.
import { existsSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { load } from "../../../hitbox_editor/ports/js/hitbox.js";
import { check2d, matter, ours, rapier, sat } from "./peers.js";

const CONTESTANTS = {
  "**hitbox.js**": ours,
  "SAT.js behind a grid": sat(false),
  "SAT.js behind a grid, with tuned culling": sat(true),
  "Matter's detector": matter,
  check2d,
  Rapier: rapier,
};
const ROUNDS = 5;
const WARM_UP = 1;
const TICKS = 120;
/** Of the count. Rapier has single precision, so it may differ on a pair that barely touches. */
const TOLERANCE = { Rapier: 0.001 };

/** Poses for each tick: up to 3 px along each axis and 3 degrees a tick, bouncing off the edges. */
function flight(count, ticks) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const side = 120 * Math.sqrt(count);
  const starts = Float64Array.from({ length: 3 * count }, (_, i) => random() * (i % 3 === 2 ? 360 : side));
  const speeds = starts.map(() => 6 * random() - 3);
  const bounced = (value) => side - Math.abs((Math.abs(value) % (2 * side)) - side);
  return Array.from({ length: ticks }, (_, tick) =>
    starts.map((start, i) => (i % 3 === 2 ? start + speeds[i] * tick : bounced(start + speeds[i] * tick))),
  );
}

/** The hits, CPU milliseconds and bytes allocated, for each of some ticks on average. */
async function measure(tick, ticks) {
  globalThis.gc(); // so that nobody pays for collecting another's garbage
  await setTimeout(100);
  const profiler = new GCProfiler();
  profiler.start();
  const [heap, start] = [getHeapStatistics().used_heap_size, process.cpuUsage()];
  let hits = 0;
  for (const poses of ticks) hits += tick(poses);
  const { user, system } = process.cpuUsage(start);
  let bytes = getHeapStatistics().used_heap_size - heap;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return { hits: hits / ticks.length, ms: (user + system) / 1000 / ticks.length, bytes: bytes / ticks.length };
}

const count = Number(process.argv[2] ?? 1000);
const file = ["../shared/reference/ship.hitbox.json", "sample_sprites/ship.hitbox.json"]
  .map((path) => new URL(`../../../${path}`, import.meta.url))
  .find(existsSync);
const ship = load(readFileSync(file));
const poses = flight(count, (WARM_UP + ROUNDS) * TICKS);
const rows = Object.entries(CONTESTANTS).map(([name, make]) => ({ name, tick: make(ship, count), rounds: [] }));
for (let round = 0; round < WARM_UP + ROUNDS; round++) {
  for (const { name, tick, rounds } of rows) {
    rounds.push(await measure(tick, poses.slice(round * TICKS, (round + 1) * TICKS)));
    const [found, expected] = [rounds[round].hits, rows[0].rounds[round].hits];
    if (Math.abs(found - expected) > expected * (TOLERANCE[name] ?? 0))
      throw new Error(`${name} counts ${found}, not ${expected}`);
  }
}

const median = ({ rounds }, key) =>
  rounds
    .slice(WARM_UP)
    .map((round) => round[key])
    .sort((a, b) => a - b)[ROUNDS >> 1];
const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en");
console.log(`| ${figure(count)} ships | ms a tick | times as long | kB allocated a tick |\n|---|--:|--:|--:|`);
for (const row of rows) {
  const cells = [median(row, "ms"), median(row, "ms") / median(rows[0], "ms"), median(row, "bytes") / 1000];
  console.log(`| ${row.name} | ${cells.map(figure).join(" | ")} |`);
}
console.log(`\nA tick has about ${figure(median(rows[0], "hits"))} hits.`);
