# make test-windows: cross-builds the tests and runs them under Wine. ONLY and V are as for `make check`.

# Each other unit test and client_* test runs. A single test that cannot apply says POSIX_ONLY itself.
WINDOWS_LEFT_OUT := wildcard_test
WHY_wildcard_test := it compares plain C with fnmatch, which Windows lacks
WINDOWS_SOURCES := $(wildcard tests/windows/*_test.c tests/integration/client*_test.c) \
	$(wildcard tests/integration/inspector_*_test.c tests/unit/*.c)
LINUX_SIDE := both_systems_test cmake_test powershell_test
WINDOWS_CHOSEN := $(or $(ONLY:%=%_test),$(LINUX_SIDE) $(notdir $(basename $(WINDOWS_SOURCES))))
WINDOWS_TESTS := $(filter-out $(LINUX_SIDE) $(WINDOWS_LEFT_OUT),$(WINDOWS_CHOSEN))

.PHONY: test-windows windows-test-programs wine-check msvc-headers $(WINDOWS_CHOSEN:%=wine-%)
test-windows:
	@tools/scripts/packages install build test wine
	@$(MAKE) $(if $(filter cmake_test,$(WINDOWS_CHOSEN)),dist-windows,windows)
	@+$(for_windows) windows-test-programs
	@$(MAKE) $(TOOLS) $(LINUX_SIDE:%=$(BUILD)/tests/%)
	@tools/scripts/with-wine $(BUILD)/wine $(MAKE) --keep-going wine-check

wine-check: $(WINDOWS_CHOSEN:%=wine-%)
$(WINDOWS_TESTS:%=wine-%): wine-%: $(BUILD)/windows/tests/%.exe
	@$(call run_test,$<.log,BUILD="Z:$(abspath $(BUILD))/windows" wine)
$(WINDOWS_LEFT_OUT:%=wine-%): wine-%:
	@echo '[ LEFT OUT ] $*: $(WHY_$*)'
wine-both_systems_test: $(BUILD)/tests/both_systems_test
	@$(call run_test,$<.log,WINDOWS_BIN="$(abspath $(BUILD))/windows/bin")
wine-cmake_test: $(BUILD)/tests/cmake_test
	@$(call run_test,$<.log,WINDOWS_ZIP="$(abspath $(WINDOWS_ZIP))")
wine-powershell_test: $(BUILD)/tests/powershell_test
	@pwsh=$$(tools/scripts/find-program pwsh powershell=7 $(DEPS)/programs) || exit; $(call run_test,$<.log,PWSH="$$pwsh")
$(eval $(call test_rule,windows/linux_side))

ifeq ($(PLATFORM),windows)
$(eval $(call test_rule,windows))
WRAPPED_windows_pipe_test := __imp_CreateNamedPipeW
MSVC_CALLERS := $(LIBRARY_NAMES:lib%=$(BUILD)/tests/msvc-%.exe)
windows-test-programs: $(WINDOWS_TESTS:%=$(BUILD)/tests/%.exe) $(BUILD)/tests/dying-game.exe $(MSVC_CALLERS) msvc-headers

# clang's MSVC target has MSVC's calling convention, struct layout and linker, and needs no Windows SDK.
MSVC = $(shell tools/scripts/find-llvm clang) --target=x86_64-pc-windows-msvc -ffreestanding -Iclient/include \
	$(WARNINGS) -pedantic -Werror
$(BUILD)/tests/msvc-%.obj: tests/windows/msvc/caller.c $(wildcard client/include/*.h)
	$(call say,cc  ) $(MSVC) -std=c11 -DFOR_$(subst -,_,$*) -c $< -o $@
$(BUILD)/tests/msvc-runtime.lib: tests/windows/msvc/runtime.def
	$(call say,ar  ) $(LLVM_DLLTOOL) -m i386:x86-64 -d $< -l $@
$(MSVC_CALLERS): $(BUILD)/tests/msvc-%.exe: $(BUILD)/tests/msvc-%.obj $(BUILD)/lib/%.lib $(BUILD)/tests/msvc-runtime.lib
	$(call say,link) $(shell tools/scripts/find-llvm lld-link) /nodefaultlib /entry:start /subsystem:console $^ /out:$@

msvc-headers:
	@for language in 'c -std=c11' 'c -std=c17' 'c++ -std=c++14' 'c++ -std=c++20'; do \
		for header in $(notdir $(wildcard client/include/*.h)); do \
			echo "#include <$$header>" | $(MSVC) -fsyntax-only -x $$language - || exit 1; \
		done; \
	done
endif
