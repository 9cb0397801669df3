"""The walk-cycle lab: a puppet on a treadmill, and sliders that style its walk."""
