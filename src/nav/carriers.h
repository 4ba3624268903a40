/* Links through jump pads and teleporters. They act as soon as they are touched, so each link starts at a
 * node outside, and is proved from the point where the walk or the fall from there first meets the trigger.
 */
#ifndef CAROM_NAV_CARRIERS_H
#define CAROM_NAV_CARRIERS_H

#include "nav/rim.h"

void carriers_link(Rim *rim);

#endif
