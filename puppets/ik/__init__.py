"""Inverse kinematics: from where a limb should end to how its joints turn."""
