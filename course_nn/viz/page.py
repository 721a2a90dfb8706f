"""A figure or an explorer as HTML for the built book, where there is no kernel to ask."""

import base64
import html
import json
from typing import Any

from course_nn.viz.controls import Explorer
from course_nn.viz.packing import pack
from course_nn.viz.plots import Canvas
from course_nn.viz.scenes import Scene


def markup(explorer: Explorer, alt: str) -> str:
    """Every setting's scene as data, and the default picture for readers without JavaScript."""
    data = pack(explorer.at(setting) for setting in explorer.settings())
    data["controls"] = [
        {
            "kind": control.kind,
            "label": control.label,
            "names": control.names,
            "start": control.start,
        }
        for control in explorer.controls.values()
    ]
    kind = "scene explorer" if explorer.controls else "scene"
    inside = embedded(data, explorer.at(explorer.start), alt)
    return f'<div class="{kind}" data-alt="{html.escape(alt)}">{inside}</div>'


def embedded(data: Any, still: Scene, alt: str, excuse: str = "") -> str:
    """``data`` for a script to draw; and, where none runs, a ``still`` picture and an excuse."""
    # Escaping "<" keeps a label from closing the script element.
    payload = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")
    png = base64.b64encode(Canvas().png(still, compression=6)).decode()
    return (
        f'<script type="application/json">{payload}</script><noscript>'
        f'<img alt="{html.escape(alt)}" src="data:image/png;base64,{png}">{html.escape(excuse)}'
        "</noscript>"
    )
