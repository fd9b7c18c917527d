from pathlib import Path

from babel.messages.pofile import read_po
from django.utils import translation

import workbench

CATALOGUE = Path(workbench.__file__).parent / "locale/es/LC_MESSAGES/django.po"


def test_every_message_is_translated_and_compiled():
    with CATALOGUE.open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    assert len(messages) > 200
    with translation.override("es"):
        for message in messages:
            if message.pluralizable:
                compiled = tuple(translation.ngettext(*message.id, count) for count in (1, 2))
            elif message.context:
                compiled = translation.pgettext(message.context, message.id)
            else:
                compiled = translation.gettext(message.id)
            assert message.string and not message.fuzzy and not message.check(), message.id
            assert compiled == message.string, "run compilemessages"


def test_an_error_page_is_in_the_readers_language(db, client):
    page = client.get("/nowhere/", headers={"Accept-Language": "es"}).text
    with translation.override("es"):
        heading = translation.gettext("There is no such page")
    assert page.count(heading) == 2 and "no such page" not in page
