#include "world/internal_edge.h"

#include "collide/sat.h"

/* At most this many pieces around a seam are heeded. */
enum { NEIGHBOUR_LIMIT = 4 };

/* A round mover is handed back along at most this many pieces; it then stops a little within the skin. */
enum { HANDOVER_LIMIT = 8 };

static double reach_of(const Query *query, const Hit *found, Vec normal)
{
    Instance instance;
    TriangleSolid room;
    query_instance(query, found->body, &instance);
    Convex piece = instance_piece(&instance, found->piece, &room);
    return convex_reach(&piece, normal) + vec_dot(vec_sub(instance.position, query->from), normal);
}

static bool sticks_out(const Query *query, const Hit *found, const Hit *beyond, Vec normal)
{
    return reach_of(query, found, normal) > reach_of(query, beyond, normal) + query->sweep.skin * TOUCH_SHARE;
}

typedef struct {
    const Query *query;
    Hit pieces[NEIGHBOUR_LIMIT + 1]; /* the one that was struck, then its neighbours */
    int count;
    const Hit *owner; /* of the planes that are being tried */
    Vec normal;       /* the best plane so far */
    double depth;     /* of the mover behind it, at the contact */
} InternalEdge;

/* An AxisVisitor: keeps the shallowest plane that has all the pieces behind it. */
static bool try_plane(void *context, Vec normal, double distance)
{
    InternalEdge *edge = context;
    const Sweep *sweep = &edge->query->sweep;
    if (-distance >= edge->depth - sweep->noise || -vec_dot(normal, sweep->delta) <= sweep->noise)
        return true;
    for (int i = 0; i < edge->count; i++)
        if (sticks_out(edge->query, &edge->pieces[i], edge->owner, normal))
            return true;
    edge->normal = vec_add(normal, vec_all(0));
    edge->depth = -distance;
    return true;
}

static void try_planes_of(InternalEdge *edge, const Hit *owner)
{
    Instance instance;
    TriangleSolid room;
    query_instance(edge->query, owner->body, &instance);
    Sweep sweep = instance_sweep(&instance, &edge->query->sweep);
    Convex piece = instance_piece(&instance, owner->piece, &room);
    Convex mover = sweep_mover(&sweep, edge->pieces[0].contact.enter);
    edge->owner = owner;
    sat_all_axes(&mover, &piece, try_plane, edge);
}

/* Whether another piece overlaps the mover, however slightly, once that is lifted clear of the best plane. */
static bool finds_neighbour(InternalEdge *edge)
{
    Query lifted = *edge->query;
    Vec place = vec_along(lifted.from, lifted.sweep.delta, edge->pieces[0].contact.enter);
    double lift = edge->depth + SEAM_INSTANTS * lifted.sweep.noise;
    lifted.sweep.tolerance = lifted.sweep.noise;
    if (!query_contents(&lifted, vec_along(place, edge->normal, lift)))
        return false;
    edge->pieces[edge->count++] = lifted.collector.holder;
    return true;
}

/* A hit in the crack along an internal edge (see collide/sweep.h) gets the normal of the surface that the
 * crack is in: the shallowest separating plane that has the piece and all its neighbours behind it. */
static void leave_internal_edge(const Query *query, Hit *struck)
{
    const Sweep *sweep = &query->sweep;
    Contact *contact = &struck->contact;
    InternalEdge edge = {query, {*struck}, 1, .normal = contact->normal, .depth = sweep->tolerance};
    while (edge.count <= NEIGHBOUR_LIMIT && finds_neighbour(&edge)) {
        edge.depth = sweep->skin;
        for (int i = 0; i < edge.count; i++)
            try_planes_of(&edge, &edge.pieces[i]);
        double rate = -vec_dot(edge.normal, sweep->delta);
        double stop = sweep_stop(sweep, contact->enter * rate - edge.depth, rate);
        if (edge.depth == sweep->skin || stop >= 1)
            return;
        contact->normal = edge.normal;
        contact->stop = stop;
        contact->plane = NO_PLANE;
    }
}

/* Repeats the sweep up to the time `end`, to find what the mover is then closing on and within the skin of.
 */
static bool finds_sooner(Query *query, double end, double before)
{
    query->sweep.end = end;
    query_collect(query);
    return query->collector.kind == CONTACT_GAP && query->collector.first.contact.stop < before;
}

/* In a corner, the mover can come within the skin of one wall and then strike the other. A piece that lies
 * wholly behind the surface that was struck is no such wall, but the other side of a seam. */
static void find_wall(Query *query, Hit *stopper)
{
    const Contact *contact = &stopper->contact;
    double instant = query->sweep.instant;
    if (finds_sooner(query, contact->enter - SEAM_INSTANTS * instant, contact->stop - instant) &&
        sticks_out(query, &query->collector.first, stopper, contact->normal))
        *stopper = query->collector.first;
}

/* Backed off from an edge, a round mover can be over the piece next to it, and nearer to that. */
static void find_nearest(Query *query, Hit *stopper, double earliest)
{
    for (int i = 0; i < HANDOVER_LIMIT; i++) {
        double stop = stopper->contact.stop, instant = query->sweep.instant;
        if (stop < earliest - instant || stop == earliest ||
            !finds_sooner(query, greater(stop, earliest), stop > earliest ? stop - instant : stop))
            return;
        *stopper = query->collector.first;
    }
}

/* A mover that runs along a ridge can end within the skin of a plane that is inside the next piece. Pressed
 * onto a true surface it would only touch; pressed onto that plane it is inside. */
static bool is_buried(const Query *query, const Contact *contact)
{
    Query pressed = *query;
    double height = query->sweep.skin + (1 - contact->stop) * vec_dot(contact->normal, query->sweep.delta);
    return query_contents(&pressed, vec_along(query->to, contact->normal, -greater(height, 0))) != 0;
}

void internal_edge_settle(Query *query, double earliest)
{
    Hit stopper = query->collector.first;
    ContactKind kind = query->collector.kind;
    double rival = query->collector.rival;
    bool round = query->sweep.kind == MOVER_CONVEX && query->solid.radius > 0;
    if (!round && contact_near_edge(&stopper.contact)) {
        leave_internal_edge(query, &stopper);
        if (kind == CONTACT_GAP && query->sweep.tolerance > 0 && is_buried(query, &stopper.contact))
            kind = CONTACT_NONE;
    }
    if (kind == CONTACT_HIT && greater(rival, earliest) < stopper.contact.stop - query->sweep.instant)
        find_wall(query, &stopper);
    if (round)
        find_nearest(query, &stopper, earliest);
    query->collector.first = stopper;
    query->collector.kind = kind;
}
