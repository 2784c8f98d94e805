# PLATFORM=windows: for x64, with MinGW-w64 and the libraries of dependencies.mk. Everything is linked statically.

ENDINGS := windows
PACKAGE_GROUP := windows
EXE := .exe
BUNDLE_GRAPHVIZ ?= 1

TRIPLE := x86_64-w64-mingw32
# Not CC, LD and so on from the environment, which are meant for this machine.
WINDOWS_CC ?= $(TRIPLE)-gcc
override CC := $(WINDOWS_CC)
override AR := $(TRIPLE)-ar
override LD := $(TRIPLE)-ld
override NM := $(TRIPLE)-nm
override OBJCOPY := $(TRIPLE)-objcopy
LLVM_DLLTOOL ?= $(shell tools/scripts/find-llvm llvm-dlltool)

LINK_libuv := -luv
LINK_msgpack-c := -lmsgpackc
LINK_sqlite3 := -lsqlite3
LINK_yaml-0.1 := -lyaml
LINK_libmicrohttpd := -lmicrohttpd
LINK_cmocka := -lcmocka
SYSTEM_LIBS := -lws2_32 -lbcrypt -lole32 -luuid -lpsapi -liphlpapi -luserenv -ldbghelp
have = $(1)
libs = -L$(DEPS)/windows/lib $(foreach package,$(1),$(LINK_$(package))) $(SYSTEM_LIBS)
includes = -isystem $(DEPS)/windows/include

# Windows 10, and C99's printf in place of msvcrt's.
SYSTEM_DEFINES := -D_WIN32_WINNT=0x0A00 -DWIN32_LEAN_AND_MEAN= -D__USE_MINGW_ANSI_STDIO=1 -D_FILE_OFFSET_BITS=64
# The default code model reaches data through shared .refptr symbols, which cannot be made local.
# MinGW's own isfinite and isnan set off -Wfloat-conversion.
SYSTEM_CFLAGS := -mcmodel=small -Wno-float-conversion -DPRINTF_STYLE=gnu_printf
TIDY_FLAGS := --target=$(TRIPLE)
SYSTEM_LDFLAGS := -static -Wl,--no-insert-timestamp

# The version, and for a program the manifest, which makes its arguments and fopen UTF-8.
resources = $(BUILD)/gen/$(1).exe.res
comma := ,
$(BUILD)/gen/%.res: tools/packaging/windows.rc tools/packaging/windows.manifest
	$(call say,res ) $(TRIPLE)-windres -DFILE_NAME=$* -DVERSION=$(VERSION) -DNUMBERS=$(subst .,$(comma),$(VERSION)),0 \
		$(if $(filter %.exe,$*),-DPROGRAM) -O coff $< $@

# For libgameflow: gameflow.dll, its import libraries for MSVC and MinGW, and a static library for MinGW.
library_files = $(BUILD)/bin/$(1:lib%=%).dll $(addprefix $(BUILD)/lib/,$(1:lib%=%).lib $(1).dll.a $(1).a)
# The dependencies go in too, as a game on Windows has no other way to come by them.
join_objects = $(LD) -r $^ -L$(DEPS)/windows/lib -luv -lsqlite3 -lyaml -lmsgpackc -o $@
merge = $(join_objects) && $(OBJCOPY) --wildcard --keep-global-symbol='gf_*' $@
$(BUILD)/gen/%.def: $(BUILD)/obj/lib%.o
	$(call say,gen ) { echo 'LIBRARY $*.dll'; echo EXPORTS; $(NM) -P -g $< | awk '$$2 == "T" { print $$1 }'; } > $@
$(BUILD)/bin/%.dll: $(BUILD)/obj/lib%.o $(BUILD)/gen/%.def $(BUILD)/gen/%.dll.res
	$(call say,link) $(LINK) -shared $^ $(LIBS_lib$*) -o $@
$(BUILD)/lib/lib%.dll.a: $(BUILD)/gen/%.def
	$(call say,ar  ) $(TRIPLE)-dlltool --temp-prefix $(BUILD)/gen/$* -d $< -l $@
$(BUILD)/lib/%.lib: $(BUILD)/gen/%.def
	$(call say,ar  ) $(LLVM_DLLTOOL) -m i386:x86-64 -d $< -l $@
