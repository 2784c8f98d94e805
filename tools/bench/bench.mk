# make bench [SUITES="redis client construct history config timers instances prove frames fleet"] [CHART=file.svg] [AGAINST=commit]

AGAINST ?= $(lastword $(shell cat tests/compat/releases))
OTHER_BUILD := $(if $(AGAINST),$(abspath $(BUILD))/bench/$(AGAINST))

# On the shared library, so that the other build's can take its place. The host's library comes second, so
# it gives only gf_open_hosted.
$(BUILD)/bin/gameflow-bench: $(call objects,tools/bench) $(BUILD)/lib/libgameflow-embed.so \
		$(BUILD)/lib/libgameflow-host.so
	$(call say,link) $(LINK) $^ $(call libs,sqlite3) -Wl,-z,lazy,--enable-new-dtags,-rpath,'$$ORIGIN/../lib' -o $@

$(abspath $(BUILD))/bench/%/built: tools/scripts/build-release
	$(call say,make) $< $* "$(@D)" "$(CFLAGS)" && touch $@

.PHONY: bench bench-programs
bench-programs: all $(BUILD)/bin/gameflow-bench

bench:
	@tools/scripts/packages install build fleet nats bench
	@$(MAKE) bench-programs $(OTHER_BUILD:%=%/built)
	$(BUILD)/bin/gameflow-bench $(if $(CHART),--chart $(CHART)) $(OTHER_BUILD:%=--against "%") $(SUITES)
