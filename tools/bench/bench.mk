# make bench [SUITES="redis client construct history config"] [CHART=file.svg]

BENCH := $(BUILD)/bin/gameflow-bench $(BUILD)/lib/count-allocations.so

$(BUILD)/bin/gameflow-bench: $(call objects,tools/bench) $(BUILD)/lib/libgameflow-embed.a
	$(call say,link) $(LINK) $^ $(SERVICE_LIBS) -o $@
$(BUILD)/lib/count-allocations.so: $(BUILD)/obj/tools/bench/count_allocations.o
	$(call say,link) $(LINK) -shared $^ -o $@

.PHONY: bench bench-programs
bench-programs: all $(BENCH)
bench:
	@tools/scripts/packages install build bench
	@$(MAKE) bench-programs
	$(BUILD)/bin/gameflow-bench $(if $(CHART),--chart $(CHART)) $(SUITES)
