"""From a rough sketch to physical motion, after Liu and Popović (2002). `refining.py` calls the steps in order.

Motion is solved at evenly spaced times, called nodes. So that the tuning suits any body, lengths are often in sizes
(the height of its centre of mass at rest) and times in beats, √(size / g), which is 0.3 s for a man.
"""

from pathlib import Path

SKETCHES = Path(__file__).parent / "sketches"
