"""Draw cost against quality for the three policies on the recorded crowds, and print the points.

python benchmarks/thesis_chart.py FOLDER OUT.svg    where FOLDER holds urdu/ and tamil/

To be quick, each fold fits one model on its fifth of known segments and never refits it.
"""

import argparse
from collections import defaultdict
from math import ceil, floor
from pathlib import Path
from statistics import fmean

from recorded_crowds import Crowd

from lab.replay.translations import Replay
from policies.translations.deciding import Rules
from policies.translations.fitting import fit

Curves = dict[str, list[tuple[float, float]]]

# Translations for `fixed`, δ for `threshold`, translations an item for `adaptive`.
SETTINGS = {"fixed": (1, 2, 4), "threshold": (0.8, 0.9, 0.97), "adaptive": (1, 1.1, 1.6, 2.5)}
COLOURS = {"fixed": "#666", "threshold": "#c45500", "adaptive": "#0060b0"}
DASHES = {"fixed": "2 4", "threshold": "7 4", "adaptive": "none"}
PANELS = {"urdu": ("Urdu to English: BLEU", 2), "tamil": ("Tamil to English: share of rankers' picks", 0.05)}
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 440, 360, 50, 20, 40, 50


def measure(crowd: Crowd, folds: int, seed: int) -> Curves:
    costs, qualities = defaultdict(list), defaultdict(list)
    for known, rest in crowd.folds(folds, 0.2, seed):
        fitted = fit(known)
        for policy, settings in SETTINGS.items():
            for setting in settings:
                rules = Rules(policy, max_translations=int(setting)) if policy == "fixed" else Rules(policy, setting)
                outcomes = Replay(known, rest, rules, per_item=setting, frozen=fitted).run()
                costs[policy, setting].append(fmean(len(outcome.bought) for outcome in outcomes))
                qualities[policy, setting].append(crowd.quality(outcome.result for outcome in outcomes))
    return {p: [(fmean(costs[p, s]), fmean(qualities[p, s])) for s in settings] for p, settings in SETTINGS.items()}


def panel(title: str, step: float, curves: Curves) -> list[str]:
    values = [quality for points in curves.values() for _, quality in points]
    ticks = [n * step for n in range(floor(min(values) / step), ceil(max(values) / step) + 1)]

    def x(cost: float) -> float:
        return round(LEFT + (cost - 1) / 3 * (WIDTH - LEFT - RIGHT), 1)

    def y(quality: float) -> float:
        return round(TOP + (ticks[-1] - quality) / (ticks[-1] - ticks[0]) * (HEIGHT - TOP - BOTTOM), 1)

    parts = [f'<text x="{LEFT}" y="22" font-weight="bold">{title}</text>']
    for tick in ticks:
        parts.append(f'<path d="M{x(1)} {y(tick)}H{x(4)}" stroke="#ddd"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{y(tick) + 4}" text-anchor="end">{tick:g}</text>')
    parts += [f'<text x="{x(n)}" y="{HEIGHT - 30}" text-anchor="middle">{n}</text>' for n in range(1, 5)]
    parts.append(f'<text x="{x(2.5)}" y="{HEIGHT - 10}" text-anchor="middle">Translations bought for a sentence</text>')
    for row, (policy, points) in enumerate(curves.items()):
        colour, key = COLOURS[policy], y(ticks[0]) - 14 - 20 * row
        line = " ".join(f"{x(cost)},{y(quality)}" for cost, quality in points)
        stroke = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{DASHES[policy]}"'
        parts.append(f'<path d="M{line}M{x(3)} {key}h28" {stroke}/>')
        parts += [f'<circle cx="{x(cost)}" cy="{y(quality)}" r="3.5" fill="{colour}"/>' for cost, quality in points]
        parts.append(f'<text x="{x(3) + 36}" y="{key + 4}" fill="{colour}">{policy}</text>')
    return parts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    svg = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH * len(PANELS)} {HEIGHT}" role="img" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        "<title>Cost against quality for the fixed, threshold and adaptive policies</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for n, (name, (title, step)) in enumerate(PANELS.items()):
        curves = measure(Crowd(options.folder / name), options.folds, options.seed)
        for policy, points in curves.items():
            print(name, policy, *(f"{quality:.4g} for {cost:.2f};" for cost, quality in points), flush=True)
        svg += [f'<g transform="translate({n * WIDTH})">', *panel(title, step, curves), "</g>"]
    options.out.write_text("\n".join([*svg, "</svg>", ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
