-- Starts busted in the interpreter that runs this file. The `busted` command chooses one for itself.
require("busted.runner")({ standalone = false })
