/* To be clear of a convex piece is to be beyond one of its separating planes. A candidate is the shortest
 * shift that clears a few chosen planes. The nearest candidate is tried; if a piece still holds it, each
 * plane of that piece makes a new one. These are always farther, so the first free candidate is the nearest
 * of all.
 *
 * A curved surface has no list of planes. There the plane is turned, step by step, until it touches the
 * surface where the candidate lies. */
#include "mover/depenetrate.h"

#include "collide/sat.h"
#include "collide/distance.h"
#include "world/query_parts.h"

/* The search gives up when it holds this many candidates. */
enum { CANDIDATE_LIMIT = 1 << 17 };

/* After this many turns a candidate stays as it is: clear of its pieces, if not quite the nearest. */
enum { TURN_LIMIT = 64 };

/* Unit normals that span less than this area or volume are as good as dependent. */
static const double DEPENDENT = 1e-7;

/* The shifts s with dot(normal, s) >= depth clear the piece. */
typedef struct {
    Vec normal;
    double depth;
    carom_body body;
    uint32_t piece, part;
    bool curved;
} Exit;

/* Only the exits that the shift lies on are kept, which are at most three. */
typedef struct {
    Vec shift;
    double length;
    int count;
    Exit exits[3];
} Candidate;

typedef struct {
    Query *query;
    Vec start;
    ARRAY(Candidate) waiting; /* a heap, by length */
    ARRAY(Candidate) tried;   /* in order of length */
    Candidate parent;
    Exit exit; /* the piece that holds the parent */
    bool complete;
} Escape;

/* The shortest shift that lies on all the candidate's exits. False if they are dependent. */
static bool intersect_exits(Candidate *candidate)
{
    const Exit *exits = candidate->exits;
    Vec a = exits[0].normal, shift = vec_scale(a, exits[0].depth);
    for (int i = 1; i < candidate->count; i++) {
        Vec across = vec_cross(a, exits[1].normal), way = i == 1 ? vec_cross(across, a) : across;
        way = vec_unit(way);
        double gain = vec_dot(way, exits[i].normal);
        if (fabs(gain) < DEPENDENT)
            return false;
        shift = vec_along(shift, way, (exits[i].depth - vec_dot(shift, exits[i].normal)) / gain);
    }
    candidate->shift = shift;
    candidate->length = vec_length(shift);
    return true;
}

static bool clears(Vec shift, const Exit *exits, int count, double noise)
{
    for (int i = 0; i < count; i++)
        if (vec_dot(shift, exits[i].normal) < exits[i].depth - noise)
            return false;
    return true;
}

/* The shortest shift that clears up to four exits lies on some three or fewer of them. */
static bool solve(const Exit *exits, int count, double noise, Candidate *best)
{
    best->length = INFINITY;
    for (unsigned chosen = 1; chosen < 1U << count && chosen != 0xf; chosen++) {
        Candidate candidate = {.count = 0};
        for (int i = 0; i < count; i++)
            if (chosen >> i & 1)
                candidate.exits[candidate.count++] = exits[i];
        if (intersect_exits(&candidate) && candidate.length < best->length - noise &&
            clears(candidate.shift, exits, count, noise))
            *best = candidate;
    }
    return best->length < INFINITY;
}

typedef struct {
    Convex mover, piece; /* the mover is at the start */
    TriangleSolid room;
} Pair;

static void load_pair(const Escape *escape, const Exit *exit, Pair *pair)
{
    Instance instance;
    query_instance(escape->query, exit->body, &instance);
    Query alone;
    const Query *query = escape->query;
    if (query->compound) {
        query_part(query, exit->part, &alone);
        query = &alone;
    }
    Sweep sweep = query->sweep;
    sweep.from = vec_sub(vec_add(escape->start, query->offset), instance.position);
    pair->mover = sweep_mover(&sweep, 0);
    pair->piece = instance_piece(&instance, exit->piece, &pair->room);
}

/* Solids are closed for a point, so it must go a little farther than touching. */
static double depth_of(const Escape *escape, double distance)
{
    return greater(-4 * escape->query->sweep.tolerance, 0) - distance;
}

static void turn_exit(const Escape *escape, Exit *exit, Vec shift)
{
    Pair pair;
    load_pair(escape, exit, &pair);
    exit->normal = distance_between(&pair.mover, shift, &pair.piece, exit->normal).normal;
    exit->depth = depth_of(escape, sat_gap(&pair.mover, &pair.piece, exit->normal));
}

/* A turned exit still has the candidate beyond it, so each round can only shorten the shift. */
static void settle(const Escape *escape, Exit *exits, int count, Candidate *candidate)
{
    double noise = escape->query->sweep.noise;
    for (int turn = 0; turn < TURN_LIMIT; turn++) {
        for (int i = 0; i < count; i++)
            if (exits[i].curved)
                turn_exit(escape, &exits[i], candidate->shift);
        Candidate next;
        if (!solve(exits, count, noise, &next) || next.length > candidate->length - noise)
            return;
        *candidate = next;
    }
}

static bool push(Escape *escape, const Candidate *candidate)
{
    if (!ARRAY_PUSH(escape->waiting, *candidate))
        return false;
    Candidate *heap = escape->waiting.items;
    size_t at = escape->waiting.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].length > candidate->length; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = *candidate;
    return true;
}

static Candidate pop(Escape *escape)
{
    Candidate *heap = escape->waiting.items, first = heap[0];
    size_t last = --escape->waiting.count, at = 0;
    for (size_t child = 1; child < last; at = child, child = 2 * at + 1) {
        child += child + 1 < last && heap[child + 1].length < heap[child].length;
        if (heap[child].length >= heap[last].length)
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[last];
    return first;
}

/* An AxisVisitor. */
static bool branch(void *context, Vec normal, double distance)
{
    Escape *escape = context;
    Exit exits[4] = {escape->exit};
    exits[0].normal = normal;
    exits[0].depth = depth_of(escape, distance);
    int count = 1;
    bool curved = exits[0].curved;
    for (; count <= escape->parent.count; count++) {
        exits[count] = escape->parent.exits[count - 1];
        curved |= exits[count].curved;
    }
    Candidate candidate;
    if (!solve(exits, count, escape->query->sweep.noise, &candidate))
        return true;
    if (curved)
        settle(escape, exits, count, &candidate);
    escape->complete = push(escape, &candidate);
    return escape->complete && escape->waiting.count < CANDIDATE_LIMIT;
}

static void branch_toward(Escape *escape, const Pair *pair, Vec direction)
{
    Vec normal = vec_unit(direction);
    if (escape->complete && vec_dot(normal, normal) > 0)
        branch(escape, normal, sat_gap(&pair->mover, &pair->piece, normal));
}

/* A curved surface is started on from where it is nearest, from all round, and where segments cross. */
static void branch_around(Escape *escape, const Pair *pair)
{
    branch_toward(escape, pair,
                  distance_between(&pair->mover, escape->parent.shift, &pair->piece, vec_all(0)).normal);
    Vec across = vec_cross(pair->mover.basis.x, pair->piece.basis.x);
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int axis = 0; axis < 3; axis++)
            branch_toward(escape, pair, vec_axis((escape->query->world->up + axis) % 3, sign));
        branch_toward(escape, pair, vec_scale(across, sign));
    }
}

static void expand(Escape *escape, const Hit *holder)
{
    Pair pair;
    escape->exit = (Exit){.body = holder->body, .piece = holder->piece, .part = holder->part};
    load_pair(escape, &escape->exit, &pair);
    escape->exit.curved = pair.mover.radius + pair.piece.radius > 0;
    if (sat_all_axes(&pair.mover, &pair.piece, branch, escape) && escape->exit.curved)
        branch_around(escape, &pair);
}

static bool is_among(const Exit *exit, const Candidate *candidate)
{
    for (int i = 0; i < candidate->count; i++)
        if (exit->curved
                ? exit->body == candidate->exits[i].body && exit->piece == candidate->exits[i].piece &&
                      exit->part == candidate->exits[i].part
                : vec_equal(exit->normal, candidate->exits[i].normal))
            return true;
    return false;
}

/* The same planes are reached in many orders, and from many pieces of one wall. */
static bool was_tried(const Escape *escape, const Candidate *candidate)
{
    double near = escape->query->sweep.skin * TOUCH_SHARE / 8;
    for (size_t i = escape->tried.count;
         i-- > 0 && escape->tried.items[i].length > candidate->length - near;) {
        const Candidate *old = &escape->tried.items[i];
        double apart = vec_length(vec_sub(old->shift, candidate->shift));
        bool same = old->count == candidate->count;
        for (int j = 0; same && j < old->count; j++)
            same = apart <= (old->exits[j].curved ? near : escape->query->sweep.noise) &&
                   is_among(&old->exits[j], candidate);
        if (same)
            return true;
    }
    return false;
}

static EscapeStatus search(Escape *escape, size_t tries, Vec *position)
{
    while (query_contents(escape->query, vec_add(escape->start, escape->parent.shift))) {
        if (escape->tried.count == tries || escape->waiting.count >= CANDIDATE_LIMIT)
            return ESCAPE_NONE;
        expand(escape, &escape->query->collector.holder);
        if (!escape->complete || !ARRAY_PUSH(escape->tried, escape->parent))
            return ESCAPE_NO_MEMORY;
        do {
            if (escape->waiting.count == 0)
                return ESCAPE_NONE;
            escape->parent = pop(escape);
        } while (was_tried(escape, &escape->parent));
    }
    *position = vec_add(escape->start, escape->parent.shift);
    return ESCAPE_FOUND;
}

EscapeStatus depenetrate(Query *query, size_t tries, Vec *position)
{
    Escape escape = {.query = query, .start = *position, .complete = true};
    EscapeStatus status = search(&escape, tries, position);
    ARRAY_FREE(escape.waiting);
    ARRAY_FREE(escape.tried);
    return status;
}
