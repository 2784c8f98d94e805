# make test, compat, soak, fuzz and lint. `make check` runs the C tests alone, and installs nothing.

TEST_NAMES := $(notdir $(basename $(wildcard tests/unit/*.c tests/integration/*.c $(if $(NATS),tests/fleet/*_test.c))))
# The slowest start first, so that the others run beside them.
SLOW_TESTS := $(if $(NATS),fleet_cluster_test) install_test power_test follow_test
TEST_NAMES := $(SLOW_TESTS) $(filter-out $(SLOW_TESTS),$(TEST_NAMES))
# Installing and bindings are about the plain build.
TEST_NAMES := $(or $(ONLY:%=%_test),$(filter-out $(if $(SANITIZE),install_test bindings_test),$(TEST_NAMES)))
FUZZ_NAMES := $(filter-out $(if $(NATS),,fleet),$(notdir $(basename $(wildcard tests/fuzz/*.c))))
FUZZ_SECONDS ?= 10
SUPPORT := $(BUILD)/obj/support.a
TEST_PROGRAMS := $(TOOLS) $(EXAMPLES) $(BUILD)/tests/gameflowd-faulty $(BUILD)/tests/dying-game \
	$(FUZZ_NAMES:%=$(BUILD)/tests/replay-%)
WRAPPED_allocation_test := malloc calloc realloc msgpack_zone_init

$(SUPPORT): $(call objects,tests/support)
	$(call say,ar  ) rm -f $@ && $(AR) rcs $@ $^

define test_rule
$(BUILD)/tests/%_test$(EXE): $(BUILD)/obj/tests/$(1)/%_test.o $(SUPPORT) $(HOSTED) $(PROTO)
	$$(call say,link) $$(LINK) $$(WRAPPED_$$*_test:%=-Wl,--wrap=%) $$(filter %.o,$$^) $$(filter %.a,$$^) \
		$$(HOST_LIBS) $$(MORE_LIBS) $$(call libs,cmocka) -o $$@
endef
$(foreach kind,unit integration fleet,$(eval $(call test_rule,$(kind))))
$(BUILD)/tests/analysis_test$(EXE): $(ANALYSIS)
FLEET_TESTS := $(patsubst tests/fleet/%.c,$(BUILD)/tests/%,$(wildcard tests/fleet/*_test.c))
$(FLEET_TESTS): $(filter-out %_test.o,$(call objects,tests/fleet)) $(ANALYSIS)
$(FLEET_TESTS): MORE_LIBS := $(call libs,$(NATS))
$(BUILD)/tests/replay-fleet $(BUILD)/tests/fuzz-fleet: $(FLEET_COLLECTION)
$(BUILD)/tests/replay-fleet $(BUILD)/tests/fuzz-fleet: MORE_LIBS := $(FLEET_LIBS)

$(BUILD)/tests/gameflowd-faulty: $(BUILD)/obj/tests/support/programs/faulty_disk.o \
		$(call objects,server/daemon server/host) $(SERVICE) $(SUPPORT) $(PROTO)
	$(call say,link) $(LINK) -Wl,--wrap=vfs_register $^ $(HOST_LIBS) -o $@
$(BUILD)/tests/dying-game$(EXE): $(BUILD)/obj/tests/support/programs/dying_game.o $(CLIENT) $(SUPPORT) $(PROTO)
	$(call say,link) $(LINK) $^ $(LIBS_libgameflow) -o $@
$(BUILD)/tests/replay-%: $(BUILD)/obj/tests/support/programs/replay_corpus.o $(BUILD)/obj/tests/fuzz/%.o \
		$(SUPPORT) $(EMBED) $(PROTO)
	$(call say,link) $(LINK) $(filter %.o,$^) $(filter %.a,$^) $(SERVICE_LIBS) $(MORE_LIBS) -o $@
$(BUILD)/tests/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(SUPPORT) $(EMBED) $(PROTO)
	$(call say,link) $(LINK) -fsanitize=fuzzer $(filter %.o,$^) $(filter %.a,$^) $(SERVICE_LIBS) $(MORE_LIBS) -o $@

.PHONY: test check browser-test soak fuzz lint $(TEST_NAMES:%=run-%)
test:
	@tools/scripts/packages install build inspect fleet nats test
	@$(MAKE) check
	@if tools/scripts/can-run "The inspector's browser tests" node browser; then $(MAKE) browser-test; fi

check: $(TEST_NAMES:%=run-%)

# Each program's output is kept together, in the log that is named, as several run at once. A second argument
# goes before the program.
run_test = BUILD="$(abspath $(BUILD))" $(2) $< > $(1) 2>&1; status=$$?; \
	if [ $$status = 0 ] && [ -z "$(V)" ]; then \
		tr -d '\r' < $(1) | grep -E '^\[ ( PASSED| SKIPPED|LEFT OUT) ' | sed 's/$$/ $(<F)/'; \
	else cat $(1); fi; exit $$status
$(TEST_NAMES:%=run-%): run-%: $(BUILD)/tests/% $(TEST_PROGRAMS) $(if $(SANITIZE),,all)
	@$(call run_test,$<.log)

include tests/compat/compat.mk tests/windows/windows.mk

tests/node_modules/.package-lock.json: tests/package-lock.json
	cd tests && npm ci --no-audit --no-fund --ignore-scripts

$(BUILD)/tests/gameflow-inspector-bundled: $(filter-out $(GRAPHVIZ),$(OBJECTS_gameflow-inspector)) $(WITH_GRAPHVIZ) \
		$(BUILD)/lib/libgameflow-embed.a $(PROTO)
	$(call say,link) $(LINK) $^ $(SERVICE_LIBS) $(call libs,$(HTTP) libuv) $(THREADS) -o $@
	@ln -sf ../bin/gameflow $(@D)/gameflow # an inspector runs the one beside it

browser-test: $(TOOLS) $(BUILD)/tests/gameflow-inspector-bundled tests/node_modules/.package-lock.json
	browser=$$(tools/scripts/find-browser) && cd tests && CHROMIUM="$$browser" BUILD="$(abspath $(BUILD))" \
		node --test --test-reporter=spec $(or $(PAGES:%=integration/inspector/%.test.js),integration/inspector/*.test.js)

soak:
	@tools/scripts/packages install build fleet nats test
	@$(MAKE) all $(BUILD)/tests/crash_test $(TEST_PROGRAMS)
	@CRASH_ROUNDS=1000 POWER_ROUNDS=10 POWER_POINTS=30 FLEET_ROUNDS=30 $(MAKE) check ONLY='crash power fleet_cluster' V=1

fuzz:
	@tools/scripts/packages install build fleet fuzz
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g' SANITIZE=fuzzer-no-link,address,undefined \
		$(addprefix fuzz-,$(or $(TARGETS),$(FUZZ_NAMES)))

# New inputs gather in the build folder. A finding belongs in tests/fixtures/corpus, which `make test` replays.
fuzz-%: $(BUILD)/tests/fuzz-%
	@mkdir -p $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=40000 -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* tests/fixtures/corpus/$* $(if $(filter recording,$*),$(wildcard tests/fixtures/format-*)) \
		$(if $(filter fleet,$*),-close_fd_mask=2) \
		> $<.log 2>&1 && echo "$*: $$(tail -n 1 $<.log)" || { tail -n 60 $<.log; exit 1; }

C_FILES = $(shell find proto client server tools tests -name node_modules -prune -o -name '*.[ch]' -print)
WINDOWS_C = $(filter %_windows.c,$(C_FILES)) $(wildcard tests/windows/*.c tests/windows/msvc/*.c)
SCRIPTS = .ci/run $(wildcard tools/scripts/*) $(addprefix tools/packaging/,check-portable make-deb make-zip man-page page-alone \
	write-notices completion.bash) $(addprefix client/bindings/dotnet/,gather-natives make-unity-package run-dotnet)

lint:
	@tools/scripts/packages install build inspect fleet test lint
	@$(MAKE) lint-format lint-layers lint-shell $(addprefix tidy/,$(call for_platform,$(filter-out $(WINDOWS_C) $(GODOT_HOME)/%,$(filter %.c,$(C_FILES)))))
	@if tools/scripts/can-run "ESLint and TypeScript's checker" node; then $(MAKE) lint-javascript; fi

# What `make lint` cannot see without MinGW: the files that only Windows builds, and circles among them.
lint-windows: windows
	@tools/scripts/packages install lint
	@+$(for_windows) --keep-going $(filter-out %-bench %-fleet,$(CIRCLE_CHECKS)) $(addprefix tidy/,$(WINDOWS_C))

lint-macos: macos
	@tools/scripts/packages install lint
	@+$(for_macos) --keep-going $(addprefix tidy/,$(filter %_macos.c,$(C_FILES)))

.PHONY: lint-windows lint-macos lint-format lint-shell lint-javascript
lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

OBJECTS_libgameflow := $(CLIENT)
OBJECTS_libgameflow-host := $(HOSTED)
OBJECTS_gameflow-bench := $(call objects,tools/bench)
CIRCLE_CHECKS := $(addprefix lint-circles-,$(notdir $(basename $(TOOLS))) libgameflow libgameflow-host gameflow-bench)
.PHONY: lint-layers lint-includes $(CIRCLE_CHECKS)
lint-layers:
	@$(MAKE) --keep-going --output-sync lint-includes $(CIRCLE_CHECKS)
lint-includes:
	@tools/scripts/check-includes tests/layers.txt $(C_FILES) $(shell find proto client server tools -name '*.inc')
$(foreach check,$(CIRCLE_CHECKS),$(eval $(check): $(OBJECTS_$(check:lint-circles-%=%)) $(PROTO_OBJECTS)))
$(CIRCLE_CHECKS): lint-circles-%:
	@NM=$(NM) tools/scripts/check-circles $* $^

lint-shell:
	@shellcheck $(SCRIPTS) $(GODOT_SCRIPTS)
lint-javascript: tests/node_modules/.package-lock.json $(INSPECTOR_PACKAGES)
	@tests/node_modules/.bin/eslint --config tests/eslint.config.js tools/inspector tests/integration
	@tests/node_modules/.bin/tsc --project tools/inspector
# At its own depth of 225,000 steps a function, the analyzer takes eight times as long.
ANALYZER := -Xclang -analyzer-config -Xclang max-nodes=$(or $(ANALYZER_STEPS),30000)
tidy/%:
	@found=$$(clang-tidy --quiet $* -- $(TIDY_FLAGS) $(DEFINES) $(FEATURES) $(WARNINGS) $(ANALYZER) 2>&1) \
		|| { echo "$$found"; exit 1; }
