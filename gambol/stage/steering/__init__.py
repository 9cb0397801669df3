"""Herds and crowds: many animals as one set of arrays, each steered by asking it for a speed and a heading."""
