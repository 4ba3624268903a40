#include "nav/scout.h"

#include "mover/ground.h"

enum { GRAINS_A_SKIN = 64 };

void scout_begin(Scout *scout, const NavSettings *settings, Stage *stage)
{
    const carom_world *world = stage->solids;
    Mover *mover = &scout->walker.mover;
    double cosine = settings->floor_cosine;
    mover_begin(mover, world, NO_BODY, settings->shape, settings->mask, &settings->filter, vec_all(0));
    mover->floor_cosine = cosine;
    mover->step_height = settings->step_height;
    query_begin(&scout->ray, world, NO_BODY, NULL, settings->mask, &settings->filter);
    scout->walk = (carom_walk){.up = mover->up, .mode = CAROM_WALK};
    scout->walker.options = &scout->walk;
    scout->settings = settings;
    scout->on_brink = false;
    scout->stage = stage;
    scout->y_up = world->up == 1;
    scout->round = settings->shape->kind != SHAPE_BOX;
    scout->roles = stage_roles(stage);
    scout->has_ladders = !bounds_is_empty(stage_bounds(stage, CAROM_LADDER));
    scout->skin = world->skin;
    scout->grain = greater(world->skin, settings->unit / 1024) / GRAINS_A_SKIN;
    Vec half = scout_turn(scout, mover->query.sweep.half);
    scout->foot = scout_turn(scout, mover->query.offset).z - half.z;
    scout->height = greater(2 * half.z, settings->unit);
    scout->reach = greater(greater(half.x, half.y), settings->unit);
    scout->steepest = sqrt(1 - cosine * cosine) / cosine;
}

static const carom_hit *turn_hit(Scout *scout)
{
    carom_hit *hit = &scout->hit;
    if (scout->y_up) {
        hit->position = scout_turn(scout, hit->position);
        hit->point = scout_turn(scout, hit->point);
        hit->normal = scout_turn(scout, hit->normal);
    }
    return hit;
}

static void trace(Scout *scout, Vec from, Vec to)
{
    mover_trace(&scout->walker.mover, scout_turn(scout, from), scout_turn(scout, vec_sub(to, from)),
                &scout->hit);
}

static const carom_hit *sweep_with(Scout *scout, Vec from, Vec to, uint32_t mask)
{
    scout->walker.mover.query.mask = mask;
    trace(scout, from, to);
    scout->walker.mover.query.mask = scout->settings->mask;
    return turn_hit(scout);
}

const carom_hit *scout_sweep(Scout *scout, Vec from, Vec to)
{
    return sweep_with(scout, from, to, scout->settings->mask);
}

const carom_hit *scout_sweep_wary(Scout *scout, Vec from, Vec to)
{
    return sweep_with(scout, from, to, scout->settings->mask | CAROM_TRIGGER);
}

const carom_hit *scout_ray(Scout *scout, Vec from, Vec to)
{
    query_trace(&scout->ray, scout_turn(scout, from), scout_turn(scout, to), &scout->hit);
    return turn_hit(scout);
}

const Part *scout_zone(const Scout *scout)
{
    const Part *part = stage_part_of(scout->stage, scout->hit.body);
    return part && part->roles & PART_ZONE ? part : NULL;
}

const Part *scout_meet_zone(Scout *scout, Vec from, Vec to)
{
    if (!(scout->roles & PART_ZONE))
        return NULL;
    if (sweep_with(scout, from, to, CAROM_TRIGGER)->start_solid && !scout->hit.hit)
        sweep_with(scout, from, from, CAROM_TRIGGER);
    return scout_zone(scout);
}

static const Part *door_on(Scout *scout, uint32_t mask, Vec from, Vec to)
{
    const carom_world *doors = scout->stage->doors;
    Query query;
    carom_hit hit;
    query_begin(&query, doors, NO_BODY, scout->settings->shape, mask, &scout->settings->filter);
    query_trace(&query, scout_turn(scout, from), scout_turn(scout, to), &hit);
    if (hit.start_solid && !hit.hit)
        query_trace(&query, scout_turn(scout, from), scout_turn(scout, from), &hit);
    return hit.hit ? stage_part(scout->stage, world_body(doors, hit.body)->id) : NULL;
}

const Part *scout_door(Scout *scout, uint32_t mask, Vec a, Vec b)
{
    Vec high = a.z < b.z ? b : a, low = a.z < b.z ? a : b, corner = at_height(low, high.z);
    const Part *door = door_on(scout, mask, high, corner);
    return door || low.z == high.z ? door : door_on(scout, mask, corner, low);
}

const Part *scout_enters_door(Scout *scout, Vec from, Vec to)
{
    const Part *door = scout->roles & PART_DOOR ? door_on(scout, DOOR_PLAIN | DOOR_GATE, from, to) : NULL;
    return door && door != door_on(scout, DOOR_PLAIN | DOOR_GATE, from, from) ? door : NULL;
}

uint32_t scout_contents(Scout *scout, Vec at, uint32_t mask)
{
    Query *query = &scout->walker.mover.query;
    query->mask = mask;
    uint32_t contents = query_contents(query, scout_turn(scout, at));
    query->mask = scout->settings->mask;
    return contents;
}

bool scout_swims(Scout *scout, Vec at)
{
    scout->ray.mask = CAROM_WATER | CAROM_SLIME | CAROM_LAVA;
    uint32_t contents = query_contents(&scout->ray, scout_turn(scout, scout_waist(scout, at)));
    scout->ray.mask = scout->settings->mask;
    return contents != 0;
}

bool scout_stand(Scout *scout, Vec from, double depth, Stance *stance)
{
    const Vec still = {0, 0, 0};
    Vec normal = still;
    trace(scout, from, raised(from, -depth));
    bool stands = !(scout->hit.contents & CAROM_SKY) &&
                  ground_bears(&scout->walker.mover, &scout->hit, &still, &normal);
    turn_hit(scout);
    *stance = (Stance){scout->hit.position, scout_turn(scout, normal), scout->hit.body};
    return stands;
}

Stance scout_stance(Scout *scout, Vec at)
{
    Stance stance;
    if (!scout_stand(scout, at, 2 * scout->skin / scout->settings->floor_cosine + scout->grain, &stance))
        stance.normal = vec(0, 0, 1);
    stance.at = at;
    return stance;
}

/* The bias is not a half, since slopes put round numbers just between two grains. */
double scout_round(const Scout *scout, double z)
{
    return floor(z / scout->grain + 0.537) * scout->grain;
}

Stance scout_move(Scout *scout, Stance from, Vec by, Vec velocity)
{
    Walker *walker = &scout->walker;
    walker->mover.at = (MoverMark){scout_turn(scout, from.at), 1, 0, 0};
    walker->mover.trapped = false;
    walker->wish = scout_turn(scout, by);
    walker->velocity = scout_turn(scout, velocity);
    walker->ground = from.ground;
    walker->ground_normal = scout_turn(scout, from.normal);
    walker->wall = NULL;
    walker_move(walker);
    return (Stance){scout_turn(scout, walker->mover.at.position), scout_turn(scout, walker->ground_normal),
                    walker->ground};
}
