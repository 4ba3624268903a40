rockspec_format = "3.0"
package = "carom"
version = "0.2.0-1"

-- carom has no public repository yet. `luarocks make` builds the checkout, and `make rock` packs the archive.
source = { url = "carom-0.2.0.tar.gz" }

description = {
  summary = "3D collision and gameplay scheduling for Lua, on Quake, OBJ and glTF levels",
  detailed = [[
    Loads a level, sweeps rays and shapes through it with SIMD kernels, and runs entities written in Lua
    in fixed ticks, with the same results on every machine. For Lua 5.4 and LuaJIT.
  ]],
  license = "MIT",
  labels = { "game", "physics" },
}

dependencies = { "lua >= 5.1, ~= 5.2, ~= 5.3, < 5.5", "argparse >= 0.7", "dkjson >= 2.5" }

external_dependencies = { ZLIB = { header = "zlib.h" } }

-- The Makefile finds the sources, so no list of them can go stale here.
build = {
  type = "make",
  build_target = "modules",
  install_target = "install-modules",
  variables = {
    BUILD = "build/rock",
    CC = "$(CC)",
    CFLAGS = "$(CFLAGS)",
    CPPFLAGS = "-I$(ZLIB_INCDIR)",
    LDFLAGS = "-L$(ZLIB_LIBDIR)",
    LUA_INCDIR = "$(LUA_INCDIR)",
    LUADIR = "$(LUADIR)",
    LIBDIR = "$(LIBDIR)",
  },
  install = { bin = { carom = "lua/bin/carom" } },
  copy_directories = { "docs" },
}
