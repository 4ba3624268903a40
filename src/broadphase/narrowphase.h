/* The narrowphase: tests a sweep against one piece with the kernel that suits the pair, and gives the contact
 * to the hit collector. Like kernels.h, it is compiled once for each instruction set. */
#ifndef CAROM_BROADPHASE_NARROWPHASE_H
#define CAROM_BROADPHASE_NARROWPHASE_H

#include "collide/convex_cast_triangle.h"
#include "collide/ray.h"
#include "collide/sweep_wide.h"
#include "broadphase/heightfield_search.h"
#include "broadphase/query.h"

typedef struct {
    WideSweep wide;
    const Sweep *sweep; /* from the shape's position: the world's own, or `shifted` */
    Sweep shifted;
    const Instance *instance;
    HitCollector *collector;
    const BrushSet *brushes;
    size_t upright_brushes; /* the pieces below this number are brushes that are not turned */
} Narrowphase;

INLINE void narrowphase_begin(Narrowphase *phase, const Instance *instance, const Sweep *sweep,
                              HitCollector *collector)
{
    const Model *model = instance->shape->model;
    phase->sweep = sweep;
    if (instance->shifted) {
        phase->shifted = instance_sweep(instance, sweep);
        phase->sweep = &phase->shifted;
    }
    phase->wide = wide_sweep(phase->sweep);
    phase->instance = instance;
    phase->collector = collector;
    phase->brushes = model ? &model->brushes : NULL;
    phase->upright_brushes = model && !instance->turned ? model->brushes.list.count : 0;
}

INLINE bool comes_before(const Instance *instance, uint32_t piece, const Hit *other)
{
    return instance->id != other->id ? instance->id < other->id
                                     : shape_precedes(instance->shape, piece, other->piece);
}

static NOINLINE void keep_holder(const Narrowphase *phase, uint32_t piece, double enter, double leave)
{
    HitCollector *collector = phase->collector;
    const Instance *instance = phase->instance;
    if (!collector->held_contents || comes_before(instance, piece, &collector->holder))
        collector->holder = (Hit){{enter, leave, .plane = NO_PLANE}, instance->id, instance->body, piece, 0};
    collector->held_contents |= instance_contents(instance, piece);
    collector->held_until = greater(collector->held_until, leave);
}

INLINE bool beats_first_hit(const Narrowphase *phase, uint32_t piece, ContactKind kind, const Contact *ours)
{
    const HitCollector *collector = phase->collector;
    if (kind != collector->kind)
        return kind > collector->kind && kind != CONTACT_PASSED;
    const Contact *theirs = &collector->first.contact;
    double lead = kind == CONTACT_HIT ? theirs->enter - ours->enter : theirs->stop - ours->stop;
    return lead > 0 || (lead == 0 && comes_before(phase->instance, piece, &collector->first));
}

INLINE void keep_contact(const Narrowphase *phase, uint32_t piece, ContactKind kind, const Contact *contact)
{
    HitCollector *collector = phase->collector;
    if (kind == CONTACT_NONE)
        return;
    if (UNLIKELY(contact->enter < phase->sweep->after)) {
        if (kind == CONTACT_HIT && contact->leave >= phase->sweep->after)
            keep_holder(phase, piece, contact->enter, contact->leave);
    } else if (beats_first_hit(phase, piece, kind, contact)) {
        collector->rival = lesser(collector->rival, collector->first.contact.stop);
        collector->kind = kind;
        collector->first = (Hit){*contact, phase->instance->id, phase->instance->body, piece, 0};
        collector->limit = lesser(collector->limit, contact->enter);
    } else {
        collector->rival = lesser(collector->rival, contact->stop);
    }
}

static NOINLINE void narrowphase_exact(const Narrowphase *phase, uint32_t piece)
{
    TriangleSolid room;
    Contact contact;
    Convex solid = instance_piece(phase->instance, piece, &room);
    keep_contact(phase, piece, convex_cast(phase->sweep, &solid, phase->collector->limit, &contact),
                 &contact);
}

/* Takes the answer of a wide kernel, or falls back on the exact cast where that was unsure. */
INLINE void keep_wide_contact(const Narrowphase *phase, uint32_t piece, int kind, const Contact *contact)
{
    if (UNLIKELY(kind == CONTACT_UNSURE))
        narrowphase_exact(phase, piece);
    else
        keep_contact(phase, piece, (ContactKind)kind, contact);
}

/* `mover` is the sweep's kind, as a constant. `blocks` is NULL if the brush is only its box. */
INLINE void narrowphase_brush(const Narrowphase *phase, uint32_t piece, MoverKind mover, const Brush *brush,
                              const PlaneBlock *blocks)
{
    const Sweep *sweep = phase->sweep;
    double limit = phase->collector->limit;
    Contact contact = {0};
    int kind = mover == MOVER_CONVEX
                   ? convex_cast_brush(sweep, &phase->wide, brush, blocks, limit, &contact)
                   : wide_brush(sweep, &phase->wide, mover == MOVER_POINT, brush, blocks, limit, &contact);
    keep_wide_contact(phase, piece, kind, &contact);
}

/* Without back faces, a triangle counts only for a mover whose middle starts before it. */
INLINE bool faces_away(const Sweep *sweep, const Vec corners[3])
{
    Vec across = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    return vec_dot(across, vec_sub(sweep->from, corners[0])) < 0;
}

INLINE void narrowphase_triangle(const Narrowphase *phase, uint32_t piece, MoverKind mover,
                                 const Vec corners[3])
{
    const Sweep *sweep = phase->sweep;
    double limit = phase->collector->limit;
    Contact contact = {0};
    if (UNLIKELY(!sweep->back_faces) && faces_away(sweep, corners))
        return;
    int kind = mover == MOVER_POINT ? (int)ray_triangle(sweep, corners, limit, &contact)
               : mover == MOVER_BOX ? wide_triangle(sweep, &phase->wide, corners, limit, &contact)
                                    : convex_cast_triangle(sweep, corners, limit, &contact);
    keep_wide_contact(phase, piece, kind, &contact);
}

/* Defines a BvhVisitor for the pieces of a model. Each sort of piece is a function of its own, so that the
 * commonest, a plain box, pays nothing for the others. */
#define PIECE_VISITOR(name, mover)                                                                    \
    static NOINLINE void name##_slanted(const Narrowphase *phase, uint32_t piece, const Brush *brush) \
    {                                                                                                 \
        narrowphase_brush(phase, piece, mover, brush, brush_blocks(phase->brushes, brush));           \
    }                                                                                                 \
    static NOINLINE void name##_triangle(const Narrowphase *phase, uint32_t piece)                    \
    {                                                                                                 \
        Vec corners[3];                                                                               \
        instance_model_triangle(phase->instance, piece, corners);                                     \
        narrowphase_triangle(phase, piece, mover, corners);                                           \
    }                                                                                                 \
    static NOINLINE void name##_plain(const Narrowphase *phase, uint32_t piece, const Brush *brush)   \
    {                                                                                                 \
        narrowphase_brush(phase, piece, mover, brush, NULL);                                          \
    }                                                                                                 \
    static inline void name(void *context, uint32_t piece)                                            \
    {                                                                                                 \
        const Narrowphase *phase = context;                                                           \
        if (piece < phase->upright_brushes) {                                                         \
            const Brush *brush = &phase->brushes->list.items[piece];                                  \
            if (brush->blocks)                                                                        \
                name##_slanted(phase, piece, brush);                                                  \
            else                                                                                      \
                name##_plain(phase, piece, brush);                                                    \
        } else if (piece < phase->brushes->list.count) {                                              \
            narrowphase_exact(phase, piece);                                                          \
        } else {                                                                                      \
            name##_triangle(phase, piece);                                                            \
        }                                                                                             \
    }

PIECE_VISITOR(narrowphase_point, MOVER_POINT)
PIECE_VISITOR(narrowphase_box, MOVER_BOX)
PIECE_VISITOR(narrowphase_convex, MOVER_CONVEX)

static BvhVisitor *const piece_visitors[] = {narrowphase_point, narrowphase_box, narrowphase_convex};

/* A BvhVisitor for the pieces of any composite. Triangles and aligned boxes get the wide kernels. */
static void narrowphase_any_piece(void *context, uint32_t piece)
{
    const Narrowphase *phase = context;
    const Instance *instance = phase->instance;
    MoverKind mover = phase->sweep->kind;
    Vec corners[3];
    if (instance_triangle(instance, piece, corners)) {
        narrowphase_triangle(phase, piece, mover, corners);
        return;
    }
    Convex solid = instance->shape->ops->convex(instance->shape, piece, instance->up);
    if (!solid.aligned || instance->turned) {
        narrowphase_exact(phase, piece);
        return;
    }
    Brush brush = {.box = bounds_around(solid.origin, convex_half(&solid))};
    narrowphase_brush(phase, piece, mover, &brush, NULL);
}

static NOINLINE void narrowphase_composite(Narrowphase *phase, BvhTraversal *traverse)
{
    const Instance *instance = phase->instance;
    PieceQuery query = {.swept = instance_swept_aabb(instance, sweep_aabb(phase->sweep)),
                        .mask = instance_mask(instance, phase->collector->mask),
                        .limit = &phase->collector->limit,
                        .start = phase->sweep->after,
                        .visitor = narrowphase_any_piece,
                        .context = phase,
                        .traverse = traverse,
                        .up = instance->up};
    instance->shape->ops->visit_pieces(instance->shape, &query);
}

/* A TriangleVisitor. */
static void narrowphase_field_triangle(void *context, uint32_t piece, Vec corners[3])
{
    const Narrowphase *phase = context;
    instance_turn_triangle(phase->instance, corners);
    narrowphase_triangle(phase, piece, phase->sweep->kind, corners);
}

static NOINLINE void narrowphase_field(Narrowphase *phase)
{
    const Instance *instance = phase->instance;
    const Sweep *sweep = phase->sweep;
    SweptAabb swept = instance_swept_aabb(instance, sweep_aabb(sweep));
    FieldSearch search;
    field_search_begin(&search, instance->shape->field, instance->up, &phase->collector->limit,
                       narrowphase_field_triangle, phase);
    if (sweep->kind == MOVER_CONVEX && !instance->turned)
        search.radius = sweep->solid->radius;
    if (instance_mask(instance, phase->collector->mask) & CAROM_SOLID)
        field_search(&search, &swept);
}

/* Tests the whole of any shape that is not a Model. */
static NOINLINE void narrowphase_shape(Narrowphase *phase, BvhTraversal *traverse)
{
    const carom_shape *shape = phase->instance->shape;
    MoverKind mover = phase->sweep->kind;
    if (shape->kind == SHAPE_BOX && !phase->instance->turned && mover != MOVER_CONVEX) {
        Brush brush = {.box = bounds_around(shape->center, shape->half)};
        narrowphase_brush(phase, 0, mover == MOVER_POINT ? MOVER_POINT : MOVER_BOX, &brush, NULL);
    } else if (shape->field) {
        narrowphase_field(phase);
    } else if (shape_is_composite(shape)) {
        narrowphase_composite(phase, traverse);
    } else {
        narrowphase_exact(phase, 0);
    }
}

/* One piece of any shape. */
INLINE void narrowphase_piece(Narrowphase *phase, uint32_t piece)
{
    const carom_shape *shape = phase->instance->shape;
    if (shape->model)
        piece_visitors[phase->sweep->kind](phase, piece);
    else if (shape_is_composite(shape))
        narrowphase_any_piece(phase, piece);
    else
        narrowphase_shape(phase, NULL);
}

#endif
