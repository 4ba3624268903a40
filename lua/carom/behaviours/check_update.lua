return require("carom").check.update
