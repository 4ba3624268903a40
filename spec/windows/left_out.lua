-- The specs that cannot run on Windows, by a part of their full names. With `lua`, only on that one.
return {
  {
    name = "an archive larger than any loose file may be",
    lua = "Lua 5.4",
    reason = "its own `seek`, with which the spec writes the archive, stops at 2 GiB there",
  },
  { name = "a name from a map stays text in each command", reason = "cmd.exe cannot pass on a line end" },
  { name = "a file that a map refers to is reached through links inside the folder", reason = "needs `ln`" },
  { name = "a file that a map refers to is never read through a link to outside it", reason = "needs `ln`" },
  {
    name = "whose specs pass and whose server runs",
    reason = "needs a POSIX shell, and busted installed for Windows",
  },
  { name = "the arena example is played", reason = "needs LuaSocket built for Windows" },
  { name = "the arena example is joined", reason = "needs LuaSocket built for Windows" },
  { name = "a write that fails", reason = "a POSIX shell's `ulimit` stands in for a full disk" },
  { name = "keeps its permissions, and the links to it", reason = "needs `chmod` and `ln`" },
  { name = "exits with 1 when its standard output cannot be written", reason = "needs a POSIX shell's `1<`" },
}
