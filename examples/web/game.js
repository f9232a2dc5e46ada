// Fly the sample ship and shoot. A bullet crosses more than a ship's width each tick, and still hits the right zone.
import { Body, Hitbox, World, load } from "../../hitbox_editor/ports/js/hitbox.js";
import { zoneColour } from "../../hitbox_editor/ports/js/sprite-art.js";

const [WIDTH, HEIGHT, ZOOM] = [480, 300, 2];
const TICK_MS = 1000 / 60;
const BULLET_SPEED = 70; // pixels a tick
const BULLET = Hitbox.circle(1);
const SAMPLES = new URL("../../sample_sprites/", import.meta.url);

const context = document.querySelector("canvas").getContext("2d");
const status = document.querySelector("output");
const images = new Map();

async function loadSprite(name) {
  const response = await fetch(new URL(`${name}.hitbox.json`, SAMPLES));
  const hitbox = load(await response.text(), { yAxis: "down" });
  const image = Object.assign(new Image(), { src: new URL(hitbox.frames[0].image, SAMPLES) });
  await image.decode();
  images.set(hitbox, image);
  return hitbox;
}

const [ship, station, asteroid] = await Promise.all(["ship", "station", "asteroid_large"].map(loadSprite));
const world = new World();
const player = world.add(new Body(ship, { x: 70, y: 150, angle: 90, data: { vx: 0, vy: 0, reload: 0 } }));
const targets = [
  new Body(ship, { x: 250, y: 150, scale: 1.5, data: { name: "ship", spin: 0.4 } }),
  new Body(station, { x: 385, y: 90, data: { name: "station", spin: -0.2 } }),
  new Body(asteroid, { x: 370, y: 235, data: { name: "asteroid", spin: 0.3 } }),
  new Body(ship, { x: 170, y: 50, angle: 200, data: { name: "scout", spin: -0.8 } }),
].map((body) => world.add(body));
const held = new Set();
let bullets = [];
let trails = [];
let marks = [];
let showsZones = false;

const heading = (angle) => ({ x: Math.cos((angle * Math.PI) / 180), y: Math.sin((angle * Math.PI) / 180) });

function fly() {
  const { data } = player;
  player.angle += 3.5 * (Number(held.has("ArrowRight")) - Number(held.has("ArrowLeft")));
  const thrust = held.has("ArrowUp") ? 0.1 : 0;
  const forward = heading(player.angle - 90); // the art points up
  // `move` slides along whatever is in the way, and frees the ship if a target has rotated into it.
  const moved = world.move(player, data.vx * 0.98 + forward.x * thrust, data.vy * 0.98 + forward.y * thrust);
  [data.vx, data.vy] = [moved.dx, moved.dy];
  player.x = (player.x + WIDTH) % WIDTH;
  player.y = (player.y + HEIGHT) % HEIGHT;
  data.reload--;
}

function shoot() {
  if (player.data.reload > 0) return;
  player.data.reload = 12;
  for (const { x, y, angle } of Object.values(player.points({ kinds: "muzzle" })))
    bullets.push(new Body(BULLET, { x, y, angle }));
}

/** Moves a bullet, and returns whether it flies on. */
function advance(bullet) {
  const { x, y } = bullet;
  const direction = heading(bullet.angle);
  const hit = world.sweep(bullet, direction.x * BULLET_SPEED, direction.y * BULLET_SPEED, { ignore: player });
  bullet.x += direction.x * BULLET_SPEED * (hit?.t ?? 1);
  bullet.y += direction.y * BULLET_SPEED * (hit?.t ?? 1);
  trails.push({
    ends: [
      { x, y },
      { x: bullet.x, y: bullet.y },
    ],
    life: 1,
  });
  if (hit) {
    marks = [...marks.filter((mark) => mark.zoneB !== hit.zoneB || mark.body !== hit.body), { ...hit, life: 1 }];
    status.value = `Hit the ${hit.body.data.name}'s ${hit.zoneB.name}`;
  }
  return !hit && bullet.x > 0 && bullet.x < WIDTH && bullet.y > 0 && bullet.y < HEIGHT;
}

function tick() {
  for (const target of targets) target.angle += target.data.spin;
  fly();
  if (held.has("Space")) shoot();
  trails = trails.filter((trail) => (trail.life -= 1 / 20) > 0);
  marks = marks.filter((mark) => (mark.life -= 1 / 70) > 0);
  bullets = bullets.filter(advance);
}

function pathOf(rings) {
  const path = new Path2D();
  for (const ring of rings) {
    path.moveTo(ring[0].x, ring[0].y);
    for (const { x, y } of ring) path.lineTo(x, y);
    path.closePath();
  }
  return path;
}

function drawBody(body) {
  const { origin } = body.hitbox.frames[body.frame];
  context.save();
  context.translate(body.x, body.y);
  context.rotate((body.angle * Math.PI) / 180);
  context.scale(body.scale, body.scale);
  context.drawImage(images.get(body.hitbox), -origin.x, -origin.y);
  context.restore();
  for (const [name, rings] of showsZones ? Object.entries(body.polygons()) : []) {
    context.strokeStyle = `#${zoneColour(body.zone(name)).toString(16).padStart(6, "0")}`;
    context.stroke(pathOf(rings));
  }
}

function draw() {
  context.reset();
  context.scale(ZOOM, ZOOM);
  Object.assign(context, {
    imageSmoothingEnabled: false,
    lineWidth: 0.75,
    lineJoin: "round",
    font: "bold 8px system-ui",
    textAlign: "right",
  });
  world.bodies.forEach(drawBody);
  for (const { ends, life } of trails) {
    context.strokeStyle = `rgb(140 235 255 / ${life})`;
    context.stroke(pathOf([ends]));
  }
  for (const { body, zoneB, life } of marks) {
    context.fillStyle = `rgb(255 70 70 / ${0.8 * life})`;
    context.fill(pathOf(body.polygons()[zoneB.name]));
  }
  for (const { zoneB, point, life } of marks) {
    context.fillStyle = `rgb(255 216 102 / ${Math.min(2 * life, 1)})`;
    context.fillText(zoneB.name, point.x - 4, point.y - 3 - 20 * (1 - life));
  }
}

addEventListener("keydown", (event) => {
  if (event.code === "Space" || event.code.startsWith("Arrow")) event.preventDefault();
  if (event.code === "Space") shoot(); // a tap may be over before the next tick
  if (event.code === "KeyH" && !event.repeat) showsZones = !showsZones;
  held.add(event.code);
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());

let simulated = performance.now();
requestAnimationFrame(function frame(now) {
  for (simulated = Math.max(simulated, now - 250); simulated < now; simulated += TICK_MS) tick();
  draw();
  requestAnimationFrame(frame);
});
status.value = "Shoot something";
