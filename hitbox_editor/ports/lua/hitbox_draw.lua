-- hitbox_draw.lua draws the bodies of hitbox.lua in LÖVE 11. The manual is docs/lua.md. MIT licence.
-- It draws in world units, under the current transform and colour. For a y-up world, flip that transform.
local draw = {}

local COLOURS = {
  solid = { 0.6, 0.8, 1 }, hurt = { 0.3, 1, 0.4 }, hit = { 1, 0.3, 0.3 }, push = { 1, 0.8, 0.2 },
  sensor = { 0.8, 0.5, 1 },
}
local OTHER_COLOUR, POINT_COLOUR = { 1, 1, 1 }, { 1, 0.4, 1 }

---@class hitbox.Sprites The art of one hitbox.
local Sprites = {}
Sprites.__index = Sprites

-- Returns the path of a frame's image, without the `..` that LÖVE refuses.
local function image_path(folder, frame)
  local parts = {}
  for part in (folder .. "/" .. frame.image):gmatch("[^/]+") do
    if part == ".." and parts[1] then table.remove(parts) elseif part ~= "." then table.insert(parts, part) end
  end
  return table.concat(parts, "/")
end

local function to_byte(channel) return math.floor(channel * 255 + 0.5) end

-- Returns an image with its colour key, #rrggbb or nil, made transparent.
local function load_image(path, key)
  local pixels, colour = love.image.newImageData(path), key and tonumber(key:sub(2), 16)
  if key then
    pixels:mapPixel(function(_, _, r, g, b, a)
      if (to_byte(r) * 256 + to_byte(g)) * 256 + to_byte(b) == colour then return 0, 0, 0, 0 end
      return r, g, b, a
    end)
  end
  return love.graphics.newImage(pixels)
end

-- Returns a frame's image, its quad, and the transform from the quad to the body's local space.
local function new_sprite(hitbox, frame, image)
  local x, y, width, height = unpack(frame.region or { 0, 0, image:getDimensions() })
  local quad = love.graphics.newQuad(x, y, width, height, image:getDimensions())
  if frame.rotated then width, height = height, width end
  local transform = love.math.newTransform()
  transform:scale(hitbox.scale[1], hitbox.y_axis == "up" and -hitbox.scale[2] or hitbox.scale[2])
  transform:translate(frame.trim_offset[1] - frame.origin[1], frame.trim_offset[2] - frame.origin[2])
  if frame.flipped_x then transform:translate(width, 0):scale(-1, 1) end
  if frame.flipped_y then transform:translate(0, height):scale(1, -1) end
  if frame.rotated then transform:translate(0, height):rotate(-math.pi / 2) end
  return { image = image, quad = quad, transform = transform }
end

--- Loads the images that a hitbox names. `folder` is the one that its file is in, by default the game's own.
--- `image` is a texture to use for every frame instead.
---@param hitbox hitbox.Hitbox
---@param options? { folder: string?, image: love.Texture? }
---@return hitbox.Sprites
function draw.sprites(hitbox, options)
  options = options or {}
  local sprites, images = {}, {}
  for index, frame in ipairs(hitbox.frames) do
    local image = options.image
    if not image and frame.image then
      local path = image_path(options.folder or "", frame)
      if frame.image_frame > 1 then error("hitbox: cannot read the frames of " .. path .. "; export a sheet", 2) end
      local key = path .. (frame.transparent or "")
      images[key] = images[key] or load_image(path, frame.transparent)
      image = images[key]
    end
    sprites[index] = image and new_sprite(hitbox, frame, image) or false
  end
  return setmetatable(sprites, Sprites)
end

--- Draws a body's current frame exactly on its hull. A frame that has no image draws nothing.
---@param body hitbox.Body
function Sprites:draw(body)
  local sprite = self[body.frame]
  if not sprite then return end
  love.graphics.push()
  love.graphics.translate(body.x, body.y)
  love.graphics.rotate(math.rad(body.angle % 360))
  love.graphics.scale(body.flip_x and -body.scale or body.scale, body.flip_y and -body.scale or body.scale)
  love.graphics.draw(sprite.image, sprite.quad, sprite.transform)
  love.graphics.pop()
end

--- Outlines a body's zones, coloured by kind, and marks its points with their directions.
---@param body hitbox.Body
function draw.hull(body)
  local x0, y0 = love.graphics.inverseTransformPoint(0, 0)
  local x1, y1 = love.graphics.inverseTransformPoint(1, 0)
  local pixel, polygons = math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2), body:polygons()
  love.graphics.push("all")
  love.graphics.setLineWidth(pixel)
  love.graphics.setLineStyle("rough")
  love.graphics.setLineJoin("none")
  for _, zone in ipairs(body.hitbox.frames[body.frame].zones) do
    love.graphics.setColor(COLOURS[zone.kind] or OTHER_COLOUR)
    for _, ring in ipairs(polygons[zone.name]) do
      if #ring > 4 then love.graphics.polygon("line", ring) else love.graphics.line(ring) end
    end
  end
  love.graphics.setColor(POINT_COLOUR)
  for _, point in pairs(body:points()) do
    local x, y, angle = point.x, point.y, math.rad(point.angle)
    love.graphics.circle("fill", x, y, 2 * pixel)
    love.graphics.line(x, y, x + 8 * pixel * math.cos(angle), y + 8 * pixel * math.sin(angle))
  end
  love.graphics.pop()
end

return draw
