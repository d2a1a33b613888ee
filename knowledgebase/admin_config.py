from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "knowledgebase.admin_site.AdminSite"
