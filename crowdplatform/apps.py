from django.apps import AppConfig
from django.db.backends.signals import connection_created

from crowdplatform.sqlite import wait_fairly


class SiteConfig(AppConfig):
    name = "crowdplatform"

    def ready(self) -> None:
        connection_created.connect(wait_fairly)
