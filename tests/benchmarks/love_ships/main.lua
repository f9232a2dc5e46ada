-- N ships move and rotate on a square of side 120 * sqrt(N); each tick finds every touching pair of zones.
-- `python -m tests.benchmarks.lua` runs it. The contestants take turns on the same poses, timed by CPU time.
local hitbox = require("hitbox")
local zones = require("pieces") -- the convex rings of each zone, which lua.py writes

local ROUNDS, TICKS = 5, 60

-- Returns x, y and angle for each ship and tick: up to 3 px along each axis and 3 degrees a tick, off the edges.
local function flight(count, ticks)
  local random, side, poses = love.math.newRandomGenerator(1), 120 * math.sqrt(count), {}
  for tick = 1, ticks do poses[tick] = {} end
  for i = 1, 3 * count do
    local is_angle = i % 3 == 0
    local start, speed = random:random() * (is_angle and 360 or side), random:random() * 6 - 3
    for tick = 1, ticks do
      local value = start + speed * tick
      poses[tick][i] = is_angle and value or side - math.abs(value % (2 * side) - side)
    end
  end
  return poses
end

local function ours(ship, count, options)
  local world, bodies = hitbox.world(), {}
  for i = 1, count do bodies[i] = world:add(hitbox.body(ship)) end
  return function(poses)
    for i = 1, count do bodies[i]:set_pose(poses[3 * i - 2], poses[3 * i - 1], poses[3 * i]) end
    return #world:collisions(options)
  end
end

-- Sensors of the ship's convex pieces, with `metre` pixels to the metre. Box2D's polygons touch 0.02 m early,
-- so only a tiny metre counts exactly; a large one suits its broad phase.
local function physics(count, metre, is_late)
  love.physics.setMeter(1)
  local world, bodies, keys = love.physics.newWorld(0, 0, false), {}, {}
  for i = 1, count do
    bodies[i] = love.physics.newBody(world, 120 * (i % 100) / metre, 120 * math.floor(i / 100) / metre, "dynamic")
    for zone, rings in ipairs(zones) do
      for _, ring in ipairs(rings) do
        local flat = {}
        for j, point in ipairs(ring) do flat[2 * j - 1], flat[2 * j] = point[1] / metre, point[2] / metre end
        local fixture = love.physics.newFixture(bodies[i], love.physics.newPolygonShape(flat))
        fixture:setSensor(true)
        keys[fixture] = i * #zones + zone
      end
    end
  end
  local touching, total = {}, 0 -- how many pairs of pieces touch, for each pair of zones
  local function counter(change)
    return function(a, b)
      local key = math.min(keys[a], keys[b]) * 2 ^ 24 + math.max(keys[a], keys[b])
      local before = touching[key] or 0
      touching[key] = before + change > 0 and before + change or nil
      total = total + (before == 0 and 1 or touching[key] and 0 or -1)
    end
  end
  world:setCallbacks(counter(1), counter(-1))
  return function(poses)
    for i = 1, count do
      local x, y, angle = poses[3 * i - 2], poses[3 * i - 1], math.rad(poses[3 * i])
      bodies[i]:setTransform(x / metre, y / metre, angle)
    end
    world:update(1e-9, 1, 1)
    if not is_late then world:update(0) end -- a step finds new contacts at its end, and the next one tests them
    return total
  end
end

local function median(values)
  table.sort(values)
  return values[math.ceil(#values / 2)]
end

local function garbage_per_tick(tick, ticks)
  collectgarbage()
  collectgarbage("stop")
  local before = collectgarbage("count")
  for _, poses in ipairs(ticks) do tick(poses) end
  local bytes = (collectgarbage("count") - before) * 1024
  collectgarbage("restart")
  return bytes / #ticks
end

function love.load(arguments)
  local ship, count = hitbox.load(love.filesystem.read("ship.hitbox.json")), tonumber(arguments[1])
  local ticks = flight(count, (ROUNDS + 1) * TICKS)
  local contestants = {
    { name = "hitbox.lua, `into` a reused list", tick = ours(ship, count, { into = {} }) },
    { name = "hitbox.lua, new hits", tick = ours(ship, count) },
    { name = "love.physics, 0.05 px to the metre", tick = physics(count, 0.05) },
    { name = "love.physics, 30 px", tick = physics(count, 30) },
    { name = "love.physics, 30 px, new hits a tick late", tick = physics(count, 30, true) },
  }
  for round = 0, ROUNDS do -- round 0 warms up
    for _, each in ipairs(contestants) do
      collectgarbage()
      local start, found = os.clock(), 0
      for tick = 1, TICKS do found = found + each.tick(ticks[round * TICKS + tick]) end
      each[round], each.found = (os.clock() - start) * 1000 / TICKS, (each.found or 0) + found
    end
  end
  print(("| %d ships | ms a tick | pairs of zones a tick | bytes of garbage a tick |\n|---|--:|--:|--:|"):format(count))
  for _, each in ipairs(contestants) do
    local garbage = garbage_per_tick(each.tick, { unpack(ticks, 1, TICKS) })
    print(("| %s | %.3g | %.1f | %.0f |"):format(each.name, median(each), each.found / #ticks, garbage))
  end
  local agree = math.abs(contestants[3].found / contestants[1].found - 1) < 0.001
  assert(agree and contestants[2].found == contestants[1].found, "the contestants disagree")
  love.event.quit(0)
end
