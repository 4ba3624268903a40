CFLAGS ?= -O2 -g
WARNINGS = -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
BUILD ?= build
LUAS = lua5.4 luajit
CORE = $(filter-out src/binding/%,$(wildcard src/*/*.c))
BINDING = $(wildcard src/binding/*.c)
COMPILE = $(CC) $(WARNINGS) $(CFLAGS) -Isrc -fPIC -fvisibility=hidden -MMD -c $< -o $@

all: $(LUAS:%=$(BUILD)/%/carom/core.so)

$(BUILD)/core/%.o: src/%.c
	@mkdir -p $(@D)
	$(COMPILE)

define module
$(BUILD)/$1/%.o: src/%.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(shell pkg-config --cflags $1)
$(BUILD)/$1/carom/core.so: $(CORE:src/%.c=$(BUILD)/core/%.o) $(BINDING:src/%.c=$(BUILD)/$1/%.o)
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) -shared $$^ -o $$@ -lz -lm -pthread
endef
$(foreach lua,$(LUAS),$(eval $(call module,$(lua))))

-include $(wildcard $(BUILD)/*/*/*.d)
