"""Bending the steps that agents want, so that they keep out of each other.

To these passes an agent is a disc in pixels, whatever it walks on. `neighbours` finds who is near
whom. `right_of_way` decides, for each pair, who makes room. `dodging` turns each disc aside ahead
of time, and `settling` takes it round the heap at its goal. `contacts` then removes what is left
of any approach that would end in overlap. `tuning` names every number that they go by.
"""
