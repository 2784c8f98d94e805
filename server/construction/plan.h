/* Answers "how should this actor be built?": which asset wins, and which of its components to inject. */
#ifndef CONSTRUCTION_PLAN_H
#define CONSTRUCTION_PLAN_H

#include "server/construction/catalog.h"

enum asset_origin { ORIGIN_NONE, ORIGIN_PROJECT, ORIGIN_WORLD, ORIGIN_REQUEST };
extern const char *const asset_origin_words[];

struct resolution {
    const struct asset *asset; /* NULL with ORIGIN_NONE */
    enum asset_origin origin;
    slice stale_override; /* a world's override that no longer names an asset of this type */
};

/* `requested` may be NULL and `override` empty. */
struct resolution plan_resolve(const struct catalog *catalog, enum base_type type,
                               const struct asset *requested, slice override);

struct platform {
    enum role role;
    bool all_capabilities;
    const slice *capabilities, *has;
    size_t capability_count, has_count;
};

enum skip { SKIP_NONE, SKIP_INVALID_CLASS, SKIP_CAPABILITY, SKIP_ROLE, SKIP_ALREADY_PRESENT };
extern const char *const skip_words[];

/* The first reason to leave the component out, or SKIP_NONE. */
enum skip plan_component(const struct component *component, const struct platform *platform);

bool platform_has(const struct platform *platform, slice class_name);

#endif
