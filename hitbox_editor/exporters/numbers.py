"""Rounding numbers for an export."""

DECIMALS = 6
"""A micrometre, or a millionth of a pixel: finer than the 32-bit floats of the engines."""


def number(value: float) -> float:
    """Round to `DECIMALS` places, and return an int if no fraction is left."""
    value = round(float(value), DECIMALS)
    return int(value) if value.is_integer() else value


def xy(x: float, y: float) -> dict[str, float]:
    return {"x": number(x), "y": number(y)}
