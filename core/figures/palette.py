"""Colours and line styles. Colour-blind readers can tell the colours apart, on light and on dark."""

from ..descent.optimizers import OPTIMIZERS
from ..scaling.scalers import SCALERS

GREY = "#8A8F98"
FAINT = "rgba(138,143,152,0.35)"
CLEAR = "rgba(0,0,0,0)"
ALARM = "#E5484D"
GOLD = "#E6B800"
CLASSES = ("#8570E0", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#999933", "#B0556F", GREY)

# Each scaler and each optimizer takes the one at its place in its registry.
# fmt: off
_SCALER_COLOURS = (
    "#D55E00", "#1683C7", "#009E73", "#E69F00", "#CC79A7", GREY,
    "#56B4E9", "#8570E0", "#999933", "#B0556F", "#2AA7A0", "#A6761D",
)
# fmt: on
# They share the stage with the first two classes.
_OPTIMIZER_COLOURS = ("#1683C7", ALARM, "#56B4E9", "#CC79A7", "#8C6239", "#009E73", GREY)
_DASHES = (
    "solid",
    "8px,4px",
    "2px,3px",
    "8px,3px,2px,3px",
    "16px,5px",
    "12px,3px,2px,3px,2px,3px",
    "4px,6px",
)


def scaler_colour(scaler: str) -> str:
    return _SCALER_COLOURS[list(SCALERS).index(scaler) % len(_SCALER_COLOURS)]


def optimizer_colour(optimizer: str) -> str:
    return _OPTIMIZER_COLOURS[list(OPTIMIZERS).index(optimizer) % len(_OPTIMIZER_COLOURS)]


def optimizer_dash(optimizer: str) -> str:
    return _DASHES[list(OPTIMIZERS).index(optimizer) % len(_DASHES)]


def class_colour(code: int) -> str:
    return CLASSES[code % len(CLASSES)]


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
