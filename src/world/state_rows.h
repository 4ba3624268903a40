/* Bodies, trigger overlaps and contacts as rows of numbers, the form in which a snapshot passes them between
 * Lua and C. Lua has checked the numbers of a row, but not whether its bodies still exist. */
#ifndef CAROM_STATE_ROWS_H
#define CAROM_STATE_ROWS_H

#include "world/world.h"

/* The columns of each kind of row:
 *
 *     overlap   visitor, trigger, touched
 *     contact   kind, first body, second body, fraction, contents, surface, hit, start_solid, all_solid,
 *               moved, the vectors position, normal, point and velocity, and piece
 *     template  shape, contents, mask, and the vector scale: what many bodies have in common
 *     body      its place in Lua's list of slots, its template counted from 1, flags, position, rotation,
 *               its owner's id, its ground's id, the time of its next think, and its slot
 *
 * An overlap or a contact that C writes names bodies by id, and one that C reads names them by slot. Where
 * there is no slot, a row has the id, negated: for the second body of a contact if that has been removed,
 * and for a body that is yet to be made. */
enum { OVERLAP_ROW = 3, CONTACT_ROW = 23, TEMPLATE_ROW = 6, BODY_ROW = 14 };
enum { BODY_PLACE_COLUMN = 0, BODY_SLOT_COLUMN = 13 };

/* The body in a slot, or NO_BODY if the number is not a slot in use. */
INLINE carom_body row_body(const carom_world *world, double slot)
{
    bool in_use = slot >= 0 && slot < (double)world->bodies.count && world_body(world, (carom_body)slot)->id;
    return in_use ? (carom_body)slot : NO_BODY;
}

void row_from_overlap(const TriggerOverlap *overlap, double row[OVERLAP_ROW]);
void row_from_contact(const carom_contact *contact, double row[CONTACT_ROW]);

/* These give false if a slot is not in use. */
bool row_to_overlap(const carom_world *world, const double row[OVERLAP_ROW], TriggerOverlap *overlap);
bool row_to_contact(const carom_world *world, const double row[CONTACT_ROW], carom_contact *contact);

typedef ARRAY(Body) BodyTemplates;

/* A shape is not a number, so it comes apart from its row. The template does not retain it. */
Body row_to_template(carom_shape *shape, const double row[TEMPLATE_ROW]);

typedef enum { ROW_PUT, ROW_NO_TEMPLATE, ROW_NO_BODY, ROW_NO_MEMORY } RowStatus;

/* Puts a body of a copy (see state.h) into the state that a row gives, making it if need be, and sets `slot`
 * to it. The row's template is used as scratch: its other members are overwritten. */
RowStatus row_put_body(carom_world *world, const double row[BODY_ROW], BodyTemplates *templates,
                       carom_body *slot);

#endif
