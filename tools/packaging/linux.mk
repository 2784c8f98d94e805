# PLATFORM=linux: the system's own libraries, found with pkg-config. The Makefile says what a platform must define.

ENDINGS := linux posix
PACKAGE_GROUP := build
EXE :=
resources =

PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy
have = $(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo $(1))
libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)
includes = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
SYSTEM_CFLAGS := -fPIC -fvisibility=hidden
THREADS := -pthread

library_files = $(BUILD)/lib/$(1).a $(BUILD)/lib/$(1).so
merge = $(LD) -r $^ -o $@ && $(OBJCOPY) --wildcard --keep-global-symbol='gf_*' $@
$(BUILD)/lib/%.so: $(BUILD)/obj/%.o
	$(call say,link) $(LINK) -shared -Wl,--as-needed,-soname,$*.so.$(SOVERSION) $^ \
		$(LIBS_$*) -o $@.$(VERSION) \
		&& ln -sf $*.so.$(VERSION) $@.$(SOVERSION) && ln -sf $*.so.$(SOVERSION) $@
