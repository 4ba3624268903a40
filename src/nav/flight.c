#include "nav/flight.h"

#include "mover/depenetrate.h"
#include "nav/stride.h"

/* In seconds. A chord of the first length is within a quarter of a unit of the arc. With less time left than
 * the last, the speed that steering asks for would grow without bound. */
static const double STEP = 1.0 / 20, LONGEST = 10, LEAST_TIME = 0.08;

/* Steering uses less than a walker can, so that a follower has some left for its errors. */
static const double STEERING_SHARE = 0.8;

/* As in follow/moves.lua: the share of its acceleration with which a follower plans to brake. */
static const double BRAKING = 0.6;

/* A drop is proved at this share of a follower's speed, so that one who is a little slow does not fall short.
 */
static const double DROP_SHARE = 0.85;

/* In seconds: how long after it has landed a follower begins to brake. */
static const double REACTION = 1.0 / 60;

/* A drop may touch down on the way, but falls no more often than this. */
enum { MOST_FALLS = 3 };

/* In reaches: how far from its aim a flight may land. */
static const double SHORT_WALK = 3;

Flight flight_from(Vec at, Vec velocity, Bounds *seen, bool *failed)
{
    return (Flight){.stance = {.at = at, .ground = NO_BODY},
                    .velocity = velocity,
                    .peak = {0, 0, -INFINITY},
                    .seen = seen,
                    .failed = failed};
}

static double time_left(const Scout *scout, double rise, double speed)
{
    double gravity = scout->settings->gravity;
    return gravity <= 0 ? INFINITY : (speed + sqrt(greater(speed * speed - 2 * gravity * rise, 0))) / gravity;
}

double flight_time(const Scout *scout, double rise, double speed)
{
    return greater(time_left(scout, rise, speed), LEAST_TIME);
}

static void steer(const Scout *scout, Flight *flight, double dt)
{
    const NavSettings *settings = scout->settings;
    Vec at = flight->stance.at, velocity = flight->velocity;
    if (!flight->aim || flight->chained < flight->to_chain ||
        (flight->patient && velocity.z > 0 && at.z < flight->aim->z))
        return;
    double rise = flight->aim->z - at.z, left = time_left(scout, rise, velocity.z),
           time = greater(left, LEAST_TIME);
    Vec kept = vec_scale(velocity, rise < 0 && left < time ? left / time : 1);
    Vec change = across(kept, vec_scale(across(at, *flight->aim), 1 / time)), heading = vec_unit(change);
    double gain = lesser(vec_length(change), STEERING_SHARE * settings->air_acceleration * dt);
    gain = lesser(gain, greater(settings->speed - vec_dot(velocity, heading), 0));
    flight->velocity = vec_along(velocity, heading, gain);
}

bool flight_carry(Scout *scout, Flight *flight, const Part *carrier)
{
    if (flight->carrier && flight->carrier->owner != carrier->owner) {
        if (flight->chained == MOST_CHAINED)
            return false;
        flight->chain[flight->chained].at = flight->stance.at;
        flight->chain[flight->chained++].carrier = carrier;
        flight->peak.z = -INFINITY;
    }
    flight->carrier = carrier;
    flight->velocity = scout_turn(scout, carrier->launch);
    flight->stance.ground = NO_BODY;
    if (carrier->roles & PART_TELEPORTER) {
        Vec free = carrier->destination;
        EscapeStatus status = depenetrate(&scout->walker.mover.query, DEPENETRATE_TRIES, &free);
        *flight->failed |= status == ESCAPE_NO_MEMORY;
        flight->stance.at = scout_turn(scout, status == ESCAPE_FOUND ? free : carrier->destination);
        *flight->seen = bounds_add(*flight->seen, flight->stance.at);
    }
    return true;
}

/* Lets the zones that the flight has touched act. Gives false if it is lost in one. */
static bool meet_zones(Scout *scout, Flight *flight, Vec before)
{
    const Part *zone = scout_meet_zone(scout, before, flight->stance.at);
    /* One that it has only left does not act again. */
    if (zone && scout->hit.start_solid)
        zone = scout_meet_zone(scout, flight->stance.at, flight->stance.at);
    flight->in_zone = zone != NULL;
    return !zone || (zone->roles & PART_CARRIER && flight->carrier && flight_carry(scout, flight, zone));
}

static void advance(Scout *scout, Flight *flight, double dt)
{
    double fall = scout->settings->gravity * dt / 2;
    Vec middle = raised(flight->velocity, -fall);
    flight->stance = scout_move(scout, flight->stance, vec_scale(middle, dt), middle);
    flight->velocity = raised(scout_turn(scout, scout->walker.velocity), -fall);
    flight->grazed |= scout->walker.wall && flight->stance.ground == NO_BODY;
    flight->time += dt;
    flight->peak = flight->stance.at.z > flight->peak.z ? flight->stance.at : flight->peak;
    *flight->seen = bounds_add(*flight->seen, flight->stance.at);
}

bool flight_land(Scout *scout, Flight *flight, double lowest)
{
    while (flight->time < LONGEST && (flight->stance.at.z >= lowest || flight->velocity.z > 0) &&
           !(flight->grazed && flight->strict)) {
        /* A pad throws again on every tick, so how it is left takes finer steps. */
        double dt = flight->in_zone ? STEP / 3 : STEP;
        Vec before = flight->stance.at;
        if (!flight->in_zone) {
            flight->velocity.z += flight->error;
            flight->error = 0;
        }
        steer(scout, flight, dt);
        advance(scout, flight, dt);
        const Part *door =
            flight->strict || flight->carrier ? scout_enters_door(scout, before, flight->stance.at) : NULL;
        if (!meet_zones(scout, flight, before) || (door && !flight->carrier))
            return false;
        flight->gate = !flight->gate && door && door->roles & PART_GATE ? door : flight->gate;
        if (flight->stance.ground != NO_BODY)
            return !(
                scout_sweep(scout, flight->stance.at, raised(flight->stance.at, -4 * scout->skin))->contents &
                CAROM_SKY);
    }
    return false;
}

/* Whether one who has landed can brake before an edge or a zone. A wall only helps. */
static bool can_stop(Scout *scout, const Flight *flight)
{
    Vec velocity = at_height(flight->velocity, 0);
    double time = vec_length(velocity) / (2 * scout->settings->acceleration) + REACTION;
    Stance stance = flight->stance;
    Vec end = vec_along(stance.at, velocity, time);
    *flight->seen = bounds_add(*flight->seen, end);
    scout->on_brink = flight->to_brink;
    bool stops = stride_toward(scout, &stance, end) || (scout->walled && !scout->zone);
    scout->on_brink = false;
    return stops;
}

bool flight_arrives(Scout *scout, Flight *flight)
{
    Vec aim = *flight->aim;
    return flight_land(scout, flight, aim.z - scout->height) &&
           vec_length(across(flight->stance.at, aim)) <= SHORT_WALK * scout->reach &&
           stride_reaches(scout, flight->stance, aim) && can_stop(scout, flight);
}

/* The velocity from which one who steps off a ledge can still stop over its aim, by steering in the air. */
static Vec approach(const Scout *scout, Vec at, Vec aim)
{
    double distance = vec_length(across(at, aim));
    double speed = lesser(sqrt(2 * BRAKING * scout->settings->air_acceleration * distance), distance / STEP);
    return vec_scale(vec_unit(across(at, aim)), DROP_SHARE * lesser(speed, scout->settings->speed));
}

/* Walks toward the aim in short paces, which bridge no gap, and takes the one that leaves the ground. */
static bool steps_off(Scout *scout, Flight *flight)
{
    Vec aim = *flight->aim;
    scout->on_brink = true;
    bool arrived = stride_toward(scout, &flight->stance, aim);
    scout->on_brink = false;
    if (scout->zone || scout->walled)
        return false;
    flight->velocity = approach(scout, flight->stance.at, aim);
    if (!arrived)
        flight->stance = (Stance){scout_turn(scout, scout->walker.mover.at.position), .ground = NO_BODY};
    return true;
}

bool flight_drops(Scout *scout, Flight *flight)
{
    Vec aim = *flight->aim;
    for (int falls = 0; falls < MOST_FALLS && steps_off(scout, flight); falls++) {
        while (flight->stance.ground == NO_BODY) {
            Vec before = flight->stance.at, change = across(flight->velocity, approach(scout, before, aim));
            double gain = lesser(vec_length(change), scout->settings->air_acceleration * STEP);
            flight->velocity = vec_along(flight->velocity, vec_unit(change), gain);
            advance(scout, flight, STEP);
            if (flight->time > LONGEST || flight->stance.at.z < aim.z - scout->height ||
                scout_meet_zone(scout, before, flight->stance.at))
                return false;
        }
        if (stride_reaches(scout, flight->stance, aim))
            return can_stop(scout, flight);
    }
    return false;
}
