from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_block_tag
def table(content: SafeString, *headings: str) -> SafeString:
    """A card around the rows, which scrolls sideways on a phone. A heading that starts with # stands over numbers."""
    cells = (("number" if heading.startswith("#") else "", heading.removeprefix("#")) for heading in headings)
    return format_html(
        '<div class="card flush"><div class="table-wrap">'
        "<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div></div>",
        format_html_join("", '<th class="{}">{}</th>', cells),
        content,
    )
