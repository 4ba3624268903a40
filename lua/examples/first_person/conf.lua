function love.conf(settings)
  settings.version = "11.3"
  settings.window.title = "carom"
  settings.window.width, settings.window.height = 960, 540
  settings.window.resizable = true
  settings.window.depth = 24
  settings.modules.audio, settings.modules.physics = false, false
end
