"""How a rider sits, climbs on and off, falls and gets up."""
