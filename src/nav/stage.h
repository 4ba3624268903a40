/* The stage is navigation's own copy of what matters in a world. It shares the world's shapes. Characters are
 * left out and doors are kept apart, so no sweep needs a filter, and a lift can be moved without touching the
 * game. A copy has the id of its original. */
#ifndef CAROM_NAV_STAGE_H
#define CAROM_NAV_STAGE_H

#include "world/world.h"

enum {
    PART_RESTLESS = 1, /* it may move */
    PART_ZONE = 2,     /* a trigger that hurts, or one of the next two */
    PART_PAD = 4,
    PART_TELEPORTER = 8,
    PART_LOCKED = 16, /* a pad or teleporter that something must use, or a gate that no touch opens */
    PART_LIFT = 32,
    PART_HATCH = 64, /* a gate that is a floor until it opens */
    PART_DOOR = 128,
    PART_GATE = 256, /* a door, or a lift, that does not start when a walker comes near */
    PART_LIP = 512,  /* a door that opens into a wall, where what still sticks out is a solid */
    PART_CARRIER = PART_PAD | PART_TELEPORTER,
    PART_NAMED = PART_CARRIER | PART_LIFT | PART_DOOR /* links name these */
};

/* The contents of the bodies in the world of doors. */
enum { DOOR_PLAIN = CAROM_USER1, DOOR_GATE = CAROM_USER1 << 1 };

typedef ARRAY(Bounds) BoundsList;

/* What is known of a body that is more than a plain solid. */
typedef struct {
    int64_t id;
    int64_t owner; /* what a path names: the carrier that a zone fires, or the first leaf of a door */
    uint32_t roles;
    carom_body solid;        /* NO_BODY for most doors */
    Vec launch, destination; /* of a carrier */
    Vec home, top;           /* where the copy is put, and where a lift or a door goes */
    Vec spin;                /* of a restless solid, about `home` */
    BoundsList sensors;      /* where a walker sets a lift off */
} Part;

typedef struct {
    carom_world *solids; /* zones are its triggers */
    carom_world *doors;
    ARRAY(Part) parts; /* by id */
} Stage;

typedef ARRAY(int64_t) IdList;

/* Those that give bool give false when memory runs out. */
bool stage_create(Stage *stage, const carom_world *like);
void stage_free(Stage *stage);

/* Copies a body. The stage takes over the part's sensors, also if it fails. */
bool stage_put(Stage *stage, const carom_world *world, carom_body slot, Part *part);

void stage_remove(Stage *stage, int64_t id);

/* Appends the ids of the copies whose bounds meet a region. */
bool stage_within(const Stage *stage, Bounds region, IdList *ids);

/* Both give NULL for a plain solid, and for what is not there. */
const Part *stage_part(const Stage *stage, int64_t id);
const Part *stage_part_of(const Stage *stage, carom_body solid);

/* The roles of all the parts together. */
uint32_t stage_roles(const Stage *stage);

/* Around the solids that have contents in the mask. */
Bounds stage_bounds(const Stage *stage, uint32_t mask);

/* A hash of the geometry and the roles. It depends on no id, nor on where moving bodies are now. */
uint64_t stage_digest(const Stage *stage, uint32_t mask);

#endif
