"""The package's reference in a notebook, where Sphinx is not there to write it."""

import inspect
from html import escape
from importlib import import_module
from typing import Any


def show(module_name: str, *names: str) -> None:
    """Show the named functions and classes of a module, or all its public ones, each in a fold."""
    from IPython.display import HTML, display

    module = import_module(module_name)
    own = [key for key, item in vars(module).items() if inspect.getmodule(item) is module]
    public = [name for name in names or getattr(module, "__all__", own) if name[0] != "_"]
    members = {name: getattr(module, name) for name in public}
    display(HTML("".join(_fold(name, item) for name, item in members.items() if callable(item))))


def _fold(name: str, item: Any) -> str:
    body = f'<pre style="font-size: 80%; word-break: normal">{escape(_usage(name, item))}</pre>'
    if inspect.isclass(item):
        methods = ((key, value) for key, value in vars(item).items() if inspect.isfunction(value))
        body += "".join(_fold(f"{name}.{key}", value) for key, value in methods if key[0] != "_")
    return (
        f"<details><summary><code>{escape(name)}</code></summary>"
        f'<div style="margin-left: 1.5em">{body}</div></details>'
    )


def _usage(name: str, item: Any) -> str:
    try:
        parameters = inspect.signature(item).parameters.values()
    except ValueError:  # an exception that keeps the built-in constructor
        return inspect.getdoc(item) or ""
    public = (each for each in parameters if each.name[0] != "_")
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in public])
    return f"{name}{bare}\n\n{inspect.getdoc(item) or ''}"
