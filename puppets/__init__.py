"""Puppets: named hierarchies of frames, their poses and their moves."""

from puppets.attach import Frame
from puppets.bending import bendjoint
from puppets.clip import Clip
from puppets.errors import GambolError
from puppets.loading.build import load
from puppets.performing import play
from puppets.pose import Pose
from puppets.skeleton import Puppet

__all__ = ["Clip", "Frame", "GambolError", "Pose", "Puppet", "bendjoint", "load", "play"]
