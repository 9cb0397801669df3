"""Charts for teaching: of one stride, of strides against speed, and of an actor over time."""
