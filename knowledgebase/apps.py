from django.apps import AppConfig, apps
from django.core import checks
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate


class KnowledgebaseConfig(AppConfig):
    name = "knowledgebase"

    def ready(self) -> None:
        from knowledgebase.checks import check_settings
        from knowledgebase.processes.lost_database import mark_folder
        from knowledgebase.processes.schema import guard_connection, known_migrations
        from knowledgebase.roles import install_roles

        checks.register(check_settings)
        known_migrations()  # now, before an upgrade can change the files
        connection_created.connect(guard_connection)
        # An app without models is sent no signal of its own.
        post_migrate.connect(install_roles, sender=apps.get_app_config("catalog"))
        post_migrate.connect(mark_folder, sender=apps.get_app_config("catalog"))
