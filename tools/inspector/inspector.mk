# Graphviz inside the inspector. With BUNDLE_GRAPHVIZ=1, npm fetches its WebAssembly build, which is compiled in; and
# GRAPHVIZ_NOTICE, which is also a target, is the licence notice that must go with that program. Otherwise the list
# of its files is empty, and the inspector runs `dot`.

INSPECTOR_PACKAGES := tools/inspector/node_modules/.package-lock.json
$(INSPECTOR_PACKAGES): tools/inspector/package-lock.json
	@tools/scripts/packages check node
	cd tools/inspector && npm ci --no-audit --no-fund --ignore-scripts

WITH_GRAPHVIZ := $(BUILD)/gen/graphviz_bundled.o
WITHOUT_GRAPHVIZ := $(BUILD)/gen/graphviz_absent.o
GRAPHVIZ := $(if $(filter 1,$(BUNDLE_GRAPHVIZ)),$(WITH_GRAPHVIZ),$(WITHOUT_GRAPHVIZ))
$(WITH_GRAPHVIZ:.o=.c): $(INSPECTOR_PACKAGES)
	$(call say,gen ) tools/scripts/embed-files graphviz_files $(<D)/@viz-js/viz/dist/viz.js > $@
$(WITHOUT_GRAPHVIZ:.o=.c):
	$(call say,gen ) tools/scripts/embed-files graphviz_files > $@

GRAPHVIZ_NOTICE := $(BUILD)/gen/graphviz.txt
$(GRAPHVIZ_NOTICE): tools/inspector/graphviz-notice.js $(INSPECTOR_PACKAGES)
	$(call say,gen ) node $< > $@
