# make dist-godot, test-godot, lint-godot and bench-godot.

GODOT_HOME := client/bindings/godot
# Godot writes its own header, once for all platforms.
GODOT_HEADER := $(DEPS)/godot/include/gdextension_interface.h
GODOT_LINUX := $(BUILD)/portable/lib/libgameflow-godot.so
GODOT_WINDOWS := $(BUILD)/windows/bin/gameflow-godot.dll
GODOT_ZIP := $(BUILD)/gameflow-$(VERSION)-godot.zip
GODOT_SCRIPTS := $(GODOT_HOME)/make-zip tests/godot/run
with_godot = godot=$$(tools/scripts/find-godot $(DEPS)) &&

$(GODOT_HEADER):
	$(call say,gen ) $(with_godot) cd $(@D) && "$$godot" --headless --quiet --dump-gdextension-interface

OBJECTS_godot := $(call objects,$(GODOT_HOME)/native)
$(OBJECTS_godot): $(GODOT_HEADER)
$(OBJECTS_godot) tidy/$(GODOT_HOME)/%: FEATURES := -isystem $(dir $(GODOT_HEADER))
$(BUILD)/lib/libgameflow-godot.so: $(OBJECTS_godot) $(BUILD)/lib/libgameflow-host.a
	$(call say,link) $(LINK) -shared -Wl,--no-undefined,--exclude-libs,ALL $^ $(HOST_LIBS) -o $@
$(BUILD)/gen/godot.def:
	$(call say,gen ) echo 'EXPORTS gameflow_godot_init' > $@
$(BUILD)/bin/gameflow-godot.dll: $(OBJECTS_godot) $(BUILD)/lib/libgameflow-host.a $(BUILD)/gen/godot.def \
		$(BUILD)/gen/gameflow-godot.dll.res
	$(call say,link) $(LINK) -shared $^ $(HOST_LIBS) -o $@

.PHONY: dist-godot test-godot lint-godot bench-godot
dist-godot:
	@tools/scripts/packages install zip
	@$(MAKE) $(GODOT_HEADER) portable
	@$(MAKE) windows
	@+$(for_portable) $(GODOT_LINUX)
	@+$(for_windows) $(GODOT_WINDOWS)
	@$(GODOT_HOME)/make-zip $(BUILD) $(DEPS)/source $(VERSION) $(GODOT_ZIP)

# Each works on what the zip holds.
godot_tests = $(with_godot) GODOT="$$godot" ZIP_FILE="$(abspath $(GODOT_ZIP))" tests/godot/run $(BUILD)/godot
test-godot: dist-godot
	@$(godot_tests) $(or $(ONLY),api editor demo export)
lint-godot: dist-godot
	@tools/scripts/packages install lint
	@$(MAKE) --keep-going $(addprefix tidy/,$(call sources,$(GODOT_HOME)/native))
	@$(godot_tests) lint
bench-godot: dist-godot
	@$(godot_tests) bench
