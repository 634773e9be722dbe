"""Position-based contacts (Weiss et al., 2017): no step may bring two discs into overlap.

Each contact is a half-plane for the step of one disc relative to another. A few rounds of
Gauss-Seidel relaxation meet them all nearly enough, together with walls and top speeds.
"""

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.avoidance.neighbours import MOST_NEIGHBOURS, Neighbours
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.codes import WALKER
from gamepath.crowd.records import Record, Records, fields
from gamepath.level.walking.lattice import Lattice, Pair, clamp, length, to_cells, to_pixels

_ROUNDS = 3
_CONTACT = np.dtype(
    [
        *fields(np.int32, "other"),
        *fields(np.float32, "x y"),  # The unit vector to the other.
        *fields(np.float32, "room"),  # How much nearer the two may come in this step.
        *fields(np.float32, "lead"),  # How far the other can be counted on to move away.
        *fields(np.float32, "share"),  # How much of any excess this disc gives up.
        *fields(np.float32, "hard_room"),  # How far it may go that way, whatever else it wants.
    ]
)


def new_contacts(count: int) -> Records:
    return np.zeros((count, MOST_NEIGHBOURS), _CONTACT)


@inline_kernel
def add_contact(
    me: Record,
    contacts: Records,
    other: Record,
    other_slot: int,
    bearing: tuple[float, float, float],
    contact: float,
    share: float,
    dt: float,
) -> None:
    """List a contact, if the two could touch in this step."""
    x, y, distance = bearing
    gap, stride = distance - contact, max(me.stride, other.stride)
    walked = stride / min(me.radius, other.radius)
    if gap > 0:
        room = gap * min(walked / TUNING.braking, 1.0)
    else:
        room = min(gap + contact * TUNING.slack * (me.role == WALKER), 0.0) * min(
            walked / TUNING.recovery, 1.0
        )
    if room >= me.stride + other.stride or contact <= 0:
        return
    if gap < 0:
        crush = clamp(gap / contact / (TUNING.crushed - 1) * 2 - 1, 0.0, 1.0)
        share = max(share, 0.5 * crush)
    entry = contacts[me.contacts]
    entry.other, entry.x, entry.y, entry.room, entry.share = other_slot, x, y, room, share
    retreat = max((other.vx * x + other.vy * y) * dt, 0.0)
    entry.lead = retreat + TUNING.trust * other.stride
    if me.solid or other.solid:
        nearest, retreat = contact * (TUNING.snug if other.role == WALKER else 1), 0.0
    elif distance < TUNING.tangled * contact:
        nearest, retreat = 0.0, np.inf
    else:
        nearest, retreat = contact * TUNING.nearest, retreat * TUNING.sure_retreat
    entry.hard_room = max(distance - nearest, 0.0) / (2 if other.role == WALKER else 1) + retreat
    me.contacts += 1


@kernel
def resolve_contacts(
    lattice: Lattice, agents: Records, found: Neighbours, count: int, contacts: Records
) -> None:
    for _ in range(_ROUNDS):
        for slot in found.company[:count]:
            me = agents[np.uint32(slot)].disc
            step_x, step_y = me.step_x, me.step_y
            if not (me.contacts or me.by_wall):
                continue
            for entry in contacts[np.uint32(slot), : me.contacts]:
                other = agents[np.uint32(entry.other)].disc
                retreat = min(other.step_x * entry.x + other.step_y * entry.y, entry.lead)
                approach = step_x * entry.x + step_y * entry.y - retreat
                excess = max(approach - entry.room, np.float32(0)) * entry.share
                step_x, step_y = step_x - excess * entry.x, step_y - excess * entry.y
            me.step_x, me.step_y = step_x, step_y
            if me.by_wall:
                across, down = to_cells(lattice, step_x, step_y)
                across, down = clamp(across, -me.left, me.right), clamp(down, -me.up, me.down)
                me.step_x, me.step_y = to_pixels(lattice, across, down)
            if me.step_x**2 + me.step_y**2 > me.stride**2:
                scale = me.stride / length(me.step_x, me.step_y)
                me.step_x, me.step_y = me.step_x * scale, me.step_y * scale


@inline_kernel
def deflected(me: Record, contacts: Records, step: Pair) -> Pair:
    """A step that slides past those that it would bring too near. Relaxation is not exact."""
    step_x, step_y = step
    for entry in contacts[: me.contacts]:
        excess = step_x * entry.x + step_y * entry.y - entry.hard_room
        if excess > 0:
            step_x, step_y = step_x - excess * entry.x, step_y - excess * entry.y
    return step_x, step_y


@inline_kernel
def allowed_share(me: Record, contacts: Records, step: Pair) -> float:
    """How much of a step brings it too near to no one."""
    share = 1.0
    for entry in contacts[: me.contacts]:
        approach = step[0] * entry.x + step[1] * entry.y
        if approach > entry.hard_room + 1e-3 * me.stride:
            share = min(share, entry.hard_room / approach)
    return share
