# gameflow-fleet, which is built only where pkg-config finds libnats and libcrypto.

FLEET_LIBS := $(SERVICE_LIBS) $(call libs,libcrypto libuv)
OBJECTS_gameflow-fleet := $(call objects,tools/fleet tools/shared) $(ANALYSIS)
$(BUILD)/bin/gameflow-fleet: $(OBJECTS_gameflow-fleet) $(BUILD)/lib/libgameflow-embed.a $(PROTO)
	$(call say,link) $(LINK) $^ $(FLEET_LIBS) $(call libs,libnats) $(THREADS) -o $@

# The part of the collector that knows no NATS, for its fuzzer.
FLEET_COLLECTION := $(patsubst %,$(BUILD)/obj/tools/%.o,shared/instance_file $(addprefix fleet/,archive collection \
	configs content filing filter ledger message parcel position recorder trouble)) $(ANALYSIS)
