-- Answers cases.lua with one dynamic body, which goes through all frames.
local hitbox = require("hitbox_love")

-- Every table becomes an object, with a list's items in order.
local function json(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local rows = {}
  for key, item in (#value > 0 and ipairs or pairs)(value) do
    table.insert(rows, json(tostring(key)) .. ":" .. json(item))
  end
  return "{" .. table.concat(rows, ",") .. "}"
end

function love.load()
  local file = hitbox.load("ship.hitbox.lua")
  local cases, sampled = love.filesystem.load("cases.lua")()
  love.physics.setMeter(file.pixels_per_metre)
  local world = love.physics.newWorld(0, 0)
  local body = love.physics.newBody(world, 0, 0, "dynamic")
  local answers = {}
  for _, case in ipairs(cases) do
    local frame = case.animation and hitbox.frameAt(file, case.animation, case.ms) or hitbox.frame(file, case.name)
    hitbox.attach(body, frame)
    body:setPosition(case.x, case.y)
    body:setAngle(math.rad(case.angle))
    world:update(1 / 60)
    local answer = { hits = {}, zones = {}, sensors = {}, points = {}, art = {}, image = frame.image }
    answer.mass = body:getMass() * file.pixels_per_metre ^ 2
    local fixtures = body:getFixtures()
    for index, probe in ipairs(case.probes) do
      answer.hits[index] = {}
      for _, fixture in ipairs(fixtures) do
        if fixture:testPoint(probe[1], probe[2]) then table.insert(answer.hits[index], fixture:getUserData().name) end
      end
    end
    for _, fixture in ipairs(fixtures) do
      local zone = fixture:getUserData()
      answer.zones[zone.name] = { zone.kind, zone.properties }
      answer.sensors[zone.name] = fixture:isSensor() or nil
    end
    for _, point in ipairs(frame.points) do
      local x, y, angle = hitbox.point(body, frame, point.name)
      answer.points[point.name] = { x, y, math.deg(angle) }
    end
    local region = frame.region or { 0, 0 }
    for index, at in ipairs(sampled) do
      local x, y = hitbox.transform(body, frame):transformPoint(at[1] + 0.5, at[2] + 0.5)
      answer.art[index] = { region[1] + at[1], region[2] + at[2], x, y }
    end
    table.insert(answers, json(answer))
  end
  local out = assert(io.open("answers.json", "wb"))
  out:write("[" .. table.concat(answers, ",") .. "]")
  out:close()
  love.event.quit(0)
end
