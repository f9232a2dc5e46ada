-- Gives the loader LÖVE 12's physics API over 11's: what 12 deprecates is missing.
-- It cannot show what 12 itself does.
local physics = love.physics
local twelve = { getMeter = physics.getMeter }
for _, maker in ipairs({ "newPolygonShape", "newCircleShape" }) do
  twelve[maker] = function(body, ...) return physics.newFixture(body, physics[maker](...), 1) end
end
local Body = getmetatable(physics.newBody(physics.newWorld()))
Body.getShapes, Body.getFixtures = Body.getFixtures, nil
local api = { physics = twelve, getVersion = function() return 12, 0 end }
local environment = setmetatable({ love = setmetatable(api, { __index = love }) }, { __index = _G })
package.preload.hitbox_love = setfenv(love.filesystem.load("hitbox_love.lua"), environment)
