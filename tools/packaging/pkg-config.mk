# For a platform that uses the system's own libraries.

PKG_CONFIG ?= pkg-config
have = $(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo $(1))
libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)
includes = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
