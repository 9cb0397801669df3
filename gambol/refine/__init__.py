"""From a rough sketch to physical motion, after Liu and Popović (2002). `refining.refine` tells the whole story.

Lengths are often in sizes, the height of the body's centre of mass, and times in beats, √(size / g).
"""

from pathlib import Path

SKETCHES = Path(__file__).parent / "sketches"
