import pytest

from marketplace.glossary import terms_in
from marketplace.models import GlossaryTerm
from tests.world import make_campaign

TERMS = ["art", "well", "health card", "COVID-19", "水", "病院", "น้ำ", "பள்ளி", "Straße"]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Wells and ART.", ["well", "art"]),
        ("The article starts to swell.", []),
        ("Bring the health card (covid-19).", ["health card", "COVID-19"]),
        ("病院で水を飲む", ["病院", "水"]),
        ("ดื่มน้ำสะอาด", ["น้ำ"]),
        ("பள்ளியை", ["பள்ளி"]),
        ("STRASSE", ["Straße"]),
        ("", []),
    ],
)
def test_terms_are_found_as_words_in_any_script(source, expected):
    campaign = make_campaign(segments=0, launch=False)
    GlossaryTerm.objects.bulk_create(GlossaryTerm(campaign=campaign, source=term, target="x") for term in TERMS)
    assert [term.source for term in terms_in(campaign, source)] == expected
    assert terms_in(make_campaign(segments=0, launch=False), source) == []
