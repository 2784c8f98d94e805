# Builds the libraries that GameFlow uses, for a system that may have no packages of them. The Makefile's
# `dependencies` target runs this in a make of its own, so that none of GameFlow's flags reach them.
#
# It takes DEPS (an absolute folder), PLATFORM, CC, AR and TRIPLE, and leaves static libraries in
# $(DEPS)/$(PLATFORM)/lib, with their headers in ../include. The sources, in $(DEPS)/source, serve every platform.

SOURCE := $(DEPS)/source
OUT := $(DEPS)/$(PLATFORM)
LIBRARIES := sqlite3 microhttpd uv msgpackc yaml
PACKAGES := sqlite3 libmicrohttpd libuv1 msgpack-c libyaml
ifneq ($(PLATFORM),portable)
LIBRARIES += cmocka
PACKAGES += cmocka
endif

MAKEFLAGS += --no-print-directory --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
unexport CFLAGS CPPFLAGS LDFLAGS
DEPS_CFLAGS ?= -O2

# Nothing is exported, so that a game's own copy of one of them cannot clash with that in our shared libraries.
FLAGS := $(DEPS_CFLAGS) -w
ifeq ($(PLATFORM),windows)
FLAGS += -mcmodel=small
else
FLAGS += -fPIC -fvisibility=hidden
endif
logged = > $(1) 2>&1 || { tail -n 40 $(1); exit 1; }

.PHONY: all libraries
all:
	@tools/scripts/fetch-sources $(SOURCE) $(PACKAGES)
	@$(MAKE) -f $(firstword $(MAKEFILE_LIST)) libraries
libraries: $(LIBRARIES:%=$(OUT)/lib/lib%.a)
	@:

# $(call library,NAME,FOLDER,FILES) compiles FOLDER/FILES with FLAGS_NAME, once its headers are in place.
define library
$(OUT)/lib/lib$(1).a: $(patsubst %.c,$(OUT)/obj/$(1)/%.o,$(3))
	@mkdir -p $$(@D); echo 'ar   $$@'; rm -f $$@ && $$(AR) rcs $$@ $$^
$(OUT)/obj/$(1)/%.o: $(2)/%.c | $(OUT)/obj/$(1).headers
	@mkdir -p $$(@D); $$(CC) $$(FLAGS) -I$(OUT)/include $$(FLAGS_$(1)) -c $$< -o $$@
endef
files = $(patsubst $(1)/%,%,$(wildcard $(addprefix $(1)/,$(2))))
$(OUT)/obj/%.headers:
	@mkdir -p $(@D) $(OUT)/include; cd $(OUT)/include && $(HEADERS_$*)
	@touch $@

# SQLite. Debian's source has no amalgamation, so its own makefile writes one, with this machine's compiler and Tcl.
AMALGAMATION := $(SOURCE)/sqlite3-amalgamation
$(AMALGAMATION)/sqlite3.c:
	@rm -rf $(@D); mkdir -p $(@D); echo 'gen  $@'
	@env MAKEFLAGS= make -C $(@D) -f $(SOURCE)/sqlite3/main.mk TOP=$(SOURCE)/sqlite3 BCC='cc -w' sqlite3.c \
		$(call logged,$(@D)/log)
$(OUT)/obj/sqlite3.headers: $(AMALGAMATION)/sqlite3.c
HEADERS_sqlite3 = cp $(AMALGAMATION)/sqlite3.h .
FLAGS_sqlite3 := -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_MAX_VARIABLE_NUMBER=250000
ifneq ($(PLATFORM),windows)
FLAGS_sqlite3 += -DHAVE_USLEEP
endif
ifeq ($(PLATFORM),portable)
FLAGS_sqlite3 += -DHAVE_FDATASYNC
endif
$(eval $(call library,sqlite3,$(AMALGAMATION),sqlite3.c))

# libuv
UV := $(SOURCE)/libuv1
HEADERS_uv = cp -R $(UV)/include/. . && sed '/define UV_EXTERN/s/__attribute__.*//' $(UV)/include/uv.h > uv.h
UV_FLAGS_windows := -DWIN32_LEAN_AND_MEAN -D_WIN32_WINNT=0x0602
UV_FILES_windows := win/*.c
UV_FLAGS_macos := -D_DARWIN_UNLIMITED_SELECT=1 -D_DARWIN_USE_64_BIT_INODE=1 -D_FILE_OFFSET_BITS=64 -D_LARGEFILE_SOURCE
UV_UNIX := async core dl fs getaddrinfo getnameinfo loop-watcher loop pipe poll process random-devurandom signal \
	stream tcp thread tty udp proctitle
UV_FILES_macos := $(patsubst %,unix/%.c,$(UV_UNIX) bsd-ifaddrs kqueue random-getentropy darwin-proctitle darwin fsevents)
UV_FLAGS_portable := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_LARGEFILE_SOURCE
# Version 1.45 joined epoll.c and the linux-*.c into linux.c.
UV_FILES_portable := $(patsubst %,unix/%.c,$(UV_UNIX) linux* epoll procfs-exepath random-getrandom random-sysctl-linux)
FLAGS_uv := -I$(UV)/src -fno-strict-aliasing $(UV_FLAGS_$(PLATFORM))
$(eval $(call library,uv,$(UV)/src,$(call files,$(UV)/src,*.c $(UV_FILES_$(PLATFORM)))))

# msgpack-c, for little-endian processors
MSGPACK := $(SOURCE)/msgpack-c
HEADERS_msgpackc = cp -R $(MSGPACK)/include/. . && for name in sysdep pack_template; do \
	sed -e 's/@MSGPACK_ENDIAN_BIG_BYTE@/0/' -e 's/@MSGPACK_ENDIAN_LITTLE_BYTE@/1/' \
	$(MSGPACK)/cmake/$$name.h.in > msgpack/$$name.h || exit 1; done
FLAGS_msgpackc := -I$(OUT)/include/msgpack
$(eval $(call library,msgpackc,$(MSGPACK)/src,$(call files,$(MSGPACK)/src,*.c)))

# libyaml
YAML := $(SOURCE)/libyaml
yaml_version = $(shell sed -n 's/^m4_define(.YAML_$(1)., *\([0-9]*\))/\1/p' $(YAML)/configure.ac)
HEADERS_yaml = { echo '\#define YAML_DECLARE_STATIC'; cat $(YAML)/include/yaml.h; } > yaml.h
FLAGS_yaml = $(foreach part,MAJOR MINOR PATCH,-DYAML_VERSION_$(part)=$(call yaml_version,$(part))) \
	-DYAML_VERSION_STRING='"$(call yaml_version,MAJOR).$(call yaml_version,MINOR).$(call yaml_version,PATCH)"'
$(eval $(call library,yaml,$(YAML)/src,$(call files,$(YAML)/src,*.c)))

# cmocka
HEADERS_cmocka = cp $(SOURCE)/cmocka/include/cmocka.h .
FLAGS_cmocka := -I$(SOURCE)/cmocka/include -DHAVE_SIGNAL_H -DHAVE_INTTYPES_H -DHAVE_STRINGS_H
$(eval $(call library,cmocka,$(SOURCE)/cmocka/src,cmocka.c))

# libmicrohttpd, without TLS. Only the inspector links it. Its configure script would export its names.
HTTP := $(OUT)/obj/microhttpd
$(HTTP)/configured:
	@mkdir -p $(@D); echo 'conf $(@D)'
	@cd $(@D) && $(SOURCE)/libmicrohttpd/configure --host=$(TRIPLE) CC='$(CC)' AR='$(AR)' RANLIB='$(AR) s' CFLAGS=-O0 \
		--disable-shared --disable-https --disable-doc --disable-examples --disable-curl --disable-nls \
		--disable-bauth --disable-dauth --disable-postprocessor --disable-httpupgrade --disable-dependency-tracking \
		--disable-maintainer-mode --with-threads=auto $(call logged,$(@D)/log)
	@sed -i.old 's/^\(#define _MHD_EXTERN\).*/\1 extern/' $(@D)/MHD_config.h
	@touch $@
$(OUT)/lib/libmicrohttpd.a: $(HTTP)/configured
	@mkdir -p $(@D) $(OUT)/include; echo 'make $@'
	@env MAKEFLAGS= make -C $(HTTP)/src/microhttpd libmicrohttpd.la CFLAGS='$(FLAGS)' \
		ACLOCAL=: AUTOCONF=: AUTOHEADER=: AUTOMAKE=: -o Makefile $(call logged,$(HTTP)/log)
	@cp $(SOURCE)/libmicrohttpd/src/include/microhttpd.h $(OUT)/include
	@cp $(HTTP)/src/microhttpd/.libs/libmicrohttpd.a $@
