# make dist-dotnet, test-dotnet, lint-dotnet and bench-dotnet.

DOTNET_SOURCE := client/bindings/dotnet
DOTNET_BUILD := $(abspath $(BUILD))/dotnet
DOTNET_PACKAGE := $(BUILD)/GameFlow.Client.$(VERSION).nupkg
UNITY_PACKAGE := $(BUILD)/gameflow-$(VERSION)-unity.tgz
DOTNET_TAGS := $(BUILD)/dotnet/Tags.cs
dotnet = $(DOTNET_SOURCE)/run-dotnet $(DEPS) "$(DOTNET_BUILD)/home"
# The first argument is a folder for what is made, and the second a project.
dotnet_build = $(dotnet) build $(2) --artifacts-path "$(DOTNET_BUILD)/$(1)" --configuration Release --verbosity quiet \
	-consoleLoggerParameters:NoSummary -p:RestoreConfigFile="$(CURDIR)/$(DOTNET_SOURCE)/nuget.config" \
	-p:Version=$(VERSION) -p:Tags="$(abspath $(DOTNET_TAGS))"
dotnet_tests = $(BUILD)/dotnet/tests/bin/Tests/release_$(1)
# .NET takes the library from the NuGet package, and Mono from the Unity one.
on_dotnet = BUILD="$(abspath $(BUILD))" $(dotnet) $(call dotnet_tests,net8.0)/Tests.dll
on_mono = BUILD="$(abspath $(BUILD))" mono $(BUILD)/dotnet/mono/Tests.dll

.PHONY: dist-dotnet test-dotnet lint-dotnet bench-dotnet dotnet-tests
# One after the other, as both may fetch the same sources.
dist-dotnet:
	@$(MAKE) portable
	@$(MAKE) windows
	@$(MAKE) $(DOTNET_PACKAGE)
	@echo $(DOTNET_PACKAGE) $(UNITY_PACKAGE)

$(DOTNET_PACKAGE): $(BUILD)/portable/lib/libgameflow-host.so $(BUILD)/windows/bin/gameflow-host.dll \
		$(shell find $(DOTNET_SOURCE) -type f)
	$(call say,pack) $(DOTNET_SOURCE)/gather-natives $(BUILD) $(DEPS)/source "$(DOTNET_BUILD)/staged"
	@$(call dotnet_build,library,$(DOTNET_SOURCE)) -p:GeneratePackageOnBuild=true -p:Staged="$(DOTNET_BUILD)/staged" \
		-p:PackageOutputPath="$(abspath $(BUILD))" && touch $@
	@$(DOTNET_SOURCE)/make-unity-package $(VERSION) "$(DOTNET_BUILD)/staged" \
		"$(DOTNET_BUILD)/library/bin/GameFlow.Client/release" $(UNITY_PACKAGE)

$(DOTNET_TAGS): $(BUILD)/bin/gameflow $(wildcard tests/dotnet/rules/*)
	$(call say,gen ) $< codegen tests/dotnet/rules --language csharp --namespace GameFlow.Tests > $@

# NuGet would keep an earlier package of the same version.
$(BUILD)/dotnet/tests/built: $(DOTNET_PACKAGE) $(DOTNET_TAGS) $(wildcard tests/dotnet/*.cs*)
	$(call say,make) rm -rf $(BUILD)/dotnet/home/packages $(BUILD)/dotnet/mono $(@D)
	@$(call dotnet_build,tests,tests/dotnet) --source "$(abspath $(BUILD))"
	@mkdir $(BUILD)/dotnet/mono && cp $(call dotnet_tests,netstandard2.1)/Tests.dll $(BUILD)/dotnet/mono
	@tar -xzf $(UNITY_PACKAGE) -C $(BUILD)/dotnet/mono --transform='s|.*/||' \
		package/Runtime/GameFlow.Client.dll package/Runtime/linux-x64/libgameflow-host.so
	@touch $@

dotnet-tests:
	@tools/scripts/packages install build dotnet
	@$(MAKE) dist-dotnet
	@$(MAKE) $(TOOLS) $(BUILD)/dotnet/tests/built

test-dotnet: dotnet-tests
	@$(on_dotnet) $(ONLY)
	@$(on_mono) $(ONLY)

bench-dotnet: dotnet-tests
	@$(on_dotnet) --bench
	@$(on_mono) --bench

# The tests are built on the library's project here, so that no native library is needed.
lint-dotnet:
	@tools/scripts/packages install build
	@$(MAKE) $(DOTNET_TAGS)
	@for folder in $(DOTNET_SOURCE) tests/dotnet; do $(dotnet) format whitespace $$folder --folder --verify-no-changes || exit; done
	@$(call dotnet_build,lint,tests/dotnet) -p:Lint=true
