"""Herds and crowds: many animals as one set of arrays, each steered by asking it for a speed and a heading."""

MAX_COUNT = 10_000  # members, over all the herds of a show
