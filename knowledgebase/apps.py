from django.apps import AppConfig, apps
from django.core import checks
from django.db.models.signals import post_migrate


class KnowledgebaseConfig(AppConfig):
    name = "knowledgebase"

    def ready(self) -> None:
        from knowledgebase.checks import check_settings
        from knowledgebase.roles import install_roles

        checks.register(check_settings)
        # An app without models is sent no signal of its own.
        post_migrate.connect(install_roles, sender=apps.get_app_config("catalog"))
