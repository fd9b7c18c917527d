"""What every page owes its readers, checked in a real browser."""

from pathlib import Path

AXE = Path(__file__).parent / "vendor/axe-core/axe.min.js"
RUN = "async options => (await axe.run({...options, preload: false, resultTypes: ['violations']})).violations"


def assert_accessible(page):
    """axe-core finds nothing, in light or dark, and the page does not scroll sideways."""
    if not page.evaluate("'axe' in window"):
        # A script tag would be stopped by the content security policy.
        page.context.new_cdp_session(page).send("Runtime.evaluate", {"expression": AXE.read_text("utf-8") + ";null"})
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        options = {"runOnly": ["color-contrast"]} if scheme == "dark" else {}
        found = page.evaluate(RUN, options)
        violations = {rule["id"]: [node["html"] for node in rule["nodes"]] for rule in found}
        assert not violations, f"{page.url} in {scheme}: {violations}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} scrolls sideways"
