#include "world/corner.h"

#include "geometry/axes.h"

/* At most this many pieces around a seam are heeded. */
enum { NEIGHBOUR_LIMIT = 4 };

/* A round mover is handed back along at most this many pieces; it then stops a little within the skin. */
enum { HANDOVER_LIMIT = 8 };

static double reach_of(const Query *query, const Found *found, Vec normal)
{
    Placed placed;
    TriangleSolid room;
    query_place(query, found->body, &placed);
    Convex piece = placed_piece(&placed, found->piece, &room);
    return convex_reach(&piece, normal) + vec_dot(vec_sub(placed.position, query->from), normal);
}

static bool sticks_out(const Query *query, const Found *found, const Found *beyond, Vec normal)
{
    return reach_of(query, found, normal) > reach_of(query, beyond, normal) + query->sweep.skin * TOUCH_SHARE;
}

typedef struct {
    const Query *query;
    Found pieces[NEIGHBOUR_LIMIT + 1]; /* the one that was struck, then its neighbours */
    int count;
    const Found *owner; /* of the planes that are being tried */
    Vec normal;         /* the best plane so far */
    double depth;       /* of the mover behind it, at the contact */
} Groove;

/* An AxisVisitor: keeps the shallowest plane that has all the pieces behind it. */
static bool try_plane(void *context, Vec normal, double distance)
{
    Groove *groove = context;
    const Sweep *sweep = &groove->query->sweep;
    if (-distance >= groove->depth - sweep->noise || -vec_dot(normal, sweep->delta) <= sweep->noise)
        return true;
    for (int i = 0; i < groove->count; i++)
        if (sticks_out(groove->query, &groove->pieces[i], groove->owner, normal))
            return true;
    groove->normal = vec_add(normal, vec_all(0));
    groove->depth = -distance;
    return true;
}

static void try_planes_of(Groove *groove, const Found *owner)
{
    Placed placed;
    TriangleSolid room;
    query_place(groove->query, owner->body, &placed);
    Sweep sweep = placed_sweep(&placed, &groove->query->sweep);
    Convex piece = placed_piece(&placed, owner->piece, &room);
    Convex mover = sweep_mover(&sweep, groove->pieces[0].contact.enter);
    groove->owner = owner;
    axes_of_pair(&mover, &piece, try_plane, groove);
}

/* Whether another piece overlaps the mover, however slightly, once that is lifted clear of the best plane. */
static bool finds_neighbour(Groove *groove)
{
    Query lifted = *groove->query;
    Vec place = vec_along(lifted.from, lifted.sweep.delta, groove->pieces[0].contact.enter);
    double lift = groove->depth + SEAM_INSTANTS * lifted.sweep.noise;
    lifted.sweep.tolerance = lifted.sweep.noise;
    if (!query_contents(&lifted, vec_along(place, groove->normal, lift)))
        return false;
    groove->pieces[groove->count++] = lifted.search.holder;
    return true;
}

/* A hit on the wall of a groove (see sweep.h) gets the normal of the surface that the groove is in. */
static void leave_groove(const Query *query, Found *struck)
{
    const Sweep *sweep = &query->sweep;
    Contact *contact = &struck->contact;
    Groove groove = {query, {*struck}, 1, .normal = contact->normal, .depth = sweep->tolerance};
    while (groove.count <= NEIGHBOUR_LIMIT && finds_neighbour(&groove)) {
        groove.depth = sweep->skin;
        for (int i = 0; i < groove.count; i++)
            try_planes_of(&groove, &groove.pieces[i]);
        double rate = -vec_dot(groove.normal, sweep->delta);
        double stop = sweep_stop(sweep, contact->enter * rate - groove.depth, rate);
        if (groove.depth == sweep->skin || stop >= 1)
            return;
        contact->normal = groove.normal;
        contact->stop = stop;
        contact->plane = NO_PLANE;
    }
}

/* Searches to a time only, for what the mover is then closing on and within the skin of. */
static bool finds_sooner(Query *query, double end, double before)
{
    query->sweep.end = end;
    query_search(query);
    return query->search.kind == CONTACT_GAP && query->search.first.contact.stop < before;
}

/* In a corner, the mover can come within the skin of one wall and then strike the other. A piece that lies
 * wholly behind the surface that was struck is no such wall, but the other side of a seam. */
static void find_wall(Query *query, Found *stopper)
{
    const Contact *contact = &stopper->contact;
    double instant = query->sweep.instant;
    if (finds_sooner(query, contact->enter - SEAM_INSTANTS * instant, contact->stop - instant) &&
        sticks_out(query, &query->search.first, stopper, contact->normal))
        *stopper = query->search.first;
}

/* Backed off from an edge, a round mover can be over the piece next to it, and nearer to that. */
static void find_nearest(Query *query, Found *stopper, double earliest)
{
    for (int i = 0; i < HANDOVER_LIMIT; i++) {
        double stop = stopper->contact.stop, instant = query->sweep.instant;
        if (stop < earliest - instant || stop == earliest ||
            !finds_sooner(query, greater(stop, earliest), stop > earliest ? stop - instant : stop))
            return;
        *stopper = query->search.first;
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

void corner_settle(Query *query, double earliest)
{
    Found stopper = query->search.first;
    ContactKind kind = query->search.kind;
    double rival = query->search.rival;
    bool round = query->sweep.kind == MOVER_OTHER && query->solid.radius > 0;
    if (!round && contact_near_edge(&stopper.contact)) {
        leave_groove(query, &stopper);
        if (kind == CONTACT_GAP && query->sweep.tolerance > 0 && is_buried(query, &stopper.contact))
            kind = CONTACT_NONE;
    }
    if (kind == CONTACT_HIT && greater(rival, earliest) < stopper.contact.stop - query->sweep.instant)
        find_wall(query, &stopper);
    if (round)
        find_nearest(query, &stopper, earliest);
    query->search.first = stopper;
    query->search.kind = kind;
}
