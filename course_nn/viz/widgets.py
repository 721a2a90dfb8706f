"""An explorer as ipywidgets, for a notebook with a running kernel."""

import html

import ipywidgets

from course_nn.viz.controls import Control, Explorer
from course_nn.viz.plots import WIDTH, Canvas


def widget(explorer: Explorer) -> ipywidgets.VBox:
    """The picture, the controls that redraw it, and its formula and note."""
    explorer.prepare()
    canvas = Canvas()
    picture = ipywidgets.Image(format="png", layout={"width": "100%", "max_width": f"{WIDTH}px"})
    words = ipywidgets.HTMLMath(layout={"max_width": f"{WIDTH}px"})
    controls = [_control(control) for control in explorer.controls.values()]

    def redraw(_change: object = None) -> None:
        scene = explorer.at([control.index for control in controls])
        picture.value = canvas.png(scene)
        formula = f"$${scene.formula}$$" if scene.formula else ""
        words.value = html.escape(f"{formula} {scene.note}", quote=False)

    for control in controls:
        control.observe(redraw, "index")
    redraw()
    return ipywidgets.VBox([picture, *controls, words])


def _control(control: Control) -> ipywidgets.Widget:
    kind = ipywidgets.SelectionSlider if control.kind == "slider" else ipywidgets.Dropdown
    return kind(
        options=control.names,
        value=control.names[control.start],
        description=control.label,
        style={"description_width": "13em"},
        layout={"width": "95%", "max_width": "38em"},
    )
