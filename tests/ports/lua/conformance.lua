-- Runs conformance cases, as docs/conformance.md describes them, and prints every step's result as JSON.
--   lua conformance.lua RUNTIME < "return hulls, cases"
-- The cases count bodies, frames and steps from 0, and Lua counts from 1. A `timed` case gives milliseconds instead.
local hitbox = dofile(arg[1])
local hulls, cases = dofile()
local unpack = table.unpack or unpack -- luacheck: ignore 113 143
local OPTIONS = { "kinds", "other_kinds", "up", "max_slope", "snap", "drop_through", "sideways", "per_zone" }

local function assign(body, values)
  for key, value in pairs(values) do body[key] = key == "frame" and type(value) == "number" and value + 1 or value end
  return body
end

local function make_hitbox(hull, options)
  if type(hull) == "string" then return hitbox.load(hull, options) end
  options = { kind = hull.kind, properties = hull.properties }
  if hull.circle then return hitbox.circle(hull.circle, options) end
  if hull.box then return hitbox.box(hull.box[1], hull.box[2], options) end
  local s, flat = hull.segment, {}
  if s then return hitbox.segment(s[1], s[2], s[3], s[4], options) end
  for i, point in ipairs(hull.polygon) do flat[2 * i - 1], flat[2 * i] = unpack(point) end
  return hitbox.polygon(flat, options)
end

local loaded = {}

local function make_body(spec)
  local load = spec.load or {}
  local scale = type(load.scale) == "table" and table.concat(load.scale, " ") or load.scale
  local key = table.concat({ spec.hull, load.y_axis or "", scale }, "/")
  loaded[key] = loaded[key] or make_hitbox(hulls[spec.hull], load)
  spec.hull, spec.load = nil, nil
  return assign(hitbox.body(loaded[key]), spec)
end

-- Returns the signed area, length and centroid that a zone's rings enclose.
local function measure(rings)
  local area, length, x, y, count = 0, 0, 0, 0, 0
  for _, ring in ipairs(rings) do
    count = count + (#ring > 4 and 1 or 0)
    for i = 1, #ring > 4 and #ring or 0, 2 do
      local x0, y0, x1, y1 = ring[i], ring[i + 1], ring[(i + 1) % #ring + 1], ring[(i + 2) % #ring + 1]
      local part = (x0 * y1 - y0 * x1) / 2
      area, length = area + part, length + math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2)
      x, y = x + part * (x0 + x1) / 3, y + part * (y0 + y1) / 3
    end
  end
  return { area = area, length = length, centroid = area == 0 and { 0, 0 } or { x / area, y / area }, rings = count }
end

-- Returns a result as JSON: bodies by index, zones by name, vectors as lists and a miss as false.
local function json(value, indices)
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(char) return ("\\u%04x"):format(char:byte()) end) .. '"'
  end
  if type(value) ~= "table" then return tostring(value or false) end
  if indices[value] or value.triangles then return json(indices[value] or value.name) end
  if value.x and not value.touches then value = { value.x, value.y } end
  local items = {}
  for i, item in ipairs(value) do items[i] = json(item, indices) end
  if items[1] or not next(value) then return "[" .. table.concat(items, ",") .. "]" end
  for key, item in pairs(value) do
    local is_index = (key == "frame" or key == "step") and type(item) == "number"
    local text = key == "properties" and not next(item) and "{}" or json(is_index and item - 1 or item, indices)
    items[#items + 1] = json(key) .. ":" .. text
  end
  return "{" .. table.concat(items, ",") .. "}"
end

local function perform(step, world, a, b, animator)
  local options, by, other_by = {}, step.by or {}, step.other_by or {}
  for _, name in ipairs(OPTIONS) do options[name] = step[name] end
  local x0, y0, x1, y1 = unpack(step.at or step.from and { step.from[1], step.from[2], unpack(step.to) } or {})
  local actions = {
    load = function()
      local ok, message = pcall(hitbox.load, step.file)
      return not ok and assert(message:match("hitbox: .*"), message)
    end,
    set = function() assign(a, step.values) end,
    hits = function() return a:hits(b, options) end,
    overlaps = function() return a:overlaps(b, options) end,
    contact = function() return a:contact(b, options) end,
    zones_at = function() return a:zones_at(x0, y0) end,
    bounds = function() return { a:bounds() } end,
    point = function() return { a:point(step.name) } end,
    outlines = function()
      local zones = a:polygons()
      for name, rings in pairs(zones) do zones[name] = measure(rings) end
      return zones
    end,
    raycast = function() return a:raycast(x0, y0, x1, y1) end,
    sweep = function()
      options = { turn = by[3], other_dx = other_by[1], other_dy = other_by[2], other_turn = other_by[3] }
      return a:sweep(b, by[1], by[2], options)
    end,
    world_raycast = function() return world:raycast(x0, y0, x1, y1) end,
    world_sweep = function() return world:sweep(a, by[1], by[2], { turn = by[3] }) end,
    world_hits = function() return world:hits(a) end,
    world_zones_at = function() return world:zones_at(x0, y0) end,
    zones_in_circle = function() return world:zones_in_circle(x0, y0, step.at[3]) end,
    zones_in_box = function() return world:zones_in_box(x0, y0, x1, y1) end,
    collisions = function() return world:collisions(options) end,
    changes = function()
      local began, ended = world:changes(options)
      return { began = began, ended = ended }
    end,
    move = function()
      local moved = world:move(a, by[1], by[2], options)
      moved.x, moved.y = a.x, a.y
      return moved
    end,
    play = function()
      animator.speed = step.speed or 1
      animator:play(step.name, step.restart)
    end,
    advance = function()
      return { events = animator:advance(step.ms), frame = a.frame, finished = animator.finished }
    end,
    strikes = function() return animator:strikes(world) end,
    frame_at = function() return a.hitbox:frame_at(step.name, step.ms) - 1 end,
  }
  return (actions[step["do"]]())
end

-- Returns the least ms that a call takes in three runs, each with the body back where it was.
local function time(call, body)
  local x, y, least = body.x, body.y, math.huge
  for _ = 1, 3 do
    body.x, body.y = x, y
    local start = os.clock()
    call()
    least = math.min(least, 1000 * (os.clock() - start))
  end
  return least
end

for _, case in ipairs(cases) do
  local world, bodies, animators, indices, results = hitbox.world(), {}, {}, {}, {}
  for i, spec in ipairs(case.bodies) do
    local body = world:add(make_body(spec))
    bodies[i - 1], animators[i - 1], indices[body] = body, hitbox.animator(body), i - 1
  end
  for i, step in ipairs(case.steps) do
    local function call() return perform(step, world, bodies[step.a], bodies[step.b], animators[step.a]) end
    results[i] = json(case.timed and time(call, bodies[0]) or call(), indices)
  end
  print("[" .. table.concat(results, ",") .. "]")
end
