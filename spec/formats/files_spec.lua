local archives = require("spec.support.files.archives")
local carom = require("carom")
local gltf = require("spec.support.files.gltf")
local records = require("spec.support.files.records")
local scratch = require("spec.support.files.scratch")

local TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
local OTHER = "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n"

local function in_folder(title, test)
  it(title, function()
    scratch.within(test)
  end)
end

local function loads(path)
  assert.same(gltf.TRIANGLE, assert(carom.load(path)):triangles())
end

local function refuses(path, cause)
  local map, message = carom.load(path)
  assert.is_nil(map)
  assert.equal(path .. ": ", message:sub(1, #path + 2))
  assert.matches(cause, message, 1, true)
end

describe("a loose file", function()
  in_folder("loads whatever its name, and from a folder that is named like an archive", function(folder)
    loads(scratch.write(folder .. "/mes cartes/forêt d'été.OBJ", TRIANGLE))
    loads(scratch.write(folder .. "/unpacked.pk3/maps/level", TRIANGLE))
  end)

  in_folder("is refused if it is missing, a folder, or past the limit", function(folder)
    refuses(folder .. "/none.obj", "No such file")
    refuses(folder .. "/none.pk3/maps/dm1.bsp", "No such file")
    refuses(folder, "it is a folder")
    assert.is_nil(carom.load(scratch.write(folder .. "/a.obj", TRIANGLE) .. "\0.txt"))
    local sparse = assert(io.open(folder .. "/huge.obj", "wb"))
    sparse:seek("set", 1024 * 1024 * 1024)
    sparse:write("\n")
    sparse:close()
    refuses(folder .. "/huge.obj", "limit of 1 GiB")
  end)
end)

describe("a file that a map refers to", function()
  local file = gltf.single()

  in_folder("is found in and below the map's folder", function(folder)
    scratch.write(folder .. "/map/some data/é.bin", file.bytes)
    loads(scratch.write(folder .. "/map/a.gltf", file:encode("some%20data/%C3%A9.bin")))
    loads(scratch.write(folder .. "/map/a.gltf", file:encode("./x/../some data\\é.bin")))
  end)

  in_folder("is reached through links inside the folder", function(folder)
    scratch.write(folder .. "/map/some data/é.bin", file.bytes)
    scratch.run(
      ("cd %s && ln -s map linked && ln -s 'some data/é.bin' map/near.bin"):format(scratch.quote(folder))
    )
    loads(scratch.write(folder .. "/linked/a.gltf", file:encode("near.bin")))
  end)

  in_folder("is never read through a link to outside it", function(folder)
    scratch.write(folder .. "/map2/data.bin", file.bytes)
    local path = scratch.write(folder .. "/map/a.gltf", "")
    scratch.run(
      ("cd %s/map && ln -s ../map2/data.bin link.bin && ln -s ../map2 door"):format(scratch.quote(folder))
    )
    for _, uri in ipairs({ "link.bin", "door/data.bin" }) do
      refuses(scratch.write(path, file:encode(uri)), "outside the map's folder")
    end
  end)

  in_folder("is never read from outside it", function(folder)
    local outside = scratch.write(folder .. "/map2/data.bin", file.bytes)
    local path = folder .. "/map/a.gltf"
    local uris = { "../map2/data.bin", "%2e%2e%2fmap2/data.bin", "x\\..\\..\\map2\\data.bin", outside }
    for _, uri in ipairs({ "C:/data.bin", uris[1], uris[2], uris[3], uris[4] }) do
      refuses(scratch.write(path, file:encode(uri)), "outside the map's folder")
    end
    refuses(scratch.write(path, file:encode("file://" .. outside)), "it is a URL")
    refuses(scratch.write(path, file:encode(".")), "it is not a file")
  end)
end)

for _, kind in ipairs({ "pak", "zip" }) do
  describe("a " .. kind .. " archive", function()
    local function write(folder, members)
      return scratch.write(
        folder .. "/my mod/PAK0." .. (kind == "zip" and "PK3" or "pak"),
        archives[kind](members)
      )
    end

    in_folder("gives a member, whatever its case and slashes", function(folder)
      local path =
        write(folder, { { "maps/a.ob", OTHER }, { "Maps\\A.obj", TRIANGLE }, { "caf\130.obj", TRIANGLE } })
      loads(path .. "/maps/a.obj")
      loads(path .. "\\MAPS//./a.OBJ")
      loads(path .. "/café.obj")
      refuses(path .. "/maps/b.obj", 'no member "maps/b.obj"')
    end)

    in_folder("prefers the exact spelling", function(folder)
      loads(write(folder, { { "A.obj", OTHER }, { "a.obj", TRIANGLE }, { "a.OBJ", OTHER } }) .. "/a.obj")
    end)

    in_folder("gives a map the files of its own folder, and no others", function(folder)
      local file = gltf.single()
      local path = write(folder, {
        { "maps/near.gltf", file:encode("data.bin") },
        { "maps/far.gltf", file:encode("../data.bin") },
        { "maps/data.bin", file.bytes },
        { "data.bin", file.bytes },
      })
      loads(path .. "/maps/near.gltf")
      refuses(path .. "/maps/far.gltf", "outside the map's folder")
    end)

    in_folder("refuses a member past the limit", function(folder)
      refuses(write(folder, { { "a.obj", TRIANGLE, size = 0x10000001 } }) .. "/a.obj", "limit of 256 MiB")
    end)

    in_folder("says how to name a member when it is loaded by itself", function(folder)
      refuses(write(folder, { { "a.obj", TRIANGLE } }), "archive")
    end)

    in_folder("is refused when cut anywhere, and survives a change to any byte", function(folder)
      local path = write(folder, { { "a.obj", TRIANGLE } })
      local bytes = scratch.read(path)
      local function load_as(changed)
        local stream = assert(io.open(path, "wb"))
        stream:write(changed)
        stream:close()
        return carom.load(path .. "/a.obj")
      end
      for offset = 0, #bytes - 1 do
        assert.matches("archive", select(2, load_as(bytes:sub(1, offset))))
        local map, message = load_as(records.overwrite(bytes, offset, "\255"))
        if map and kind == "zip" then
          assert.same(gltf.TRIANGLE, map:triangles())
        elseif not map then
          assert.matches(path, message, 1, true)
        end
      end
    end)
  end)
end

describe("a zip member", function()
  local function write(folder, member, comment)
    member[1], member[2] = "a.obj", TRIANGLE
    return scratch.write(folder .. "/a.pk3", archives.zip({ member }, comment)) .. "/a.obj"
  end

  it("is inflated from Zip64 and streamed archives", function()
    for _, name in ipairs({ "zip64", "streamed" }) do
      local map = assert(carom.load("spec/fixtures/meshes/" .. name .. ".pk3/maps/sheets.obj"))
      assert.equal(200, map:stats().triangles)
    end
  end)

  in_folder("may be stored, and the archive may have a comment", function(folder)
    loads(write(folder, { method = 0 }))
    loads(scratch.write(folder .. "/padded.pk3", scratch.read(folder .. "/a.pk3") .. "\0\0\0") .. "/a.obj")
    loads(write(folder, {}, "PK\5\6" .. ("x"):rep(65531)))
  end)

  in_folder("is refused with the cause", function(folder)
    refuses(write(folder, { checksum = 1 }), "CRC")
    refuses(write(folder, { flags = 1 }), "encrypted")
    refuses(write(folder, { method = 14 }), "zip method 14")
    for _, size in ipairs({ #TRIANGLE - 1, #TRIANGLE + 1, 0x8000000 }) do
      refuses(write(folder, { size = size }), "does not unpack to its stated size")
    end
  end)
end)

in_folder("an archive larger than any loose file may be still gives a member", function(folder)
  local start = 3 * 1024 * 1024 * 1024
  local stream = assert(io.open(folder .. "/big.pak", "wb"))
  stream:write(records.pack("s4 i4 i4 s56 i4 i4", "PACK", 12, 64, "a.obj", start, #TRIANGLE))
  stream:seek("set", start)
  stream:write(TRIANGLE)
  stream:close()
  loads(folder .. "/big.pak/a.obj")
end)

describe("an archive as other tools write it", function()
  in_folder("may have idle steps in its members' names", function(folder)
    for _, name in ipairs({ "./maps/a.obj", "/maps/a.obj", ".\\maps\\a.obj", "././maps//./a.obj" }) do
      for _, write in ipairs({ archives.zip, archives.pak }) do
        local path = scratch.write(folder .. "/a.pk3", write({ { name, TRIANGLE } }))
        loads(path .. "/maps/a.obj")
        loads(path .. "/./maps/a.obj")
      end
    end
    local near_misses = archives.zip({ { "../a.obj", OTHER }, { ".a.obj", OTHER }, { "a./a.obj", OTHER } })
    refuses(scratch.write(folder .. "/a.pk3", near_misses) .. "/a.obj", "no member")
    local both = archives.zip({ { "./a.obj", OTHER }, { "a.obj", TRIANGLE } })
    loads(scratch.write(folder .. "/a.pk3", both) .. "/a.obj")
  end)

  in_folder("may follow other bytes, even another zip file", function(folder)
    local zip = archives.zip({ { "a.obj", TRIANGLE } }, "a comment")
    for _, before in ipairs({ "x", ("MZ\0"):rep(30000), archives.zip({ { "a.obj", OTHER } }) }) do
      loads(scratch.write(folder .. "/game.exe", before .. zip) .. "/a.obj")
    end
    local wide = scratch.write(folder .. "/game.exe", "MZ" .. scratch.read("spec/fixtures/meshes/zip64.pk3"))
    assert.equal(200, assert(carom.load(wide .. "/maps/sheets.obj")):stats().triangles)
  end)
end)
