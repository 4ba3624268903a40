/* Meeting one piece: choosing its kernel, and keeping the contact in the search. */
#ifndef CAROM_MEET_H
#define CAROM_MEET_H

#include "geometry/other_wide.h"
#include "geometry/ray.h"
#include "geometry/sweep_wide.h"
#include "space/search.h"

typedef struct {
    WideSweep wide;
    const Sweep *sweep; /* from the shape's position: the world's own, or `shifted` */
    Sweep shifted;
    const Placed *placed;
    const Model *model;
    Search *search;
} Meeting;

INLINE void meeting_begin(Meeting *meeting, const Placed *placed, const Sweep *sweep, Search *search)
{
    meeting->sweep = sweep;
    if (!vec_equal(placed->position, vec_all(0))) {
        meeting->shifted = placed_sweep(placed, sweep);
        meeting->sweep = &meeting->shifted;
    }
    meeting->wide = wide_sweep(meeting->sweep);
    meeting->placed = placed;
    meeting->model = placed->shape->model;
    meeting->search = search;
}

INLINE bool comes_before(const Found *a, const Found *b)
{
    return a->id != b->id ? a->id < b->id : a->piece < b->piece;
}

static NOINLINE void keep_holder(Search *search, const Found *found, uint32_t contents)
{
    if (!search->held_contents || comes_before(found, &search->holder))
        search->holder = *found;
    search->held_contents |= contents;
    search->held_until = greater(search->held_until, found->contact.leave);
}

INLINE bool beats(const Search *search, ContactKind kind, const Found *found)
{
    if (kind != search->kind)
        return kind > search->kind && kind != CONTACT_PASSED;
    const Contact *ours = &found->contact, *theirs = &search->first.contact;
    double lead = kind == CONTACT_HIT ? theirs->enter - ours->enter : theirs->stop - ours->stop;
    return lead > 0 || (lead == 0 && comes_before(found, &search->first));
}

INLINE void keep_contact(const Meeting *meeting, ContactKind kind, const Found *found)
{
    Search *search = meeting->search;
    if (UNLIKELY(found->contact.enter < meeting->sweep->after)) {
        if (kind == CONTACT_HIT && found->contact.leave >= meeting->sweep->after)
            keep_holder(search, found, placed_contents(meeting->placed, found->piece));
    } else if (beats(search, kind, found)) {
        if (search->kind != CONTACT_NONE)
            search->rival = lesser(search->rival, search->first.contact.stop);
        search->kind = kind;
        search->first = *found;
        search->limit = lesser(search->limit, found->contact.enter);
    } else {
        search->rival = lesser(search->rival, found->contact.stop);
    }
}

static NOINLINE int meet_exactly(const Meeting *meeting, uint32_t piece, double limit, Contact *contact)
{
    TriangleSolid room;
    Convex solid = placed_piece(meeting->placed, piece, &room);
    return (int)sweep_convex(meeting->sweep, &solid, limit, contact);
}

/* Without back faces, a triangle counts only for a mover whose middle starts before it. */
INLINE bool faces_away(const Sweep *sweep, const Vec corners[3])
{
    Vec across = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    return vec_dot(across, vec_sub(sweep->from, corners[0])) < 0;
}

static NOINLINE int meet_triangle(const Meeting *meeting, uint32_t piece, double limit, Contact *contact)
{
    const Sweep *sweep = meeting->sweep;
    Vec corners[3];
    placed_corners(meeting->placed, piece, corners);
    if (!sweep->back_faces && faces_away(sweep, corners))
        return CONTACT_NONE;
    if (sweep->kind == MOVER_POINT)
        return (int)ray_triangle(sweep, corners, limit, contact);
    return sweep->kind == MOVER_BOX ? wide_triangle(sweep, &meeting->wide, corners, limit, contact)
                                    : other_triangle(sweep, corners, limit, contact);
}

static NOINLINE int meet_shape(const Meeting *meeting, double limit, Contact *contact)
{
    const carom_shape *shape = meeting->placed->shape;
    if (shape->kind != SHAPE_BOX || meeting->placed->turned || meeting->sweep->kind == MOVER_OTHER)
        return CONTACT_UNSURE;
    Brush brush = {.box = bounds_around(shape->center, shape->half)};
    const PlaneBlock none = {0};
    return wide_brush(meeting->sweep, &meeting->wide, meeting->sweep->kind == MOVER_POINT, &brush, &none,
                      limit, contact);
}

/* `mover` is the sweep's kind, as a constant where the caller knows it. */
INLINE void meet_piece(const Meeting *meeting, uint32_t piece, MoverKind mover, double limit)
{
    const Model *model = meeting->model;
    Found found;
    int kind = CONTACT_UNSURE;
    if (!model) {
        kind = meet_shape(meeting, limit, &found.contact);
    } else if (piece >= model->brushes.list.count) {
        kind = meet_triangle(meeting, piece, limit, &found.contact);
    } else if (!meeting->placed->turned) {
        const Brush *brush = &model->brushes.list.items[piece];
        const PlaneBlock *blocks = brush_blocks(&model->brushes, brush);
        kind = mover == MOVER_OTHER
                   ? other_brush(meeting->sweep, &meeting->wide, brush, blocks, limit, &found.contact)
                   : wide_brush(meeting->sweep, &meeting->wide, mover == MOVER_POINT, brush, blocks, limit,
                                &found.contact);
    }
    if (UNLIKELY(kind == CONTACT_UNSURE))
        kind = meet_exactly(meeting, piece, limit, &found.contact);
    if (kind == CONTACT_NONE)
        return;
    found.id = meeting->placed->id;
    found.body = meeting->placed->body;
    found.piece = piece;
    keep_contact(meeting, (ContactKind)kind, &found);
}

#endif
