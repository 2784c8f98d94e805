# make          optimised programs in build/bin and libraries in build/lib; installs nothing
# make demo     a short game on a private daemon
# make test     the C and browser tests; .ci/run runs every test
# make compat   what was released still works
# make windows  cross-builds into build/windows; dist-windows zips that, and test-windows runs it under Wine
# make portable programs and libraries for Linux that need only glibc, in build/portable
# make macos    cross-builds into build/macos with zig; on a Mac, plain make builds
# make dist-godot, dist-dotnet   the packages for engines; each also has a test-, lint- and bench- target
# make bench    the benchmarks; also: soak, fuzz, lint, install, uninstall, dist, deb, clean
#
# demo, test, compat, bench, soak, fuzz, lint, portable, the cross builds and the engines' targets first install missing
# Debian packages, unless NO_INSTALL=1.

VERSION := 0.2.0
SOVERSION := 0
BUILD ?= build
PREFIX ?= /usr/local
# Where the portable and cross builds keep the libraries that they fetch and build.
DEPS ?= $(BUILD)/deps

CFLAGS ?= -O2 -g
ifeq ($(filter -j%,$(MAKEFLAGS))$(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN || echo 2)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all

# A platform's file has the rules for its shared libraries, and defines:
#   ENDINGS          which of the sources named _linux.c, _macos.c, _posix.c and _windows.c it builds
#   PACKAGE_GROUP    the group in tools/scripts/packages that it needs
#   have, includes, libs   functions of pkg-config's names for libraries
#   EXE, resources   a program's ending, and a function of its name that gives more files to link
#   library_files    a function of a library's name that gives its files
#   shared_name      for install, a function of a library's name and a dotted version that names its shared file
#   merge            the command that makes one object of $^, with only the gf_ names global
#   SYSTEM_DEFINES, SYSTEM_CFLAGS, SYSTEM_LDFLAGS, THREADS, TIDY_FLAGS, and for dependencies.mk TRIPLE
THIS_PLATFORM := $(if $(filter Darwin,$(shell uname -s)),macos,linux)
PLATFORM ?= $(THIS_PLATFORM)
$(if $(wildcard tools/packaging/$(PLATFORM).mk),,$(error PLATFORM=$(PLATFORM) is not supported. Use linux, macos, portable or windows))
include tools/packaging/$(PLATFORM).mk

# pkg-config calls it msgpack before version 6.
MSGPACK := $(or $(call have,msgpack-c),msgpack)
SERVICE_PACKAGES := $(MSGPACK) sqlite3 yaml-0.1
HTTP := $(call have,libmicrohttpd)
NATS := $(if $(filter linux,$(PLATFORM)),$(and $(call have,libnats),$(call have,libcrypto),libnats libcrypto))

WARNINGS := -Wall -Wextra -Wconversion -Wshadow $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
DEFINES := -std=c11 -DGAMEFLOW_VERSION='"$(VERSION)"' -I. -Iclient/include \
	$(SYSTEM_DEFINES) $(call includes,$(SERVICE_PACKAGES) libuv $(HTTP) $(NATS))
# The libraries' code gets C11 alone, so that a call to the system outside proto/os does not compile.
FEATURES := -D_GNU_SOURCE
PLAIN_C := $(addprefix proto/,base model wire) client/src \
	$(addprefix server/,flow construction config store service embed)
$(foreach folder,$(PLAIN_C),$(BUILD)/obj/$(folder)/%.o): FEATURES :=
# uv.h itself needs the types of POSIX 2001.
$(foreach folder,host hosted daemon,$(BUILD)/obj/server/$(folder)/%.o): FEATURES := -D_POSIX_C_SOURCE=200112L
# For x86, gcc clears and copies a struct with `rep`, which is slow to start: a sixth of a pipelined set.
TUNING := $(shell $(CC) -mstringop-strategy=libcall -E - </dev/null >/dev/null 2>&1 && echo -mstringop-strategy=libcall)
COMPILE = $(CC) $(DEFINES) $(FEATURES) $(CPPFLAGS) $(WARNINGS) $(TUNING) $(SYSTEM_CFLAGS) $(SANITIZERS) $(CFLAGS)
LINK = $(CC) $(SANITIZERS) $(CFLAGS) $(SYSTEM_LDFLAGS) $(LDFLAGS)
# V=1 shows the commands.
say = @mkdir -p $(@D); $(if $(V),set -x;,echo '$(1) $@';)

OTHER_ENDINGS := $(filter-out $(ENDINGS),linux macos posix windows)
for_platform = $(filter-out $(foreach ending,$(OTHER_ENDINGS),%_$(ending).c),$(1))
sources = $(call for_platform,$(wildcard $(addsuffix /*.c,$(1))))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))
PROTO_OBJECTS := $(call objects,$(addprefix proto/,base os model wire))
PROTO := $(BUILD)/obj/proto.a
CLIENT := $(call objects,client/src $(addprefix client/src/,values connection requests events machines))
ANALYSIS := $(call objects,client/analysis)
SERVICE := $(call objects,$(addprefix server/,flow construction config config/* store service service/*)) \
	$(BUILD)/gen/schema_migrations.o
EMBED := $(CLIENT) $(SERVICE) $(call objects,server/embed)
HOSTED := $(EMBED) $(call objects,server/host server/hosted)
SERVICE_LIBS := $(call libs,$(SERVICE_PACKAGES))
HOST_LIBS := $(SERVICE_LIBS) $(call libs,libuv) $(THREADS)
LIBS_libgameflow := $(call libs,$(MSGPACK))
LIBS_libgameflow-embed := $(SERVICE_LIBS)
LIBS_libgameflow-host := $(HOST_LIBS)

TOOLS := $(patsubst %,$(BUILD)/bin/%$(EXE),gameflowd gameflow $(if $(HTTP),gameflow-inspector) \
	$(if $(NATS),gameflow-fleet))
EXAMPLES := $(patsubst client/examples/%.c,$(BUILD)/bin/example-%$(EXE),$(wildcard client/examples/*.c))
LIBRARY_NAMES := libgameflow libgameflow-embed libgameflow-host
LIBRARIES := $(foreach name,$(LIBRARY_NAMES),$(call library_files,$(name)))

.PHONY: all demo clean required-packages windows portable macos dependencies
all: $(TOOLS) $(EXAMPLES) $(LIBRARIES)

demo:
	@tools/scripts/packages install build
	@$(MAKE) all
	@tools/scripts/demo $(BUILD)/bin

for_windows = $(MAKE) PLATFORM=windows BUILD=$(BUILD)/windows DEPS=$(DEPS)
windows:
	@tools/scripts/packages install windows node
	@+$(for_windows) dependencies
	@+$(for_windows) all

for_portable = $(MAKE) PLATFORM=portable BUILD=$(BUILD)/portable DEPS=$(DEPS)
portable:
	@tools/scripts/packages install portable node
	@+$(for_portable) dependencies
	@+$(for_portable) check-portable

for_macos = zig=$$(tools/scripts/find-program zig zig=0.15.2 $(DEPS)/programs) && \
	$(MAKE) PLATFORM=macos BUILD=$(BUILD)/macos DEPS=$(DEPS) CROSS_ZIG="$$zig"
ifeq ($(THIS_PLATFORM),macos)
macos: all
else
macos:
	@tools/scripts/packages install macos node
	@+$(for_macos) dependencies
	@+$(for_macos) all
endif

dependencies:
	$(if $(word 2,$(abspath $(DEPS))),$(error The libraries cannot be built under a path with a space. Pass DEPS=/another/folder))
	@$(MAKE) -f tools/packaging/dependencies.mk DEPS=$(abspath $(DEPS)) PLATFORM=$(PLATFORM) TRIPLE=$(TRIPLE) \
		CC='$(CC)' AR='$(AR)'

clean:
	rm -rf $(BUILD)

required-packages:
	@tools/scripts/packages check $(PACKAGE_GROUP)

$(BUILD)/obj/%.o: %.c | required-packages
	$(call say,cc  ) $(COMPILE) -MMD -MP -c $< -o $@

# Files that are compiled in. Each list is named for its target.
$(BUILD)/gen/schema_migrations.c: $(sort $(wildcard schema/[0-9]*.sql))
$(BUILD)/gen/starter_files.c: schema/starter/flow.yaml schema/gameflow.schema.json
$(BUILD)/gen/completion_scripts.c: $(wildcard tools/packaging/completion.*)
$(BUILD)/gen/page_files.c: $(wildcard $(addprefix tools/inspector/page/*.,html css js svg))
$(BUILD)/gen/%.c:
	$(call say,gen ) tools/scripts/embed-files $* $^ > $@
$(BUILD)/gen/%.o: $(BUILD)/gen/%.c
	$(call say,cc  ) $(COMPILE) -c $< -o $@

include tools/inspector/inspector.mk tools/fleet/fleet.mk

# An archive, so that each program takes only the parts that it uses.
$(PROTO): $(PROTO_OBJECTS)
	$(call say,ar  ) rm -f $@ && $(AR) rcs $@ $^

OBJECTS_gameflowd := $(call objects,server/daemon server/host) $(SERVICE)
$(BUILD)/bin/gameflowd$(EXE): $(OBJECTS_gameflowd) $(PROTO) $(call resources,gameflowd)
	$(call say,link) $(LINK) $^ $(HOST_LIBS) -o $@
OBJECTS_gameflow := $(call objects,tools/cli tools/shared) $(ANALYSIS) $(EMBED) \
		$(BUILD)/gen/starter_files.o $(BUILD)/gen/completion_scripts.o
$(BUILD)/bin/gameflow$(EXE): $(OBJECTS_gameflow) $(PROTO) $(call resources,gameflow)
	$(call say,link) $(LINK) $^ $(SERVICE_LIBS) $(call libs,libuv) -o $@
OBJECTS_gameflow-inspector := $(call objects,tools/inspector tools/shared) $(BUILD)/gen/page_files.o $(GRAPHVIZ)
$(BUILD)/bin/gameflow-inspector$(EXE): $(OBJECTS_gameflow-inspector) $(BUILD)/lib/libgameflow-embed.a $(PROTO) \
		$(call resources,gameflow-inspector)
	$(call say,link) $(LINK) $^ $(SERVICE_LIBS) $(call libs,$(HTTP) libuv) $(THREADS) -o $@
$(BUILD)/bin/example-%$(EXE): $(BUILD)/obj/client/examples/%.o $(BUILD)/lib/libgameflow-host.a \
		$(call resources,example-%)
	$(call say,link) $(LINK) $^ $(HOST_LIBS) -o $@

# Each library is one object in which only the gf_ names are global, so that a game that links it statically
# cannot clash with our internal names either.
$(BUILD)/obj/libgameflow.o: $(CLIENT) $(PROTO)
$(BUILD)/obj/libgameflow-embed.o: $(EMBED) $(PROTO)
$(BUILD)/obj/libgameflow-host.o: $(HOSTED) $(PROTO)
$(LIBRARY_NAMES:%=$(BUILD)/obj/%.o):
	$(call say,link) $(merge)
$(BUILD)/lib/%.a: $(BUILD)/obj/%.o
	$(call say,ar  ) rm -f $@ && $(AR) rcs $@ $^

include tests/tests.mk tools/bench/bench.mk tools/packaging/packaging.mk
include client/bindings/dotnet/dotnet.mk client/bindings/godot/godot.mk

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
