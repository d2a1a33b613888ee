from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.functional import SimpleLazyObject


class CrawlerConfig(AppConfig):
    name = "crawler"

    def ready(self) -> None:
        from django_q.conf import Conf

        from crawler.engine.upgrade import retry_after_upgrade
        from crawler.models import TaskKey
        from crawler.schedules import install_schedules

        Conf.SECRET_KEY = SimpleLazyObject(TaskKey.shared)
        post_migrate.connect(install_schedules, sender=self)
        post_migrate.connect(retry_after_upgrade, sender=self)
