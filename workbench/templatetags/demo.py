from django import template
from django.conf import settings

from lab.demo import texts

register = template.Library()


@register.simple_tag
def is_demo() -> bool:
    return settings.DEMO


@register.filter
def demo_hint(source: str) -> str:
    """A translation for a visitor who has no Spanish."""
    return texts.reference_for(source) if settings.DEMO else ""
