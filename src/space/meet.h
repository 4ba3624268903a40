/* Meeting one piece: choosing its kernel, and keeping the contact in the search. */
#ifndef CAROM_MEET_H
#define CAROM_MEET_H

#include "geometry/other_triangle.h"
#include "geometry/ray.h"
#include "geometry/sweep_wide.h"
#include "space/search.h"

typedef struct {
    WideSweep wide;
    const Sweep *sweep; /* from the shape's position: the world's own, or `shifted` */
    Sweep shifted;
    const Placed *placed;
    Search *search;
    const BrushSet *brushes;
    size_t upright_brushes; /* the pieces below this number are brushes that are not turned */
} Meeting;

INLINE void meeting_begin(Meeting *meeting, const Placed *placed, const Sweep *sweep, Search *search)
{
    const Model *model = placed->shape->model;
    meeting->sweep = sweep;
    if (placed->shifted) {
        meeting->shifted = placed_sweep(placed, sweep);
        meeting->sweep = &meeting->shifted;
    }
    meeting->wide = wide_sweep(meeting->sweep);
    meeting->placed = placed;
    meeting->search = search;
    meeting->brushes = model ? &model->brushes : NULL;
    meeting->upright_brushes = model && !placed->turned ? model->brushes.list.count : 0;
}

INLINE bool comes_before(const Placed *placed, uint32_t piece, const Found *other)
{
    return placed->id != other->id ? placed->id < other->id : piece < other->piece;
}

static NOINLINE void keep_holder(const Meeting *meeting, uint32_t piece, double enter, double leave)
{
    Search *search = meeting->search;
    const Placed *placed = meeting->placed;
    if (!search->held_contents || comes_before(placed, piece, &search->holder))
        search->holder = (Found){{enter, leave, .plane = NO_PLANE}, placed->id, placed->body, piece};
    search->held_contents |= placed_contents(placed, piece);
    search->held_until = greater(search->held_until, leave);
}

INLINE bool beats(const Meeting *meeting, uint32_t piece, ContactKind kind, const Contact *ours)
{
    const Search *search = meeting->search;
    if (kind != search->kind)
        return kind > search->kind && kind != CONTACT_PASSED;
    const Contact *theirs = &search->first.contact;
    double lead = kind == CONTACT_HIT ? theirs->enter - ours->enter : theirs->stop - ours->stop;
    return lead > 0 || (lead == 0 && comes_before(meeting->placed, piece, &search->first));
}

INLINE void keep_contact(const Meeting *meeting, uint32_t piece, ContactKind kind, const Contact *contact)
{
    Search *search = meeting->search;
    if (kind == CONTACT_NONE)
        return;
    if (UNLIKELY(contact->enter < meeting->sweep->after)) {
        if (kind == CONTACT_HIT && contact->leave >= meeting->sweep->after)
            keep_holder(meeting, piece, contact->enter, contact->leave);
    } else if (beats(meeting, piece, kind, contact)) {
        search->rival = lesser(search->rival, search->first.contact.stop);
        search->kind = kind;
        search->first = (Found){*contact, meeting->placed->id, meeting->placed->body, piece};
        search->limit = lesser(search->limit, contact->enter);
    } else {
        search->rival = lesser(search->rival, contact->stop);
    }
}

static NOINLINE void meet_exactly(const Meeting *meeting, uint32_t piece)
{
    TriangleSolid room;
    Contact contact;
    Convex solid = placed_piece(meeting->placed, piece, &room);
    keep_contact(meeting, piece, sweep_convex(meeting->sweep, &solid, meeting->search->limit, &contact),
                 &contact);
}

/* Takes the answer of a wide kernel. */
INLINE void settle(const Meeting *meeting, uint32_t piece, int kind, const Contact *contact)
{
    if (UNLIKELY(kind == CONTACT_UNSURE))
        meet_exactly(meeting, piece);
    else
        keep_contact(meeting, piece, (ContactKind)kind, contact);
}

/* `mover` is the sweep's kind, as a constant. `blocks` is NULL if the brush is only its box. */
INLINE void meet_brush(const Meeting *meeting, uint32_t piece, MoverKind mover, const Brush *brush,
                       const PlaneBlock *blocks)
{
    const Sweep *sweep = meeting->sweep;
    double limit = meeting->search->limit;
    Contact contact = {0};
    int kind = mover == MOVER_OTHER
                   ? other_brush(sweep, &meeting->wide, brush, blocks, limit, &contact)
                   : wide_brush(sweep, &meeting->wide, mover == MOVER_POINT, brush, blocks, limit, &contact);
    settle(meeting, piece, kind, &contact);
}

/* Without back faces, a triangle counts only for a mover whose middle starts before it. */
INLINE bool faces_away(const Sweep *sweep, const Vec corners[3])
{
    Vec across = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    return vec_dot(across, vec_sub(sweep->from, corners[0])) < 0;
}

INLINE void meet_triangle(const Meeting *meeting, uint32_t piece, MoverKind mover)
{
    const Sweep *sweep = meeting->sweep;
    double limit = meeting->search->limit;
    Vec corners[3];
    Contact contact = {0};
    placed_corners(meeting->placed, piece, corners);
    if (UNLIKELY(!sweep->back_faces) && faces_away(sweep, corners))
        return;
    int kind = mover == MOVER_POINT ? (int)ray_triangle(sweep, corners, limit, &contact)
               : mover == MOVER_BOX ? wide_triangle(sweep, &meeting->wide, corners, limit, &contact)
                                    : other_triangle(sweep, corners, limit, &contact);
    settle(meeting, piece, kind, &contact);
}

static NOINLINE void meet_shape(const Meeting *meeting)
{
    const carom_shape *shape = meeting->placed->shape;
    Brush brush = {.box = bounds_around(shape->center, shape->half)};
    if (shape->kind != SHAPE_BOX || meeting->placed->turned || meeting->sweep->kind == MOVER_OTHER)
        meet_exactly(meeting, 0);
    else
        meet_brush(meeting, 0, meeting->sweep->kind == MOVER_POINT ? MOVER_POINT : MOVER_BOX, &brush, NULL);
}

/* Defines a TreeVisitor for the pieces of a model. Each sort of piece is a function of its own, so that the
 * commonest, a plain box, pays nothing for the others. */
#define PIECE_VISITOR(name, mover)                                                                  \
    static NOINLINE void name##_slanted(const Meeting *meeting, uint32_t piece, const Brush *brush) \
    {                                                                                               \
        meet_brush(meeting, piece, mover, brush, brush_blocks(meeting->brushes, brush));            \
    }                                                                                               \
    static NOINLINE void name##_triangle(const Meeting *meeting, uint32_t piece)                    \
    {                                                                                               \
        meet_triangle(meeting, piece, mover);                                                       \
    }                                                                                               \
    static NOINLINE void name##_plain(const Meeting *meeting, uint32_t piece, const Brush *brush)   \
    {                                                                                               \
        meet_brush(meeting, piece, mover, brush, NULL);                                             \
    }                                                                                               \
    static inline void name(void *context, uint32_t piece)                                          \
    {                                                                                               \
        const Meeting *meeting = context;                                                           \
        if (piece < meeting->upright_brushes) {                                                     \
            const Brush *brush = &meeting->brushes->list.items[piece];                              \
            if (brush->blocks)                                                                      \
                name##_slanted(meeting, piece, brush);                                              \
            else                                                                                    \
                name##_plain(meeting, piece, brush);                                                \
        } else if (piece < meeting->brushes->list.count) {                                          \
            meet_exactly(meeting, piece);                                                           \
        } else {                                                                                    \
            name##_triangle(meeting, piece);                                                        \
        }                                                                                           \
    }

PIECE_VISITOR(meet_with_point, MOVER_POINT)
PIECE_VISITOR(meet_with_box, MOVER_BOX)
PIECE_VISITOR(meet_with_other, MOVER_OTHER)

static TreeVisitor *const piece_visitors[] = {meet_with_point, meet_with_box, meet_with_other};

#endif
