"""What every page owes its readers, checked in a real browser."""

from pathlib import Path

AXE = Path(__file__).parent / "vendor/axe-core/axe.min.js"


def assert_accessible(page):
    """axe-core finds nothing, in light or dark, and the page does not scroll sideways."""
    page.evaluate(AXE.read_text(encoding="utf-8"))  # a script tag would be stopped by the content security policy
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        options = {"runOnly": ["color-contrast"]} if scheme == "dark" else {}
        found = page.evaluate("options => axe.run({...options, resultTypes: ['violations']})", options)["violations"]
        violations = {rule["id"]: [node["html"] for node in rule["nodes"]] for rule in found}
        assert not violations, f"{page.url} in {scheme}: {violations}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} scrolls sideways"
