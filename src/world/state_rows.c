#include "world/state_rows.h"

#include "world/state.h"

static Vec vec_from(const double *numbers)
{
    return vec(numbers[0], numbers[1], numbers[2]);
}

void row_from_overlap(const TriggerOverlap *overlap, double row[OVERLAP_ROW])
{
    row[0] = (double)overlap->visitor.id;
    row[1] = (double)overlap->trigger.id;
    row[2] = overlap->touched;
}

bool row_to_overlap(const carom_world *world, const double row[OVERLAP_ROW], TriggerOverlap *overlap)
{
    carom_body visitor = row_body(world, row[0]), trigger = row_body(world, row[1]);
    if (visitor == NO_BODY || trigger == NO_BODY)
        return false;
    *overlap =
        (TriggerOverlap){world_reference(world, visitor), world_reference(world, trigger), row[2] != 0};
    return true;
}

void row_from_contact(const carom_contact *contact, double row[CONTACT_ROW])
{
    const carom_hit *hit = &contact->hit;
    double numbers[] = {contact->kind, contact->ids[0], contact->ids[1],  hit->fraction,  hit->contents,
                        hit->surface,  hit->hit,        hit->start_solid, hit->all_solid, hit->moved};
    Vec vectors[] = {hit->position, hit->normal, hit->point, hit->moved ? hit->velocity : vec_all(0)};
    static_assert(sizeof numbers + sizeof vectors == (CONTACT_ROW - 1) * sizeof(double), "the piece is last");
    memcpy(row, numbers, sizeof numbers);
    memcpy(row + COUNT_OF(numbers), vectors, sizeof vectors);
    row[CONTACT_ROW - 1] = hit->piece;
}

bool row_to_contact(const carom_world *world, const double row[CONTACT_ROW], carom_contact *contact)
{
    carom_body first = row_body(world, row[1]), second = row_body(world, row[2]);
    bool second_removed = row[2] < 0;
    if (first == NO_BODY || (second == NO_BODY && !second_removed))
        return false;
    double first_id = (double)world_body(world, first)->id;
    double second_id = second_removed ? -row[2] : (double)world_body(world, second)->id;
    carom_hit hit = {.fraction = row[3],
                     .contents = (uint32_t)row[4],
                     .surface = (uint32_t)row[5],
                     .hit = row[6] != 0,
                     .start_solid = row[7] != 0,
                     .all_solid = row[8] != 0,
                     .moved = row[9] != 0,
                     .position = vec_from(row + 10),
                     .normal = vec_from(row + 13),
                     .point = vec_from(row + 16),
                     .velocity = vec_from(row + 19),
                     .piece = (uint32_t)row[22],
                     .body = second};
    *contact = (carom_contact){(int32_t)row[0], {first, second}, {first_id, second_id}, hit};
    return true;
}

Body row_to_template(carom_shape *shape, const double row[TEMPLATE_ROW])
{
    return (Body){
        .shape = shape, .contents = (uint32_t)row[1], .mask = (uint32_t)row[2], .scale = vec_from(row + 3)};
}

RowStatus row_put_body(carom_world *world, const double row[BODY_ROW], BodyTemplates *templates,
                       carom_body *slot)
{
    if (!(row[1] >= 1 && row[1] <= (double)templates->count))
        return ROW_NO_TEMPLATE;
    Body *wanted = &templates->items[(size_t)row[1] - 1];
    wanted->flags = (uint8_t)row[2];
    wanted->pose = (Pose){vec_from(row + 3), {row[6], row[7], row[8], row[9]}};
    wanted->owner = (int64_t)row[10];
    wanted->ground = (int64_t)row[11];
    double named = row[BODY_SLOT_COLUMN];
    *slot = named < 0
                ? carom_body_create(world, (int64_t)-named, wanted->pose.position, wanted->pose.rotation, 0)
                : row_body(world, named);
    if (*slot == NO_BODY)
        return named < 0 ? ROW_NO_MEMORY : ROW_NO_BODY;
    bool put = state_put_body(world, *slot, wanted) && carom_body_set_think(world, *slot, row[12]);
    return put ? ROW_PUT : ROW_NO_MEMORY;
}
