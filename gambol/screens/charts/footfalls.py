"""A stride's footfall diagram by itself, as a notebook shows it."""

from __future__ import annotations

import base64
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gaits import Stride
from gambol.screens.charts import panels, paper
from gambol.screens.charts.stride import ACROSS, SAMPLES, one_stride
from puppets import GambolError

WIDTH, MARGINS, ROW = 8.0, 1.2, 0.32  # inches: across, above and below the rows, and of each leg's row
PIXELS = 720  # across, in the cell


def html(stride: Stride) -> str:
    """A picture that holds its own pixels, and under it the stride's figures."""
    puppet = stride.puppet
    if not puppet.legs:
        raise GambolError(f"{puppet.name} has no legs, and so no footfalls")
    title = f"{paper.heading(puppet.name)}: {paper.label(stride.gait)} at {stride.speed:.3g} m/s"
    with TemporaryDirectory() as folder:
        with paper.page(path := Path(folder, "footfalls.png")) as figure:
            figure.set_size_inches(WIDTH, MARGINS + ROW * len(puppet.legs))
            axes = figure.subplots()
            panels.key(axes, panels.footfalls(axes, one_stride(puppet, stride), np.linspace(0, 100, SAMPLES + 1)))
            panels.percent(axes, 10)
            axes.set(title=title, xlabel=ACROSS)
        picture = base64.b64encode(path.read_bytes()).decode()
    image = f'<img src="data:image/png;base64,{picture}" width="{PIXELS}" alt="Footfalls. {escape(title)}" />'
    return f"{image}<pre>{escape(repr(stride))}</pre>"
