function love.conf(settings)
  settings.window.title = "A carom game"
  settings.window.width, settings.window.height = 960, 540
  settings.window.resizable = true
  settings.window.depth = 24
  settings.modules.audio, settings.modules.physics = false, false
end
