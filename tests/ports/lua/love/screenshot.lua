-- Takes the place of LÖVE's main loop: plays two seconds of the game, then saves what it draws as screenshot.png.
function love.run()
  for _ = 1, love.update and 120 or 0 do love.update(1 / 60) end
  local canvas = love.graphics.newCanvas(640, 480)
  canvas:renderTo(love.draw)
  local file = assert(io.open("screenshot.png", "wb"))
  file:write(canvas:newImageData():encode("png"):getString())
  file:close()
  return function() return 0 end
end
