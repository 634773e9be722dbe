"""The quickest drive between two towns, on a made-up road network with a one-way road."""

import math

import gamepath as gp

TOWNS = {  # Positions in km.
    "Ashford": (0, 0),
    "Birchley": (30, 25),
    "Cold Fell": (45, 0),
    "Dunmere": (75, 30),
    "Eastquay": (100, 0),
    "Foxhole": (35, -30),
    "Gull Isle": (130, 20),
}
ROADS = [  # From, to, km/h, and whether the road goes both ways.
    ("Ashford", "Birchley", 110, True),
    ("Ashford", "Cold Fell", 50, True),
    ("Ashford", "Foxhole", 70, True),
    ("Birchley", "Dunmere", 110, True),
    ("Cold Fell", "Eastquay", 50, True),
    ("Dunmere", "Eastquay", 110, False),
    ("Eastquay", "Foxhole", 70, True),
]
TOP_SPEED = max(speed for _, _, speed, _ in ROADS)


def minutes(a, b, speed=TOP_SPEED):
    """At top speed in a straight line, this never overestimates: a heuristic for A*."""
    return 60 * math.dist(TOWNS[a], TOWNS[b]) / speed


network = {town: {} for town in TOWNS}
for a, b, speed, both_ways in ROADS:
    network[a][b] = minutes(a, b, speed)
    if both_ways:
        network[b][a] = network[a][b]

print("Fewest roads:", gp.bfs("Ashford", "Eastquay", network))
print("Quickest:", gp.astar("Ashford", "Eastquay", network, minutes))
print("Quickest back:", gp.astar("Eastquay", "Ashford", network, minutes))
print("To the island:", gp.dijkstra("Ashford", "Gull Isle", network))
