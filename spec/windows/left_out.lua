-- The specs that cannot run on Windows, by a part of their full names.
return {
  {
    name = "whose specs pass and whose server runs",
    reason = "needs a POSIX shell, and busted installed for Windows",
  },
  { name = "a write that fails", reason = "a POSIX shell's `ulimit` stands in for a full disk" },
  { name = "keeps its permissions, and the links to it", reason = "needs `chmod` and `ln`" },
  { name = "exits with 1 when its standard output cannot be written", reason = "needs a POSIX shell's `1<`" },
}
