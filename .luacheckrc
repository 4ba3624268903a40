-- Only what Lua 5.4 and LuaJIT have in common, and the names by which code tells them apart.
std = "min"
read_globals = {
  "jit",
  "unpack",
  package = { fields = { "searchpath" } },
  table = { fields = { "unpack" } },
  math = { fields = { "type", "tointeger" } },
}
max_line_length = 120
-- An annotation cannot be broken across lines.
max_comment_line_length = false
include_files = { "**/*.lua", "lua/bin/carom", "rockspec/*.rockspec", ".busted", ".luacheckrc" }

-- A callback keeps `self` in its signature whether or not it reads it.
self = false

files["spec"] = { std = "max+busted" }
files["lua/examples"] = { globals = { "love" } }
files["lua/carom/cli/project"] = { globals = { "love" } }
-- In a rockspec, `package` is a field to set.
files["rockspec"] = { new_read_globals = {} }
