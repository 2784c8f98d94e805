# PLATFORM=macos: on a Mac with Homebrew's libraries, or, if CROSS_ZIG names zig, anywhere for Apple silicon with the
# libraries of dependencies.mk. A Mac's make is 3.81, and its linker and tar are not GNU's.

ENDINGS := macos posix
EXE :=
resources =

ifdef CROSS_ZIG
PACKAGE_GROUP := macos
TRIPLE := aarch64-apple-darwin
# Unoptimised, zig would add UBSan.
override CC := $(CROSS_ZIG) cc -target aarch64-macos.13.0 -fno-sanitize=undefined
override AR := $(CROSS_ZIG) ar
export ZIG_GLOBAL_CACHE_DIR := $(abspath $(BUILD))/zig-cache
export ZIG_LOCAL_CACHE_DIR := $(ZIG_GLOBAL_CACHE_DIR)
LINK_libuv := -luv
LINK_msgpack-c := -lmsgpackc
LINK_sqlite3 := -lsqlite3
LINK_yaml-0.1 := -lyaml
LINK_libmicrohttpd := -lmicrohttpd
have = $(1)
libs = -L$(DEPS)/macos/lib $(foreach package,$(1),$(LINK_$(package)))
includes = -isystem $(DEPS)/macos/include
ZIG_LIBRARY = $(shell $(CROSS_ZIG) env | sed -n 's/.*lib_dir.*"\(.*\)",$$/\1/p')
TIDY_FLAGS = --target=arm64-apple-macos13 -nostdlibinc -isystem $(ZIG_LIBRARY)/libc/include/any-macos-any
BUNDLE_GRAPHVIZ ?= 1
else
PACKAGE_GROUP := build
include tools/packaging/pkg-config.mk
endif

LINUX_GOALS := $(filter test check browser-test compat soak fuzz bench bench-programs lint lint-macos dist deb,$(MAKECMDGOALS))
$(if $(LINUX_GOALS),$(error 'make $(LINUX_GOALS)' needs Linux. On a Mac there are all, demo, install, uninstall and clean))

# uv.h includes Mach's headers, which need more than POSIX.
SYSTEM_DEFINES := -D_DARWIN_C_SOURCE
SYSTEM_CFLAGS := -fPIC -fvisibility=hidden
THREADS := -pthread

library_files = $(BUILD)/lib/$(1).a $(BUILD)/lib/$(1).dylib
shared_name = $(1)$(2).dylib
# Apple's linker makes the hidden names local by itself.
merge = $(CC) -r -nostdlib $^ -o $@
$(BUILD)/lib/%.dylib: $(BUILD)/obj/%.o
	$(call say,link) $(LINK) -dynamiclib -install_name @rpath/$*.$(SOVERSION).dylib -current_version $(VERSION) $^ \
		$(LIBS_$*) -o $(@D)/$*.$(VERSION).dylib \
		&& ln -sf $*.$(VERSION).dylib $(@D)/$*.$(SOVERSION).dylib && ln -sf $*.$(SOVERSION).dylib $@
