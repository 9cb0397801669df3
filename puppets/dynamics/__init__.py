"""The physics of a whole body: its momentum, the forces that the ground can give, and a solver that meets both."""
