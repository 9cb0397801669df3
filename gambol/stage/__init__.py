"""Actors and cues, advanced in fixed steps. It knows no screen and no clock."""
