from babel.numbers import format_compact_currency, format_compact_decimal

from console.charts.plot import Axis, Path, Plot, Slice, line, number_axis, slices, time_axis
from marketplace.amounts import MILLION, format_money
from workflow.reports.overview import Overview
from workflow.reports.progress import Cycle, Progress
from workflow.trust.audits import Precision

# A forecast far in the future would squeeze what has happened into a sliver.
MOST_AHEAD = 3


def progress_bar(progress: Progress) -> list[Slice]:
    return slices(
        progress.total,
        ("Accepted", progress.accepted, "done"),
        ("In progress", progress.in_progress, "open"),
        ("Stuck", progress.stuck, "lost"),
        ("Not started", progress.waiting, "rest"),
    )


def money_bar(figures: Overview) -> list[Slice]:
    balance = figures.balance
    return slices(
        balance.total,
        ("Spent", balance.spent, "money"),
        ("Reserved", balance.reserved, "held"),
        ("Left", balance.left, "rest"),
    )


def precision_bar(precision: Precision) -> list[Slice]:
    return slices(1, ("At least", precision.low, "done"), ("Perhaps", precision.high - precision.low, "likely"))


def funnel_bars(funnel: list[Cycle]) -> list[tuple[Cycle, list[Slice]]]:
    widest = max((cycle.translations for cycle in funnel), default=0)
    return [
        (
            cycle,
            slices(
                widest,
                ("kept", cycle.kept, "done"),
                ("rejected", cycle.rejected, "lost"),
                ("other", cycle.other, "open"),
            ),
        )
        for cycle in funnel
    ]


def _over_time(figures: Overview, values: list[int], final: int, y: Axis, style: str) -> tuple[Axis, list[Path]]:
    """What has happened as a filled line, and the way to `final` dashed."""
    times = [moment.at for moment in figures.burn_down]
    start, now, finish = times[0], times[-1], figures.forecast.finish_at
    end = min(finish, now + MOST_AHEAD * (now - start)) if finish else now
    x = time_axis(start, end)
    points = [(at.timestamp(), value) for at, value in zip(times, values, strict=True)]
    paths = [
        line(f"area {style}", x, y, [(x.low, 0), *points, (points[-1][0], 0)]),
        line(f"line {style}", x, y, points),
    ]
    if finish and finish > now:
        reached = values[-1] + (final - values[-1]) * ((end - now) / (finish - now))
        paths.append(line(f"line dashed {style}", x, y, [points[-1], (x.high, reached)]))
    return x, paths


def burn_down(figures: Overview) -> Plot | None:
    if not figures.burn_down:
        return None
    left, total = [moment.segments_left for moment in figures.burn_down], figures.progress.total
    y = number_axis(
        0, total, lambda count: format_compact_decimal(count, locale="en", fraction_digits=1), is_upright=True
    )
    x, paths = _over_time(figures, left, figures.progress.stuck, y, "done")
    return Plot(f"Segments left to accept have gone from {left[0]:,} to {left[-1]:,}.", x, y, paths)


def spending(figures: Overview, currency: str) -> Plot | None:
    if not figures.burn_down:
        return None
    spent, final, budget = (
        [moment.spent for moment in figures.burn_down],
        figures.forecast.final_cost,
        figures.balance.total,
    )
    # A budget far above the cost would flatten the line.
    top = max(final, budget if budget <= 3 * final else 0)

    def label(amount: float) -> str:
        if amount < 1000 * MILLION:
            return format_money(round(amount), currency).removesuffix(".00")
        return format_compact_currency(amount / MILLION, currency, locale="en", fraction_digits=2)

    y = number_axis(0, top, label, least_step=MILLION / 100, is_upright=True)
    x, paths = _over_time(figures, spent, final, y, "money")
    if budget <= y.high:
        paths.append(line("line limit", x, y, [(x.low, budget), (x.high, budget)]))
    so_far, expected = (format_money(amount, currency, exact=False) for amount in (spent[-1], final))
    return Plot(f"Spending has reached {so_far}, and is forecast to end at {expected}.", x, y, paths)
