# Plain `make` builds for each of Lua 5.4 and LuaJIT that is present, and installs nothing. The other goals
# first ask .make/need for their system packages. docs/installing.md describes the goals and the variables.
CFLAGS ?= -O2
BUILD ?= build
PREFIX ?= /usr/local

WARNINGS = -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
SANITIZERS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer

# A module takes Lua's functions from the program that loads it. Windows needs them named, in LUA_LIBS.
TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
ifneq (,$(findstring mingw,$(TARGET))$(findstring windows,$(TARGET)))
  MODULE = carom/core.dll
  SHARED = -shared -static-libgcc
  LIBS = $(LUA_LIBS) -Wl,-Bstatic -lz -Wl,-Bdynamic
else
  MODULE = carom/core.so
  SHARED = $(if $(findstring apple,$(TARGET)),-bundle -undefined dynamic_lookup,-shared)
  POSIX = -fPIC -fvisibility=hidden -pthread
  LIBS = -lz -lm -pthread
endif

LUAS := $(shell .make/find-lua present '$(LUA_INCDIR)')
lua_flags = $(shell .make/find-lua flags $1 '$(LUA_INCDIR)')
interpreter = $(shell .make/find-lua interpreter $1)

BINDING = $(wildcard src/binding/*.c)
CORE = $(filter-out $(BINDING),$(wildcard src/*/*.c src/*/*/*.c))
COMPILE = $(CC) $(WARNINGS) $(POSIX) -Isrc $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
AGAIN = $(MAKE) --no-print-directory
PROGRESS = $(if $(V),,@echo '  $1 $2';)

.PHONY: all always modules no-lua clean demo test test-lua5.4 test-luajit test-joff test-windows conformance bench base \
  fuzz compat compat-lua5.4 compat-luajit sanitize sanitize-lua5.4 sanitize-luajit lint format \
  install install-modules uninstall dist rock
.DELETE_ON_ERROR:

all: modules $(BUILD)/carom

modules: $(or $(LUAS:%=$(BUILD)/%/$(MODULE)),no-lua)

no-lua:
	@echo 'carom needs the headers of Lua 5.4 or LuaJIT, and pkg-config or LUA_INCDIR=folder to find them.' >&2
	@echo 'On Debian and Ubuntu, `make demo` installs what is missing.' >&2
	@exit 1

$(BUILD)/core/%.o: src/%.c
	@mkdir -p $(@D)
	$(call PROGRESS,compile,$<) $(COMPILE)

# Only the binding sees Lua, so both modules share the core's objects.
define module_rules
$(BUILD)/$1/%.o: src/%.c
	@mkdir -p $$(@D)
	$$(call PROGRESS,compile,$$< for $1) $$(COMPILE) $$(call lua_flags,$1)
$(BUILD)/$1/$(MODULE): $(CORE:src/%.c=$(BUILD)/core/%.o) $(BINDING:src/%.c=$(BUILD)/$1/%.o)
	@mkdir -p $$(@D)
	$$(call PROGRESS,link,$$@) $$(CC) $$(CFLAGS) $$(SHARED) $$(LDFLAGS) $$^ -o $$@ $$(LIBS)
endef
$(foreach lua,lua5.4 luajit,$(eval $(call module_rules,$(lua))))

-include $(wildcard $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)

# The launcher names the checkout, which may have moved since the last build.
LAUNCHER = sed 's|@SOURCE@|$(CURDIR)|' .make/launcher

$(BUILD)/carom: always
	@mkdir -p $(@D)
	@$(LAUNCHER) | cmp -s - $@ || { $(LAUNCHER) >$@ && chmod +x $@; }

clean:
	rm -rf $(BUILD)

demo:
	@.make/need demo
	+@$(AGAIN) all
	$(BUILD)/carom run maps/foundry.map maps/foundry.lua --seconds 60 --projectiles 100

# `make test SPECS=spec/x_spec.lua` runs one file; SPECS takes any arguments of busted.
with_carom = CAROM_BUILD='$(abspath $(BUILD))' LUA_PATH="lua/?.lua;lua/?/init.lua;$${LUA_PATH:-;}" \
  LUA_CPATH="$(abspath $(BUILD))/$1/?.so;$${LUA_CPATH:-;}"
BUSTED = .make/busted.lua $(SPECS)

test:
	@.make/need test
	+@$(AGAIN) all test-lua5.4 test-luajit test-joff

test-lua5.4 test-luajit: test-%: $(BUILD)/%/$(MODULE) $(BUILD)/carom
	@echo 'Specs on $*'
	@$(call with_carom,$*) $(call interpreter,$*) $(BUSTED)

test-joff: $(BUILD)/luajit/$(MODULE) $(BUILD)/carom
	@echo 'Specs on luajit -joff'
	@$(call with_carom,luajit) luajit -joff $(BUSTED)

# Under Wine. `make test-windows SPECS=spec/x_spec.lua` runs only that.
test-windows:
	@.make/need windows
	+@$(AGAIN) all
	@BUILD='$(BUILD)' spec/windows/run $(if $(SPECS),specs $(SPECS))

# The specs of the last release, run against the working tree. spec/compat/private.lua says which are left out.
LAST_RELEASE = 8ec8343

compat:
	@.make/need compat
	+@$(AGAIN) compat-lua5.4 compat-luajit

compat-lua5.4 compat-luajit: compat-%: $(BUILD)/%/$(MODULE)
	@echo 'Specs on $* from release $(LAST_RELEASE)'
	@spec/compat/prepare $(LAST_RELEASE) $(BUILD)/compat/$*
	@cd $(BUILD)/compat/$* && $(if $(SPECS),CAROM_SOME_SPECS=1) $(call with_carom,$*) \
	  $(call interpreter,$*) '$(CURDIR)/.make/busted.lua' --helper=compat/helper.lua $(SPECS)

conformance:
	@.make/need conformance
	+@$(AGAIN) all
	@$(call with_carom,luajit) luajit $(BUSTED) --run=conformance

# `make bench BASE=commit` compares the working tree with that commit, which is built once, by its own Makefile.
BASE_FOLDER = $(BUILD)/base/$(shell git rev-parse --quiet --verify --short '$(BASE)^{commit}' || echo unknown)

bench:
	@.make/need bench
	+@$(AGAIN) all $(if $(BASE),base)
	@$(if $(BASE),CAROM_BASE='$(BASE_FOLDER)') $(call with_carom,luajit) luajit spec/bench/init.lua $(BENCH)

base:
	@[ -f $(BASE_FOLDER)/Makefile ] || .make/extract '$(BASE)' $(BASE_FOLDER)
	+@$(AGAIN) -C $(BASE_FOLDER) BUILD=build modules

fuzz:
	@.make/need fuzz
	+@$(AGAIN) all
	@$(call with_carom,luajit) spec/fuzz/run $(FUZZ)

# The module stays loaded to the end, so that a report of a leak can name its functions.
sanitize:
	@.make/need sanitize
	+@$(AGAIN) BUILD=$(BUILD)/sanitize CC=gcc CFLAGS='-O1 -g1 $(SANITIZERS)' LDFLAGS=-Wl,-z,nodelete \
	  $(LUAS:%=sanitize-%)

# Watching the scope of every inlined vector makes a kernel take minutes to compile.
$(BUILD)/core/broadphase/kernels_%.o: override CFLAGS += \
  $(if $(filter sanitize-%,$(MAKECMDGOALS)),-fno-sanitize-address-use-after-scope)

sanitize-lua5.4 sanitize-luajit: sanitize-%: $(BUILD)/%/$(MODULE)
	@echo 'Specs on $* under AddressSanitizer and UBSan'
	@ln -sf '$(CURDIR)/.make/sanitized' $(BUILD)/$*/$(call interpreter,$*)
	@$(call with_carom,$*) $(BUILD)/$*/$(call interpreter,$*) $(BUSTED)

lint:
	@.make/need lint
	@.make/lint $(LINT)

format:
	@.make/need format
	@.make/lint format

# One Lua is installed for: LuaJIT where there is a choice, or the one that LUAS names.
LUA = $(lastword $(LUAS))
LUA_VERSION = $(if $(filter luajit,$(LUA)),5.1,5.4)
LUADIR = $(PREFIX)/share/lua/$(LUA_VERSION)
LIBDIR = $(PREFIX)/lib/lua/$(LUA_VERSION)
BINDIR = $(PREFIX)/bin

install-modules: $(if $(LUA),$(BUILD)/$(LUA)/$(MODULE),no-lua)
	mkdir -p '$(DESTDIR)$(LUADIR)/carom/maps' '$(DESTDIR)$(LIBDIR)/carom'
	cp -R lua/carom '$(DESTDIR)$(LUADIR)'
	cp LICENSE '$(DESTDIR)$(LUADIR)/carom'
	cp maps/* '$(DESTDIR)$(LUADIR)/carom/maps'
	install -m 755 $< '$(DESTDIR)$(LIBDIR)/$(MODULE)'
	chmod -R a+rX '$(DESTDIR)$(LUADIR)/carom' '$(DESTDIR)$(LIBDIR)/carom'

install: install-modules
	mkdir -p '$(DESTDIR)$(BINDIR)'
	{ echo '#!/usr/bin/env $(call interpreter,$(LUA))'; \
	  echo 'package.path = [[$(LUADIR)/?.lua;$(LUADIR)/?/init.lua;]] .. package.path'; \
	  echo 'package.cpath = [[$(LIBDIR)/?$(suffix $(MODULE));]] .. package.cpath'; \
	  sed 1d lua/bin/carom; } >'$(DESTDIR)$(BINDIR)/carom'
	chmod 755 '$(DESTDIR)$(BINDIR)/carom'

uninstall:
	rm -rf '$(DESTDIR)$(LUADIR)/carom' '$(DESTDIR)$(LIBDIR)/carom' '$(DESTDIR)$(BINDIR)/carom'

# LÖVE runs LuaJIT, and finds both kinds of module in a game's folder.
dist: $(BUILD)/luajit/$(MODULE)
	rm -rf $(BUILD)/dist
	+@$(AGAIN) install-modules LUAS=luajit DESTDIR= LUADIR=$(BUILD)/dist LIBDIR=$(BUILD)/dist
	rm -r $(BUILD)/dist/carom/cli
	@echo 'Copy the folder $(BUILD)/dist/carom into your game, beside main.lua.'

ROCKSPEC = $(wildcard rockspec/*.rockspec)
RELEASE = $(ROCKSPEC:rockspec/%-1.rockspec=%)

# `luarocks pack` would zip the same two files, but wants this machine's path written in the rockspec.
rock:
	@.make/need rock
	rm -rf $(BUILD)/$(RELEASE)
	mkdir -p $(BUILD)/$(RELEASE)
	cp -R Makefile LICENSE .make src lua maps docs $(BUILD)/$(RELEASE)
	cd $(BUILD) && tar -czf $(RELEASE).tar.gz $(RELEASE) && rm -rf $(RELEASE) $(RELEASE)-1.src.rock
	zip -qj $(BUILD)/$(RELEASE)-1.src.rock $(ROCKSPEC) $(BUILD)/$(RELEASE).tar.gz
