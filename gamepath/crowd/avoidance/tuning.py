"""The numbers that avoidance goes by.

A *contact* is the distance at which two discs touch, and a *stride* is an agent's longest step.
Reflexes are measured in the radii that an agent can walk meanwhile, so that they suit any size,
speed and frame rate. Patience is in seconds.
"""

from typing import NamedTuple


class Tuning(NamedTuple):
    # Whom it heeds.
    notice: float = 2.6  # Contacts: how far off it notices others.
    notice_in_party: float = 1.4  # The same for its own party, who go the same way.
    list_lifetime: float = 0.06  # Seconds for which a list of neighbours is kept.

    # Dodging.
    horizon: float = 5.0  # Radii: it dodges collisions that are at most this far ahead.
    berth: float = 1.1  # Contacts: how widely it means to pass.
    dodge: float = 1.0  # How hard it turns away from traffic that crosses or meets it.
    overtake: float = 1.0  # How hard it turns out from behind a slower agent of its stream.
    widest_dodge: float = 1.2  # The tangent of the angle.
    right_bias: float = 0.4  # Contacts: how far to its left another may be, and be passed so.
    lane_angle: float = 0.7  # The tangent of the angle by which a stream keeps right.
    lane_forming: float = 0.3  # Seconds of dodging oncoming agents until it keeps fully right.
    lane_memory: float = 2.0  # Seconds until it no longer does.
    lane_falloff: float = 0.04  # How much less each agent keeps right than the one ahead.
    agility: float = 0.6  # Radii walked while a dodge takes effect or wears off.

    # Lanes round corners.
    abreast: float = 1.0  # Another is abreast if it is this many times as far aside as ahead.
    lane_width: float = 1.0  # Contacts.
    lane_change: float = 1.0  # Strides by which a lane narrows in a step. It widens faster.
    widest_wheel: float = 0.95  # The sine of the angle between its step and the corner.

    # Contacts.
    braking: float = 0.6  # Radii walked while it closes a gap.
    recovery: float = 0.7  # Radii walked while it backs out of an overlap.
    slack: float = 0.05  # Contacts: an overlap that those who walk put up with.
    trust: float = 0.1  # Strides by which it expects another to move off faster than it did.
    winner_share: float = 0.1  # How much of the room the one with the right of way makes.
    passer_share: float = 0.3  # The same for one that walks past one that stands.
    snug: float = 0.92  # Contacts: those that stand put up with this.
    crushed: float = 0.84  # Contacts: at this, even the one with the right of way backs off.
    nearest: float = 0.79  # Contacts: no step goes nearer, unless it is squeezing through.
    sure_retreat: float = 0.6  # How much of another's last step away it counts on for that.
    tangled: float = 0.65  # Contacts: those that were put nearer than this part as they can.
    least_push: float = 0.003  # Radii. Smaller steps are dropped, so that heaps come to rest.
    steadiness: float = 1.2  # Radii walked before it may turn back a second time.
    most_sways: int = 8  # Times that others who stand may nudge one back the way it came.
    nudge: float = 0.5  # Strides: a lesser push is a nudge.
    sharpest_change: float = 27.0  # Of velocity among others, in top speeds a second.

    # Right of way.
    same_way: float = 0.3  # The cosine of the widest angle between two of one stream.
    merge_range: float = 6.0  # Contacts: two whose aims are this near may be merging.
    claim_falloff: float = 0.2  # How much less claim an agent inherits than the one ahead has.
    loser_gain: float = 0.5  # How fast a claim grows while giving way, against 1 while pushing.
    claim_fade: float = 2.0  # How fast it fades when nobody is in the way.
    headway: float = 0.2  # Strides: with less than this a step, it is getting nowhere.
    trend: float = 0.15  # Seconds over which headway is judged.
    most_shoved: float = 5.0  # Radii that a bystander lets itself be pushed along.

    # Squeezing through, as a last resort.
    squeeze_after: float = 1.5  # Seconds of being stuck.
    longest_contest: float = 12.0  # Seconds of being opposed, even if it is not stuck.
    gridlock_after: float = 4.0  # Seconds after which a stuck queue may be a ring.
    squeeze_time: float = 0.7  # Seconds from none to all.

    # Settling.
    touching: float = 1.12  # Contacts: this near, one agent is held up by another.
    support: float = 1.4  # Contacts: this far, it is no longer.
    propped: float = 1.3  # Contacts: near enough for one that has stalled. Less than `support`.
    packing: float = 0.75  # The share of the ground that a heap covers.
    farthest_circler: float = 2.2  # Heap radii. Beyond this it is walls that string a heap out.
    circling: float = 4.0  # Times its distance from the goal: how far it walks round a heap.
    patience: float = 0.15  # Seconds that it stays held up before it settles.
    circling_patience: float = 0.6  # The same while it goes round.


TUNING = Tuning()
