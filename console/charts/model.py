from typing import Any

from console.charts.plot import Dot, Plot, line, number_axis

WEIGHTS_SHOWN = 12


def nearest(curve: list[dict[str, float]], delta: float) -> dict[str, float]:
    return min(curve, key=lambda point: abs(point["delta"] - delta))


def curve(points: list[dict[str, float]], delta: float) -> Plot:
    costs, qualities = ([point[name] for point in points] for name in ("translations", "quality"))
    x = number_axis(1, max(costs), lambda count: f"{count:g}", least_step=0.1)
    y = number_axis(min(qualities), max(qualities), lambda share: f"{100 * share:g}", least_step=0.005, is_upright=True)
    chosen = nearest(points, delta)
    dots = [
        Dot(
            x.place(point["translations"]),
            y.place(point["quality"]),
            3.5,
            f"δ {point['delta']:.0%}: {point['translations']:.2f} translations a segment, "
            f"quality {100 * point['quality']:.1f}",
            "point chosen" if point is chosen else "point",
        )
        for point in points
    ]
    summary = (
        f"Quality goes from {100 * qualities[0]:.1f} at {costs[0]:.2f} translations a segment "
        f"to {100 * qualities[-1]:.1f} at {costs[-1]:.2f}."
    )
    paths = [line("line done", x, y, zip(costs, qualities, strict=True))]
    return Plot(summary, x, y, paths, dots, x_title="Translations bought for a segment", y_title="Quality, out of 100")


def weight_bars(weights: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The weightiest features, each with a bar that starts from the middle."""
    largest = max((abs(row["weight"]) for row in weights), default=0) or 1
    bars = []
    for row in weights[:WEIGHTS_SHOWN]:
        width = round(50 * abs(row["weight"]) / largest, 2)
        bars.append(
            row | {"points": 100 * row["weight"], "start": 50 if row["weight"] > 0 else 50 - width, "width": width}
        )
    return bars
