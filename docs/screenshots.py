"""Remake the pictures in docs/images from a fresh demo: `make screenshots`. It needs Chromium."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from tests.conftest import CHROMIUM
from tests.site import home_env, serving

IMAGES = Path(__file__).parent / "images"
WIDTH = 1120
MAX_BYTES = 150_000


def shoot(page: Page, name: str, height: int, top: str = ".site-header") -> None:
    """From the element `top` down, which leaves out the demo's own bar."""
    page.mouse.move(0, 0)
    start = page.locator(top).first.evaluate("element => element.getBoundingClientRect().top + scrollY")
    clip = {"x": 0, "y": start, "width": page.evaluate("innerWidth"), "height": height}
    picture = page.screenshot(full_page=True, clip=clip)  # type: ignore[arg-type]
    if len(picture) > MAX_BYTES:
        raise SystemExit(f"{name}.png would take {len(picture):,} bytes. Make it shorter.")
    (IMAGES / f"{name}.png").write_bytes(picture)


def follow(page: Page, *names: str) -> None:
    for name in names:
        page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def as_part(page: Page, part: str) -> None:
    with page.expect_navigation():
        page.click(f"[name=part][value={part}]")


def running_campaigns(page: Page) -> None:
    as_part(page, "admin")
    shoot(page, "overview", 965)
    follow(page, "Workers")
    shoot(page, "workers", 500, top=".pair")
    follow(page, "Segments")
    for link in page.locator(".segments a").evaluate_all("links => links.map(link => link.href)"):
        page.goto(link)
        if page.locator(".story > li").count() == 2:
            break
    shoot(page, "segment", 1000)
    follow(page, "Console")
    page.get_by_role("link", name=re.compile("best", re.IGNORECASE)).click()
    follow(page, "Model")
    shoot(page, "model", 900)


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
    shoot(page, "pay", 860)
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
    shoot(page, "checklist", 960)


def translating(page: Page) -> None:
    page.set_viewport_size({"width": 820, "height": 900})
    as_part(page, "translator")
    page.locator("#instructions").evaluate("instructions => instructions.open = false")
    page.fill("#text", page.locator("#translation details .sentence").last.text_content() or "")
    bottom = page.locator("#task").evaluate("task => task.getBoundingClientRect().bottom + scrollY")
    shoot(page, "translate", round(bottom))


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
