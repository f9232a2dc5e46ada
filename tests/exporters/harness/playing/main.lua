-- Plays the walker in LÖVE. Heights are pixels above the platform's top.
if love.filesystem.getInfo("love12.lua") then require("love12") end
local hitbox = require("hitbox_love")
local physics = love.physics
local file = hitbox.load("walker.lua")
local metre = file.pixels_per_metre
physics.setMeter(metre)

local function say(name, value)
  print(name .. " = " .. (type(value) == "table" and "[" .. table.concat(value, ",") .. "]" or tostring(value)))
end

local function addNames(list, events)
  for _, event in ipairs(events) do table.insert(list, '"' .. event.name .. '"') end
  return list
end

local world = physics.newWorld(0, 10 * metre)
physics.newFixture(physics.newBody(world), physics.newEdgeShape(-999, 0, 999, 0))
local body = physics.newBody(world, 0, 0, "dynamic")
body:setFixedRotation(true)
local fixtures = hitbox.attach(body, hitbox.frame(file, "walk0"))
for _, fixture in ipairs(fixtures) do fixture:setFilterData(4, 1, 0) end
fixtures[2]:setFriction(0.3)
local departures, seen, categories, events = 0, {}, {}, {}
world:setCallbacks(nil, function(a, b) departures = departures + ((a:isSensor() or b:isSensor()) and 0 or 1) end)
for ms = 0, 699, 20 do
  collectgarbage()
  fixtures = hitbox.attach(body, hitbox.frameAt(file, "walk", ms))
  for _, fixture in ipairs(fixtures) do seen[fixture:getFilterData()] = true end
  addNames(events, hitbox.events(file, "walk", ms, ms + 20))
  body:setLinearVelocity(metre, select(2, body:getLinearVelocity()))
  world:update(0.02)
end
for category in pairs(seen) do table.insert(categories, category) end
say("departures", departures)
say("categories", categories)
say("events", events)
say("one long step", addNames({}, hitbox.events(file, "walk", 0, 700)))
say("volume", hitbox.events(file, "walk", 150, 151)[1].properties.volume)
say("material", { fixtures[1]:getFriction(), fixtures[1]:getRestitution(), fixtures[2]:getFriction() })
say("mass", body:getMass() * metre * metre)
say("fixed rotation", body:isFixedRotation())

local function heightAfter(x, y, vx, vy, isFlipped, gravity)
  local room = physics.newWorld(0, (gravity or 10) * metre)
  room:setCallbacks(nil, nil, hitbox.preSolve)
  hitbox.attach(physics.newBody(room), hitbox.flip(hitbox.frame(file, "platform"), false, isFlipped))
  local box = physics.newBody(room, x * metre, -y * metre, "dynamic")
  physics.newFixture(box, physics.newRectangleShape(metre / 2, metre / 2))
  box:setFixedRotation(true)
  box:setLinearVelocity(vx * metre, -vy * metre)
  for _ = 1, 120 do room:update(1 / 60) end
  return -box:getY() - metre / 4
end
say("jump", heightAfter(0, -1, 0, 6))
say("upside down", heightAfter(0, 1, 0, 0, true))
say("sideways", heightAfter(-2, 0.1, 2, 0, false, 0))

body:setPosition(100, 200)
local mirrored = hitbox.flip(hitbox.frame(file, "walk1"), true)
local spans = {}
for _, fixture in ipairs(hitbox.attach(body, mirrored)) do
  local left, _, right = fixture:getShape():computeAABB(100, 200, 0)
  table.insert(spans, left .. "," .. right)
end
local x, y, angle = hitbox.point(body, mirrored, "gun")
say("mirrored spans", spans)
say("mirrored gun", { x, y, math.deg(angle) })
say("mirrored art", { hitbox.transform(body, mirrored):transformPoint(32, 24) })
love.event.quit(0)
