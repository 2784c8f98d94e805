# PLATFORM=linux: the system's own libraries, found with pkg-config. The Makefile says what a platform must define.

ENDINGS := linux posix
PACKAGE_GROUP := build
EXE :=
resources =

include tools/packaging/pkg-config.mk
OBJCOPY ?= objcopy
SYSTEM_CFLAGS := -fPIC -fvisibility=hidden
THREADS := -pthread

library_files = $(BUILD)/lib/$(1).a $(BUILD)/lib/$(1).so
shared_name = $(1).so$(2)
merge = $(LD) -r $^ -o $@ && $(OBJCOPY) --wildcard --keep-global-symbol='gf_*' $@
$(BUILD)/lib/%.so: $(BUILD)/obj/%.o
	$(call say,link) $(LINK) -shared -Wl,--as-needed,-soname,$*.so.$(SOVERSION) $^ \
		$(LIBS_$*) -o $@.$(VERSION) \
		&& ln -sf $*.so.$(VERSION) $@.$(SOVERSION) && ln -sf $*.so.$(SOVERSION) $@
