"""The small numbers in agents' records, by name. Phases and states are in states.py."""

# order.kind
NO_ORDER, GO_TO, CHASE, FLEE, KEEP_RANGE, PATROL, FOLLOW, WANDER = range(8)
ORDER_NAMES = "idle", "go_to", "chase", "flee", "keep_range", "patrol", "follow", "wander"

# route.status. An outdated route is still followed until a new one is ready.
NO_ROUTE, OUTDATED, CURRENT = range(3)

# route.ending: on the goal; short of it, but near enough for the order; or too far from it.
AT_GOAL, IN_REACH, SHORT = range(3)

# route.field, for an agent that follows no flow field.
OWN_PATH = 0

# steering.aim
NO_AIM, CORNER, END, LINK = range(4)

# disc.role. An absent disc takes up no room.
ABSENT, WALKER, BYSTANDER, SETTLER = range(4)
