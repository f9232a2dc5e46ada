-- What is particular to the Lua runtime, and so is in no conformance case. Any failure raises an error.
--   lua behaviour.lua RUNTIME SAMPLES
setmetatable(_G, { __newindex = function(_, name) error("the global " .. name .. " was set") end })
local hitbox = dofile(arg[1])

local function read(name)
  local file = assert(io.open(arg[2] .. "/" .. name .. ".hitbox.json", "rb"))
  return file:read("*a"), nil, file:close()
end

local ship, fighter = hitbox.load(read("ship")), hitbox.load(read("fighter"))
local tests = {}

local function same(found, expected)
  if found ~= expected then error(("expected %s, found %s"):format(tostring(expected), tostring(found)), 2) end
end

local function raises(text, action, ...)
  local ok, message = pcall(action, ...)
  if ok or not (message:find("hitbox: ", 1, true) and message:find(text, 1, true)) then
    error(("expected an error with %s, found %s"):format(text, tostring(message)), 2)
  end
  return message
end

local function with_properties(json)
  return '{"format": "hitbox", "version": 1, "frames": [{"name": "f", "size": [1, 1]}],\n"properties": ' .. json .. "}"
end

function tests.json_values_are_decoded()
  local json = [[{"s": "a\"\\\/\n\u00e9\u20ac\ud83d\ude00 é", "n": [-1.5e2, 0, null, true], "no": null, "f": false}]]
  local properties = hitbox.load("\239\187\191" .. with_properties(json) .. "\r\n").properties
  same(properties.s, 'a"\\/\né€😀 é')
  same(#properties.n, 4)
  assert(properties.n[1] == -150 and properties.n[3] == false and properties.no == nil and properties.f == false)
end

function tests.bad_text_is_refused_with_its_cause()
  for _, json in ipairs({ "{a: 1}", '{"a": 1,}', '{"a" 1}', '{"a": NaN}', '{"a": 0x10}', '{"a": "\\x"}', "{}}" }) do
    raises("line 2: not valid JSON", hitbox.load, with_properties(json))
  end
  local text = with_properties('{"a": [1, true, "b\\n"]}')
  for length = 1, #text - 1 do raises("the JSON is cut off", hitbox.load, text:sub(1, length)) end
  raises("line 3: a merge-conflict marker", hitbox.load, with_properties("\n<<<<<<< HEAD\n"))
  raises("half of a character", hitbox.load, with_properties('{"a": "\\ud83d"}'))
  raises("nested more than 100", hitbox.load, ("["):rep(5000))
  raises("save the file as UTF-8", hitbox.load, "\255\254{\0}\0")
  raises("the file is empty", hitbox.load, " ")
  raises("not its path", hitbox.load, "ship.hitbox.json")
  raises("frames[0].zones[0]", hitbox.load, (text:gsub('"size"', '"zones": [null, {"name": "z"}], "size"')))
end

function tests.load_takes_all_that_love_filesystem_read_returns()
  local text = read("ship")
  same(hitbox.load(text, #text).frames[1].name, "ship")
  raises("Could not open file", hitbox.load, nil, "Could not open file ship.hitbox.json")
end

function tests.indices_count_from_one()
  local body = hitbox.body(fighter)
  local animator, punch = hitbox.animator(body), fighter.animations.punch
  same(body.frame, 1)
  body.frame = fighter.frames[3].name
  same(body.frame, 3)
  same(body:zone(fighter.frames[3].zones[1].name).index, 1)
  animator:play("punch")
  assert(animator.step == 1 and body.frame == punch.frames[1] and fighter:frame_at("punch", 0) == body.frame)
  raises("frame: expected an integer from 1 to", function() body.frame = 0 end)
end

function tests.a_bad_value_is_refused_at_the_callers_line_and_changes_nothing()
  local world = hitbox.world()
  local body = world:add(hitbox.body(ship, { x = 3 }))
  local message = raises("x: expected a finite number", function() body.x = 0 / 0 end)
  assert(message:find("behaviour.lua:" .. debug.getinfo(1, "l").currentline - 1 .. ":", 1, true), message)
  raises("scale: expected a number above zero", function() body.scale = 0 end)
  raises("angle: expected", body.set_pose, body, 1, 2, "3")
  raises('no field "flipX"', hitbox.body, ship, { flipX = true })
  raises('no option "otherKinds"', body.hits, body, body, { otherKinds = "hurt" })
  raises("with a colon", world.add, body)
  raises("with a colon", body.raycast, 0, 0, 1, 1)
  raises('no point "gun"; there are {"laser_left"', body.point, body, "gun")
  raises('no animation "run"', fighter.frame_at, fighter, "run", 0)
  raises("crosses or touches itself", hitbox.polygon, { 0, 0, 4, 4, 4, 0, 0, 4 })
  for _, options in ipairs({ { up = { 0, 0 } }, { up = 1 }, { max_slope = 90 }, { snap = -1 }, { kinds = 3 } }) do
    raises(next(options) .. ": expected", world.move, world, body, 1, 1, options)
  end
  assert(body.x == 3 and body.y == 0 and body.scale == 1)
end

function tests.a_world_has_one_y_axis()
  local world, down = hitbox.world(), hitbox.load(read("ship"), { y_axis = "down" })
  local a, b = world:add(hitbox.body(ship)), world:add(hitbox.body(ship))
  raises("y up and another with y down", world.add, world, hitbox.body(down))
  raises("y up and another with y down", a.hits, a, hitbox.body(down))
  raises("y up and another with y down", function() a.hitbox = down end)
  world:remove(a)
  world:remove(b)
  a.hitbox = down
  world:add(a)
  same(#world:hits(hitbox.body(down)), #a:hits(a))
end

function tests.an_unknown_kind_warns_once()
  local warnings, body = {}, hitbox.body(ship)
  hitbox.warn = function(message) table.insert(warnings, message) end
  for _ = 1, 2 do same(body:overlaps(body, { kinds = { "hitt", "sensor" } }), false) end
  same(table.concat(warnings), 'hitbox: no hitbox has the kind "hitt"')
end

function tests.bodies_are_discarded_disabled_and_ignored()
  local world, other = hitbox.world(), hitbox.world()
  local a, b, c = hitbox.body(hitbox.circle(2)), hitbox.body(hitbox.circle(2)), hitbox.body(hitbox.box(2, 2))
  for _, body in ipairs({ a, b, c }) do world:add(body) end
  same(#world:changes(), 3)
  same(#world:hits(a, { ignore = b }), 1)
  same(#world:zones_at(0, 0, { ignore = { a, c } }), 1)
  raises("in a world already", other.add, other, a)
  b.enabled = false
  assert(#world:collisions() == 1 and #world:hits(b) == 0 and b:overlaps(a))
  b.enabled, a.x = true, 1
  assert(world:discard(a) and not world:discard(a) and not world:has(a))
  raises("not in this world", world.remove, world, a)
  other:add(a)
  local began, ended = world:changes()
  assert(#began == 0 and #ended == 2 and #other:zones_at(0, 0) == 1 and world:bodies()[1] == b)
  world:clear()
  same(#world:bodies() + #world:zones_at(0, 0), 0)
end

function tests.a_body_that_lacks_its_frame_in_a_new_hitbox_shows_the_first()
  local body = hitbox.body(fighter, { frame = 3 })
  body.hitbox = ship
  assert(body.frame == 1 and body:zone("nose"))
end

function tests.a_rotating_body_rolls_and_slides_on_what_it_touches_and_never_sinks_in()
  local floor, ball = hitbox.body(hitbox.box(900, 20), { y = 10 }), hitbox.body(hitbox.circle(5), { x = 3, y = -5 })
  local wedge = hitbox.body(hitbox.polygon({ 0, 0, -9, -9, 9, -9 })) -- it stands on its origin
  same(wedge:sweep(floor, 200, 0, { turn = 40 }), nil)
  assert(math.abs(wedge:sweep(floor, 200, 0, { turn = 90 }).t - 0.5) < 1e-6)
  local bar = hitbox.body(hitbox.polygon({ -50, 5, 50, 5, 50, 6, -50, 6 }), { x = 3, y = -5 })
  same(bar:sweep(ball, 0, 0, { turn = 3600 }), nil)
  same(ball:sweep(bar, 0, 0, { turn = 90, other_turn = -3600 }), nil)
  for _ = 1, 300 do
    local hit = wedge:sweep(floor, 0, 0, { turn = 7 })
    wedge.angle = wedge.angle + 7 * (hit and hit.t or 1)
  end
  assert(math.abs(wedge.angle - 45) < 1e-5 and not wedge:sweep(floor, 50, 0))
end

function tests.a_point_faces_the_ray_that_meets_it()
  local hit = hitbox.body(hitbox.segment(3, 4, 3, 4)):raycast(0, 0, 6, 8)
  assert(math.abs(hit.t - 0.5) + math.abs(hit.normal.x + 0.6) + math.abs(hit.normal.y + 0.8) < 1e-9)
end

function tests.the_broad_phase_agrees_with_trying_every_body_at_any_size()
  local world, seed, bodies = hitbox.world(), 1, {}
  local function random(low, high)
    seed = seed * 16807 % 2147483647
    return low + (high - low) * seed / 2147483647
  end
  local shapes = { ship, hitbox.circle(1), hitbox.segment(0, 0, 90, 5), hitbox.segment(0, 0, 0, 0), hitbox.box(8, 8) }
  for i = 1, 120 do
    local scale = i % 7 == 0 and 2 ^ random(-9, 3) or 1
    bodies[i] = world:add(hitbox.body(shapes[i % 5 + 1], { scale = scale, static = i % 3 == 0 }))
  end
  for _, far in ipairs({ 0, 0, -9e6 }) do
    for _, body in ipairs(bodies) do body:set_pose(far + random(-200, 200), random(-200, 200), random(0, 360)) end
    local hits, count = world:collisions(), 0
    for i, a in ipairs(bodies) do
      for j = i + 1, #bodies do
        for _, hit in ipairs(a.static and bodies[j].static and {} or a:hits(bodies[j])) do
          count = count + 1
          for key, value in pairs(hit) do same(hits[count][key], value) end
        end
      end
    end
    assert(count == #hits and count > 20)
    for i = 1, 30 do
      local x, y, length, first = far + random(-200, 200), random(-200, 200), i % 9 == 0 and 1e30 or 90, nil
      local x1, y1 = x + random(-1, 1) * length, y + random(-1, 1) * length
      for _, body in ipairs(bodies) do
        local hit = body:raycast(x, y, x1, y1)
        first = hit and not (first and first.t <= hit.t) and hit or first
      end
      local hit = world:raycast(x, y, x1, y1)
      same(hit and hit.body, first and first.body)
    end
  end
end

function tests.a_steady_tick_makes_no_garbage()
  local jit = rawget(_G, "jit")
  if jit then jit.off(); jit.flush() end -- its traces are garbage too
  local world, bodies, options = hitbox.world(), {}, { into = {} }
  for i = 1, 20 do bodies[i] = world:add(hitbox.body(ship)) end
  local function ticks()
    for tick = 1, 50 do
      for i = 1, #bodies do bodies[i]:set_pose(i * 30 + tick * 9, tick * i % 40, tick * i) end
      assert(world:collisions(options) == options.into)
    end
    return collectgarbage("count")
  end
  collectgarbage("stop")
  local warm = ticks()
  local kilobytes = ticks() - warm
  collectgarbage("restart")
  assert(kilobytes < 4, kilobytes)
  assert(#options.into > 10 and #options.into == #world:collisions())
end

for name, test in pairs(tests) do
  local ok, message = xpcall(test, debug.traceback)
  if not ok then error(name .. ": " .. message, 0) end
end
print("passed")
