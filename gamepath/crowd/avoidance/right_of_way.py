"""Who makes room for whom.

In a stream, the agent behind makes all the room, so a queue drains from its head and does not
arch across a door. Between streams, the greater *claim* wins. A claim grows while its agent is
opposed, and is handed back along a stream, so that groups take turns. Those that stand make way
for those that walk. An agent that is stuck even so squeezes through.
"""

from gamepath._compile import inline_kernel
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.records import Record
from gamepath.level.walking.lattice import clamp, length

# disc.contest, from best to worst: nobody is in its way, it pushes through, or it gives way.
UNOPPOSED, WINNING, LOSING = range(3)


@inline_kernel
def in_one_stream(me: Record, other: Record) -> bool:
    """Whether two walkers go the same way, or will once they are through the same gap."""
    return bool(
        me.way_x * other.way_x + me.way_y * other.way_y > TUNING.same_way
        or me.course_x * other.course_x + me.course_y * other.course_y > TUNING.same_way
        or (me.goal_x == other.goal_x and me.goal_y == other.goal_y)
    )


@inline_kernel
def is_behind(me: Record, other: Record, is_senior: bool) -> bool:
    """True for exactly one of two in a stream: the one further from where both are going."""
    later = (other.aim_x - me.aim_x) * (me.course_x + other.course_x)
    later += (other.aim_y - me.aim_y) * (me.course_y + other.course_y)
    if later > 0 and me.is_turning:
        lead = _lead_at_aim(me, other)
    elif later < 0 and other.is_turning:
        lead = -_lead_at_aim(other, me)
    else:
        to_aims_x = me.aim_x + other.aim_x - me.x - other.x
        to_aims_y = me.aim_y + other.aim_y - me.y - other.y
        lead = (other.x - me.x) * to_aims_x + (other.y - me.y) * to_aims_y
    return bool(lead > 0 if abs(lead) > 1e-3 * (me.radius + other.radius) ** 2 else not is_senior)


@inline_kernel
def _lead_at_aim(me: Record, other: Record) -> float:
    """By how much another, which sees beyond an agent's aim, will be there first."""
    past = (other.x - me.aim_x) * other.way_x + (other.y - me.aim_y) * other.way_y
    return float((past + length(me.aim_x - me.x, me.aim_y - me.y)) * (me.radius + other.radius))


@inline_kernel
def has_right_of_way(me: Record, other: Record, is_senior: bool) -> bool:
    """True for exactly one of two that oppose each other."""
    return bool(me.claim > other.claim if me.claim != other.claim else is_senior)


@inline_kernel
def take_stock(me: Record, step_x: float, step_y: float, dt: float) -> None:
    """Note how a walker is getting on, given the step that it has made."""
    weight = min(1.0, dt / TUNING.trend)
    me.trend_x += (step_x / me.stride - me.trend_x) * weight
    me.trend_y += (step_y / me.stride - me.trend_y) * weight
    # Going round a heap is progress too.
    along = me.trend_x * me.way_x + me.trend_y * me.way_y
    headway = (me.trend_x**2 + me.trend_y**2) ** 0.5 - TUNING.headway if me.circled else along
    gets_on = headway > TUNING.headway
    me.stalled = clamp(me.stalled + (-2 * dt if gets_on else dt), 0.0, TUNING.gridlock_after)
    # Shuffling to and fro is headway for moments, so being stuck is judged over a longer way.
    me.stuck = min(me.stuck, me.stuck_ahead) + dt
    me.gained_x, me.gained_y = me.gained_x + step_x, me.gained_y + step_y
    gained = length(me.gained_x, me.gained_y)
    is_forwards = me.circled != 0 or me.gained_x * me.way_x + me.gained_y * me.way_y > 0
    if is_forwards and gained > min(2 * me.radius, me.stride / dt / 2):
        me.gained_x = me.gained_y = me.stuck = 0
    elif gained > 8 * me.radius:
        me.gained_x = me.gained_y = 0

    if me.contest == UNOPPOSED:
        me.claim -= 0 if me.stalled else TUNING.claim_fade * dt
    else:
        me.claim += dt if me.contest == WINNING else TUNING.loser_gain * dt
    opposed = me.opposed + (dt if me.contest != UNOPPOSED else -dt * gets_on)
    me.opposed = clamp(opposed, 0.0, TUNING.longest_contest + TUNING.squeeze_time)
    me.claim = max(me.claim, me.claim_ahead - TUNING.claim_falloff, 0)

    has_tried_all = me.stuck > TUNING.squeeze_after or me.opposed > TUNING.longest_contest
    # In a long contest, being shoved clear for a moment is not getting through.
    is_through = me.contest == UNOPPOSED and me.opposed <= TUNING.longest_contest
    if is_through and me.stuck < TUNING.gridlock_after:
        me.squeeze = max(me.squeeze - dt / TUNING.squeeze_time, 0)
    elif (has_tried_all and not gets_on) or (me.squeeze and headway < 3 * TUNING.headway):
        me.squeeze = min(me.squeeze + dt / TUNING.squeeze_time, 1)


@inline_kernel
def forget_struggle(me: Record) -> None:
    """Start afresh, as one that is alone or has stopped."""
    me.claim = me.squeeze = me.keep_right = me.stuck = me.stalled = me.circled = 0
    me.dodge = me.lane = me.gained_x = me.gained_y = me.opposed = 0
    me.trend_x, me.trend_y, me.has_turned_back = me.way_x, me.way_y, False
