"""What else a busy site does while its workers answer: a large import, and fitting the quality model."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from benchmarks.loads import sentences
from tests.site import command

IMPORT_ROWS = 200_000
FIT = """
from workflow.quality import learning
campaign = Campaign.objects.get()
learning.learn(campaign)
assert campaign.quality_models.exists(), "There was too little finished work to fit a model."
"""


@contextmanager
def in_background(env: dict[str, str], folder: Path) -> Iterator[None]:
    """Repeat both, on the campaign under load, for the length of the block."""
    stopping = threading.Event()

    def import_more() -> None:
        path, batch = folder / "more.txt", uuid4().hex[:6]
        path.write_text("".join(f"{sentences.source(f'{batch}{row}')}\n" for row in range(IMPORT_ROWS)))
        command(env, "campaign", "import", "load", path)

    def repeat(chore: Callable[[], object]) -> int:
        times = 0
        while not stopping.is_set():
            chore()
            times += 1
        return times

    with ThreadPoolExecutor() as pool:
        imports = pool.submit(repeat, import_more)
        fits = pool.submit(repeat, lambda: command(env, "shell", "--command", FIT))
        try:
            yield
        finally:
            stopping.set()
    print(f"Meanwhile: {imports.result()} × an import of {IMPORT_ROWS:,} rows, {fits.result()} × a model fit.")
