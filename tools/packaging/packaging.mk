# make install and uninstall (PREFIX, DESTDIR), dist, dist-windows and deb.

ROOT = $(DESTDIR)$(PREFIX)
ARCHIVE := gameflow-$(VERSION)
# A program finds libraries outside the system's folders only through a run path.
RUN_PATH := $(if $(filter /usr /usr/,$(PREFIX)),,-Wl,-rpath,$${libdir})
FILL = sed -e 's|@PREFIX@|$(PREFIX)|g' -e 's|@VERSION@|$(VERSION)|g' -e 's|@MSGPACK@|$(MSGPACK)|g' \
	-e 's|@RUN_PATH@|$(RUN_PATH)|g' -e 's|@SOVERSION@|$(SOVERSION)|g' -e 's|@POINTER_SIZE@|$(POINTER_SIZE)|g'
POINTER_SIZE = $(strip $(shell echo __SIZEOF_POINTER__ | $(CC) $(CFLAGS) -E -P - | tail -n 1))
CMAKE_NAMES := gameflow-config.cmake gameflow-config-version.cmake

# Each is INSTALLED_PATH:SOURCE. Templates are filled in on the way.
PROGRAM_FILES = $(foreach program,$(TOOLS),bin/$(notdir $(program)):$(program))
LIBRARY_FILES = $(foreach name,$(LIBRARY_NAMES),\
	$(foreach leaf,$(name).a $(call shared_name,$(name),.$(VERSION)),lib/$(leaf):$(BUILD)/lib/$(leaf)))
DATA_FILES = $(foreach header,$(wildcard client/include/*.h),include/$(notdir $(header)):$(header)) \
	share/gameflow/gameflow.schema.json:schema/gameflow.schema.json \
	share/bash-completion/completions/gameflow:tools/packaging/completion.bash \
	share/zsh/site-functions/_gameflow:tools/packaging/completion.zsh \
	share/man/man1/gameflow.1:$(BUILD)/gen/gameflow.1 share/man/man1/gameflowd.1:$(BUILD)/gen/gameflowd.1
TEMPLATE_FILES = $(foreach name,$(LIBRARY_NAMES:lib%=%),lib/pkgconfig/$(name).pc:tools/packaging/$(name).pc.in) \
	$(if $(filter linux,$(PLATFORM)),share/systemd/user/gameflowd.service:tools/packaging/gameflowd.service.in) \
	$(foreach name,$(CMAKE_NAMES),lib/cmake/gameflow/$(name):tools/packaging/$(name).in) \
	share/man/man3/gameflow.3:tools/packaging/gameflow.3.in
LINK_FILES = $(foreach name,$(LIBRARY_NAMES),\
	lib/$(call shared_name,$(name),.$(SOVERSION)):$(call shared_name,$(name),.$(VERSION)) \
	lib/$(call shared_name,$(name),):$(call shared_name,$(name),.$(SOVERSION)))

each_file = for pair in $(1); do to="$(ROOT)/$${pair%%:*}"; from=$${pair\#*:}; \
	install -d "$$(dirname "$$to")" && $(2) || exit 1; done

$(BUILD)/gen/%.1: $(BUILD)/bin/% tools/packaging/man-page
	$(call say,gen ) tools/packaging/man-page $< > $@

.PHONY: install uninstall dist deb
install: all $(BUILD)/gen/gameflow.1 $(BUILD)/gen/gameflowd.1
	@$(call each_file,$(PROGRAM_FILES),install -m 755 "$$from" "$$to")
	@$(call each_file,$(LIBRARY_FILES) $(DATA_FILES),install -m 644 "$$from" "$$to")
	@$(call each_file,$(TEMPLATE_FILES),$(FILL) "$$from" > "$$to" && chmod 644 "$$to")
	@$(call each_file,$(LINK_FILES),ln -sf "$$from" "$$to")
	@echo "Installed into $(ROOT)."

uninstall:
	@for pair in $(PROGRAM_FILES) bin/gameflow-inspector: bin/gameflow-fleet: $(LIBRARY_FILES) $(DATA_FILES) $(TEMPLATE_FILES) \
		$(LINK_FILES); do rm -f "$(ROOT)/$${pair%%:*}"; done
	@for folder in share/gameflow lib/cmake/gameflow; do [ ! -d "$(ROOT)/$$folder" ] || rmdir "$(ROOT)/$$folder" || exit 1; done
	@echo "Removed from $(ROOT). Databases and recordings are kept."

# From the working tree, so that it also works in an unpacked archive.
dist:
	@mkdir -p $(BUILD)
	@tar --sort=name --owner=0 --group=0 --exclude=node_modules --transform='s|^|$(ARCHIVE)/|' \
		-czf $(BUILD)/$(ARCHIVE).tar.gz .ci .clang-format .clang-tidy .gitattributes .gitignore Makefile README.md \
		client proto schema server tests tools
	@echo $(BUILD)/$(ARCHIVE).tar.gz

WINDOWS_ZIP = $(BUILD)/$(ARCHIVE)-windows-x64.zip
.PHONY: dist-windows windows-zip
dist-windows: windows
	@tools/scripts/packages install zip
	@+$(for_windows) windows-zip ZIP_FILE=$(WINDOWS_ZIP)

$(BUILD)/gen/%.cmake: tools/packaging/%.cmake.in Makefile
	$(call say,gen ) $(FILL) $< > $@

windows-zip: all $(CMAKE_NAMES:%=$(BUILD)/gen/%)
	@STRIP=$(TRIPLE)-strip SYSTEM_LIBS='$(SYSTEM_LIBS)' tools/packaging/make-zip $(BUILD) $(DEPS)/source $(ZIP_FILE)

# What write-notices takes from a build.
ifneq ($(filter portable windows,$(PLATFORM)),)
all: $(BUILD)/relink/link.sh $(GRAPHVIZ_NOTICE)
# All of the inspector but libmicrohttpd, whose licence lets users link it with their own.
$(BUILD)/relink/gameflow-inspector.o: $(OBJECTS_gameflow-inspector) $(BUILD)/lib/libgameflow-embed.a $(PROTO)
	$(call say,link) $(join_objects) && $(OBJCOPY) --strip-debug $@
$(BUILD)/relink/resources.o: $(call resources,gameflow-inspector)
	$(call say,gen ) cp $< $@
$(BUILD)/relink/link.sh: $(BUILD)/relink/gameflow-inspector.o $(if $(call resources,x),$(BUILD)/relink/resources.o)
	$(call say,gen ) echo '$(TRIPLE)-gcc $(SYSTEM_LDFLAGS) $(^F) libmicrohttpd.a $(SYSTEM_LIBS) -o gameflow-inspector$(EXE)' > $@
endif

deb:
	@tools/scripts/packages check deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) install PREFIX=/usr DESTDIR="$(abspath $(BUILD))/deb/debian/gameflow"
	@tools/packaging/make-deb $(BUILD)/deb $(VERSION) $(SOVERSION)
