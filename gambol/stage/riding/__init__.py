"""How a rider sits, climbs on and off, and how any body gets up."""
