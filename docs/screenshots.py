"""Remake the pictures in docs/images from a fresh demo: `make screenshots`. It needs Chromium."""

import re
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tests.conftest import CHROMIUM
from tests.site import home_env, serving

IMAGES = Path(__file__).parent / "images"
WIDTH, MARGIN = 1120, 14
MAX_BYTES = 150_000


def shoot(page: Page, name: str, last: str, first: str = ".site-header") -> None:
    """From one element down to another, which leaves out the demo's own bar."""
    page.mouse.move(0, 0)
    start, end = (
        page.locator(selector).first.evaluate(f"element => element.getBoundingClientRect().{edge} + scrollY")
        for selector, edge in ((first, "top"), (last, "bottom"))
    )
    picture = Image.open(BytesIO(page.screenshot(full_page=True))).convert("RGB")
    path = IMAGES / f"{name}.png"
    part = picture.crop((0, start if first == ".site-header" else start - MARGIN, picture.width, end + MARGIN))
    part.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3).save(path, optimize=True)
    if path.stat().st_size > MAX_BYTES:
        raise SystemExit(f"{path} takes more than {MAX_BYTES:,} bytes. Show less in it.")


def follow(page: Page, *names: str) -> None:
    for name in names:
        page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def as_part(page: Page, part: str) -> None:
    with page.expect_navigation():
        page.click(f"[name=part][value={part}]")


def running_campaigns(page: Page) -> None:
    as_part(page, "admin")
    shoot(page, "overview", ".pair > .card")
    follow(page, "Workers")
    shoot(page, "workers", ".pair", first=".pair")
    follow(page, "Segments")
    for link in page.locator(".segments a").evaluate_all("links => links.map(link => link.href)"):
        page.goto(link)
        if page.locator(".story > li").count() == 2:
            break
    shoot(page, "segment", ".split")
    follow(page, "Console")
    page.get_by_role("link", name=re.compile("best", re.IGNORECASE)).click()
    follow(page, "Model")
    shoot(page, "model", ".split")


def new_campaign(page: Page) -> None:
    def go_on() -> None:
        with page.expect_navigation():
            page.get_by_role("button", name="Continue").click()

    follow(page, "Console", "New campaign")
    for name, text in {"name": "Health leaflets", "source_language": "English", "target_language": "Tamil"}.items():
        page.fill(f"[name={name}]", text)
    go_on()
    go_on()
    page.fill("[name=budget]", "500")
    shoot(page, "pay", "form.card")
    go_on()
    go_on()
    follow(page, "Upload sentences")
    sentences = "\n".join(f"Clinic {number} opens at eight." for number in range(400))
    page.set_input_files(
        "[type=file]", {"name": "leaflets.txt", "mimeType": "text/plain", "buffer": sentences.encode()}
    )
    page.get_by_role("button", name="Upload and preview").click()
    page.click("#start")
    page.wait_for_selector(".checklist")
    page.reload()
    shoot(page, "checklist", "#checklist")


def translating(page: Page) -> None:
    page.set_viewport_size({"width": 820, "height": 900})
    as_part(page, "translator")
    page.locator("#instructions").evaluate("instructions => instructions.open = false")
    page.fill("#text", page.locator("#translation details .sentence").last.text_content() or "")
    shoot(page, "translate", "#translation")


def main() -> None:
    with (
        TemporaryDirectory() as home,
        serving(home_env(home), Path(home), command="demo") as node,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(viewport={"width": WIDTH, "height": 900})
        page.goto(node.url)
        running_campaigns(page)
        new_campaign(page)
        translating(page)


if __name__ == "__main__":
    main()
