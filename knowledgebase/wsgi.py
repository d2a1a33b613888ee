"""The site, for any WSGI server."""

import os

from knowledgebase.web.application import site_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "knowledgebase.settings")
application = site_application()
