#include "nav/flight.h"

#include "mover/depenetrate.h"
#include "nav/stride.h"

/* In seconds. A chord of the first length is within a quarter of a unit of the arc. With less time left than
 * the last, the speed that steering asks for would grow without bound. */
static const double STEP = 1.0 / 20, LONGEST = 10, LEAST_TIME = 0.08;

/* Steering uses less than a walker can, so that a follower has some left for its errors. */
static const double STEERING_SHARE = 0.8;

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

double flight_time(const Scout *scout, double rise, double speed)
{
    double gravity = scout->settings->gravity;
    if (gravity <= 0)
        return INFINITY;
    return greater((speed + sqrt(greater(speed * speed - 2 * gravity * rise, 0))) / gravity, LEAST_TIME);
}

static void steer(const Scout *scout, Flight *flight, double dt)
{
    const NavSettings *settings = scout->settings;
    Vec at = flight->stance.at, velocity = flight->velocity;
    if (!flight->aim || flight->chained < flight->to_chain ||
        (flight->patient && velocity.z > 0 && at.z < flight->aim->z))
        return;
    double time = flight_time(scout, flight->aim->z - at.z, velocity.z);
    Vec change = across(velocity, vec_scale(across(at, *flight->aim), 1 / time)), heading = vec_unit(change);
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
    flight->stance = scout_move(scout, flight->stance, vec_scale(raised(middle, flight->drift), dt), middle);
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
        steer(scout, flight, dt);
        advance(scout, flight, dt);
        if (!meet_zones(scout, flight, before))
            return false;
        if (flight->stance.ground != NO_BODY)
            return !(
                scout_sweep(scout, flight->stance.at, raised(flight->stance.at, -4 * scout->skin))->contents &
                CAROM_SKY);
    }
    return false;
}

bool flight_arrives(Scout *scout, Flight *flight)
{
    Vec aim = *flight->aim;
    return flight_land(scout, flight, aim.z - scout->height) &&
           vec_length(across(flight->stance.at, aim)) <= SHORT_WALK * scout->reach &&
           stride_reaches(scout, flight->stance, aim);
}
