# PLATFORM=portable: for Linux, with this machine's compiler and the libraries of dependencies.mk, which are linked
# statically. What it builds needs only glibc, of the version that `make portable` prints or a later one.
#
# It compiles its own objects. Those of the native build may have been made against other versions of the headers.

ENDINGS := linux posix
PACKAGE_GROUP := portable
EXE :=
resources =
BUNDLE_GRAPHVIZ ?= 1
TRIPLE := $(shell $(CC) -dumpmachine)
OBJCOPY ?= objcopy

LINK_libuv := -luv
LINK_msgpack-c := -lmsgpackc
LINK_sqlite3 := -lsqlite3
LINK_yaml-0.1 := -lyaml
LINK_libmicrohttpd := -lmicrohttpd
SYSTEM_LIBS := -pthread -ldl -lrt -lm
have = $(1)
libs = -L$(DEPS)/portable/lib $(foreach package,$(1),$(LINK_$(package))) $(SYSTEM_LIBS)
includes = -isystem $(DEPS)/portable/include

SYSTEM_CFLAGS := -fPIC -fvisibility=hidden
SYSTEM_LDFLAGS := -static-libgcc -Wl,--as-needed

# A shared library is one file with no version in its name, as engines' packages cannot hold links.
library_files = $(BUILD)/lib/$(1).a $(BUILD)/lib/$(1).so
# The dependencies go in too, so that an engine's own copy of one of them cannot clash with ours.
join_objects = $(LD) -r $^ -L$(DEPS)/portable/lib -luv -lsqlite3 -lyaml -lmsgpackc -o $@
merge = $(join_objects) && $(OBJCOPY) --wildcard --keep-global-symbol='gf_*' $@
$(BUILD)/lib/%.so: $(BUILD)/obj/%.o
	$(call say,link) $(LINK) -shared -Wl,--no-undefined,-soname,$(@F) $^ $(SYSTEM_LIBS) -o $@

.PHONY: check-portable
check-portable: all
	@tools/packaging/check-portable $(TOOLS) $(filter %.so,$(LIBRARIES))
