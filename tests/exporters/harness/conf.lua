function love.conf(t)
  t.window = false
  for _, name in ipairs({ "window", "graphics", "audio", "sound", "joystick", "video" }) do
    t.modules[name] = false
  end
end

function love.errorhandler(message)
  print(debug.traceback(tostring(message)))
  return function() return 1 end
end
