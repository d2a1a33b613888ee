from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CrawlerConfig(AppConfig):
    name = "crawler"

    def ready(self) -> None:
        from crawler.schedules import install_schedules

        post_migrate.connect(install_schedules, sender=self)
