# make compat: today's build against each commit in tests/compat/releases.

RELEASES := $(shell cat tests/compat/releases)
COMPAT := $(BUILD)/compat
# game_test.c is a game of the release's day, and the others are built like any test.
COMPAT_TESTS := $(filter-out game_test,$(notdir $(basename $(wildcard tests/compat/*_test.c))))
COMPAT_TESTS := $(or $(ONLY:%=%_test),$(COMPAT_TESTS) static_game_test shared_game_test)
COMPAT_RUNS := $(foreach release,$(RELEASES),$(COMPAT_TESTS:%=compat/$(release)/%))

.PHONY: compat compat-check $(COMPAT_RUNS)
compat:
	@tools/scripts/packages install build inspect test
	@$(MAKE) compat-check

compat-check: $(COMPAT_RUNS)

$(COMPAT)/%/built: tools/scripts/build-release | required-packages
	$(call say,make) $< $* "$(abspath $(@D))" && touch $@

$(COMPAT)/%_test: $(BUILD)/obj/tests/compat/%_test.o $(BUILD)/obj/tests/compat/release.o $(SUPPORT) $(HOSTED) $(PROTO)
	$(call say,link) $(LINK) $^ $(HOST_LIBS) $(call libs,cmocka) -o $@

$(COMPAT)/%/game_test.o: tests/compat/game_test.c $(wildcard tests/support/*.h) $(COMPAT)/%/built
	$(call say,cc  ) $(subst -Iclient/include,-isystem $(@D)/include,$(COMPILE)) -c $< -o $@

GAME_LIBS = $(SUPPORT) $(PROTO) $(SERVICE_LIBS) $(call libs,cmocka)
define release_rules
$(COMPAT)/$(1)/static_game_test: $(COMPAT)/$(1)/game_test.o $(SUPPORT) $(PROTO)
	$$(call say,link) $$(LINK) $$< $$(@D)/lib/libgameflow.a $$(GAME_LIBS) -o $$@
$(COMPAT)/$(1)/shared_game_test: $(COMPAT)/$(1)/game_test.o $(SUPPORT) $(PROTO)
	$$(call say,link) $$(LINK) $$< $$(@D)/lib/libgameflow.so -Wl,-rpath,$(abspath $(BUILD))/lib $$(GAME_LIBS) -o $$@

$(foreach test,$(COMPAT_TESTS),
compat/$(1)/$(test): $(COMPAT)/$(if $(filter %game_test,$(test)),$(1)/)$(test) $(COMPAT)/$(1)/built all
	@export RELEASE="$(abspath $(COMPAT))/$(1)"; $$(call run_test,$(COMPAT)/$(1)/$(test).log)
)
endef
$(foreach release,$(RELEASES),$(eval $(call release_rules,$(release))))
