function love.conf(t)
  t.window.width, t.window.height = 64, 64
  t.modules.audio, t.modules.sound, t.modules.joystick = false, false, false
end

function love.errorhandler(message)
  print(debug.traceback(tostring(message)))
  return function() return 1 end
end
