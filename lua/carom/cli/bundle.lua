-- `carom bundle`: a LÖVE game with carom in it, in a folder for each platform.
local core = require("carom.core")
local failure = require("carom.cli.failure")
local installation = require("carom.cli.project.installation")
local libraries = require("carom.cli.project.libraries")
local output = require("carom.cli.output")
local zip = require("carom.cli.project.zip")

local command = { summary = "Pack a LÖVE game, with a folder for each platform." }

-- The game's specs, former bundles, and a copy of carom from `make dist`.
local NOT_PACKED = { spec = true, dist = true, carom = true }

local LAUNCHER = '#!/bin/sh\nexec love "$(readlink -f "$0").love" "$@"\n'

function command.configure(parser)
  parser:argument("folder", "The folder of the game's main.lua."):argname("DIR")
  parser:option("-o --output", "The folder to write; DIR/dist by default."):argname("PATH")
  parser:option("--name", "The name of the files; the folder's by default."):argname("NAME")
  parser:option("--library", "carom's library for LuaJIT on another platform."):argname("FILE"):count("*")
  parser:option("--love-windows", "An unpacked LÖVE for Windows, to make NAME.exe."):argname("PATH")
end

local function game_files(args, destination, report)
  local apart = {}
  for _, path in ipairs({ destination, args.love_windows }) do
    apart[installation.resolve(path) or false] = true
  end
  if apart[installation.resolve(args.folder)] then
    failure.usage("the output needs a folder of its own, not the game's")
  end
  return installation.read_all(args.folder, function(name)
    local left_out = NOT_PACKED[name]
      or ("/" .. name):find("/%.")
      or apart[installation.resolve(args.folder .. "/" .. name)]
    report.left_out[#report.left_out + 1] = left_out and name or nil
    return not left_out
  end)
end

local function add_carom(contents)
  local home = installation.home()
  local function is_needed(name)
    return name ~= "cli" and name ~= "assertions" and name ~= "maps" and not name:find("^core%.")
  end
  for name, bytes in pairs(installation.read_all(home, is_needed)) do
    contents["carom/" .. name] = bytes
  end
  contents["carom/core.lua"] = installation.read(home .. "/cli/project/bundled_core.lua")
  contents["carom/LICENSE"] = contents["carom/LICENSE"] or installation.read(home .. "/../../LICENSE")
  local dkjson = package.searchpath("dkjson", package.path)
  contents["dkjson.lua"] = contents["dkjson.lua"] or dkjson and installation.read(dkjson)
end

---LÖVE runs an archive that is appended to its own program. Its libraries and its licence go along.
local function add_fused(written, folder, name, archive)
  local love = installation.read_all(folder, function(file)
    return file:lower():find("%.dll$") ~= nil or file == "license.txt"
  end)
  for file, bytes in pairs(love) do
    written["windows/" .. file] = bytes
  end
  local program = installation.read(folder .. "/love.exe")
  if not program:find("^MZ") then
    failure.stop("%s/love.exe: it is not a program for Windows", folder)
  end
  written[("windows/%s.exe"):format(name)] = program .. archive
end

local function bundle_name(args)
  local name = args.name or (installation.resolve(args.folder) or ""):match("[^/]*$")
  if name:find('[<>:"/\\|?*%c]') or not name:find("[^. ]$") then
    failure.usage("not every system allows a file to be named '%s': give --name", name)
  end
  return name
end

-- All is read and checked before the first file is written.
function command.run(args)
  if core.path_inspect(args.folder .. "/main.lua") ~= "file" then
    failure.stop("%s: a LÖVE game needs a main.lua, and there is none", args.folder)
  end
  local name, destination = bundle_name(args), args.output or args.folder .. "/dist"
  local native, report = libraries(args.library), { folder = destination, left_out = {} }
  if args.love_windows and not native.windows then
    failure.usage("--love-windows needs carom's library for Windows: give --library")
  end
  local contents = game_files(args, destination, report)
  add_carom(contents)
  local archive = zip(contents)
  local written, launchers = { [name .. ".love"] = archive }, {}
  for platform, bytes in pairs(native) do
    written[platform .. (platform == "windows" and "/carom_core.dll" or "/carom_core.so")] = bytes
    if platform == "windows" and args.love_windows then
      add_fused(written, args.love_windows, name, archive)
    else
      written[("%s/%s.love"):format(platform, name)] = archive
    end
    if platform:find("^linux") then
      written[platform .. "/" .. name], launchers[platform .. "/" .. name] = LAUNCHER, true
    end
  end
  report.platforms, report.files = installation.sorted_names(native), installation.sorted_names(written)
  for _, file in ipairs(report.files) do
    local path = destination .. "/" .. file
    output.make_folder(path:match("^.*/"))
    output.save(path, written[file])
    if launchers[file] and not core.make_executable(path) then
      output.complain(path .. ": it could not be marked as a program")
    end
  end
  return report
end

function command.describe(report)
  return output.fields(report, "folder platforms files left_out")
end

return command
