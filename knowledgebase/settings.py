"""Django's settings. What an operator may change comes from the KB_ variables, listed in docs/settings.md."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONCE, NONE, SELF

from knowledgebase import assets
from knowledgebase import environment as env
from knowledgebase.mail_server import mail_server

django_stubs_ext.monkeypatch()

# This installation

KB_DATA_DIR = env.data_folder()
KB_SITE_URL = env.origin("KB_SITE_URL")
SECRET_KEY = env.secret_key(KB_DATA_DIR)
DATABASES = {"default": env.database(env.text("KB_DATABASE_URL"), KB_DATA_DIR)}
DEBUG = env.flag("KB_DEBUG")
SHIPPED_TOPICS = Path(__file__).parent / "topics"
TIME_ZONE = env.time_zone("KB_TIME_ZONE")

# The crawler

KB_CRAWL_DELAY = env.number("KB_CRAWL_DELAY", 1)
KB_ALLOWED_NETWORKS = env.networks("KB_ALLOWED_NETWORKS")
KB_CONTACT_URL = env.text("KB_CONTACT_URL")
KB_PROXY_URL = env.text("KB_PROXY_URL")  # requests read it through canon.proxy
KB_BROWSER = env.text("KB_BROWSER")
KB_CRAWL_WORKERS = int(env.number("KB_CRAWL_WORKERS", 2, least=1))
KB_CRAWL_SLOTS = int(env.number("KB_CRAWL_SLOTS", 8, least=1))
KB_LEASE_SECONDS = env.number("KB_LEASE_SECONDS", 30, least=2)

# Upkeep

KB_LINK_CHECK_DAYS = env.number("KB_LINK_CHECK_DAYS", 14)
KB_LOG_DAYS = env.number("KB_LOG_DAYS", 90, least=1)
KB_UNDECIDED_TEXTS = int(env.number("KB_UNDECIDED_TEXTS", 50_000))
KB_FRONTIER_URLS = int(env.number("KB_FRONTIER_URLS", 1_000_000, least=1))
KB_CAMERA_CHECK_HOURS = env.number("KB_CAMERA_CHECK_HOURS", 6, least=0.1)

# Outside services, each used only once it is set

KB_TIKA_URL = env.web_address("KB_TIKA_URL")
KB_GROBID_URL = env.web_address("KB_GROBID_URL")
KB_SEARXNG_URL = env.web_address("KB_SEARXNG_URL")
KB_WAYBACK_URL = env.web_address("KB_WAYBACK_URL")
KB_OPENALEX_KEY = env.text("KB_OPENALEX_KEY")
KB_LLM_URL = env.web_address("KB_LLM_URL")
KB_LLM_MODEL = env.text("KB_LLM_MODEL")
KB_LLM_KEY = env.text("KB_LLM_KEY")
KB_LLM_DAILY_FINDS = int(env.number("KB_LLM_DAILY_FINDS", 200))
KB_LLM_SECONDS = env.number("KB_LLM_SECONDS", 120, least=1)
KB_REGISTRATION_LOOKUPS = env.flag("KB_REGISTRATION_LOOKUPS")
KB_IP_DATABASE = env.text("KB_IP_DATABASE")
KB_IP_NETWORKS = env.text("KB_IP_NETWORKS")
KB_TILE_URL = env.tile_address("KB_TILE_URL")
KB_TILE_ATTRIBUTION = env.text("KB_TILE_ATTRIBUTION")
KB_OPENALEX_URL = env.web_address("KB_OPENALEX_URL") or "https://api.openalex.org"
KB_EMAIL_URL = env.text("KB_EMAIL_URL")
EMAIL_HOST, EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD, EMAIL_USE_TLS, EMAIL_USE_SSL = mail_server(KB_EMAIL_URL)
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.text("KB_EMAIL_FROM", f"knowledgebase@{urlsplit(KB_SITE_URL).hostname or 'localhost'}")

# Tasks. Shifts have a cluster of their own, so that training and imports never wait behind them.

KB_REDIS_URL = env.redis_address("KB_REDIS_URL")
Q_CLUSTER = {
    "name": "tasks",
    "label": "Background tasks",
    **({"redis": KB_REDIS_URL} if KB_REDIS_URL else {"orm": "default"}),
    "workers": 4,
    "timeout": 3600,
    "retry": 3700,
    "ack_failures": True,
    "max_attempts": 1,
    "catch_up": False,
    "daemonize_workers": False,
    "queue_limit": 1,
    "poll": 0.5,
    "save_limit": 200,
    # Python seldom gives memory back, so a worker is replaced once it has had so many kB, or has run so many tasks.
    "max_rss": 150_000,
    "ALT_CLUSTERS": {
        "shifts": {"workers": KB_CRAWL_WORKERS, "timeout": 300, "retry": 600, "max_rss": 300_000, "recycle": 30}
    },
}

# Django

INSTALLED_APPS = [
    "knowledgebase",
    "crawler",
    "catalog",
    "knowledgebase.admin_config.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "django_filters",
    "django_q",
    "drf_spectacular",
    "rest_framework",
    "rest_framework.authtoken",
]
MIDDLEWARE = [
    "knowledgebase.web.health.answer_probes",
    "knowledgebase.web.proxies.see_through_proxies",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "knowledgebase.web.limits.limit_size",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "knowledgebase.web.threads.ShareThreads",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [assets.TEMPLATE_FOLDER] if assets.IS_CHECKOUT else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
ROOT_URLCONF = "knowledgebase.urls"
WSGI_APPLICATION = "knowledgebase.wsgi.application"
SILENCED_SYSTEM_CHECKS = ["models.W037"]  # django-q has one partial index, which MySQL can do without
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en-gb"
STATIC_URL = "static/"
STATICFILES_DIRS = [assets.STATIC_FOLDER] if assets.IS_CHECKOUT else []
# Static files are served from where they lie, so there is nothing to collect.
WHITENOISE_USE_FINDERS = True
KB_LOG_LEVEL = env.choice("KB_LOG_LEVEL", "WARNING", "INFO", "ERROR")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "filters": {
        "rate_limit": {"()": "knowledgebase.logs.RateLimitFilter"},
        "deliberate_reply": {"()": "knowledgebase.logs.DeliberateReplyFilter"},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["rate_limit"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        **{name: {"level": KB_LOG_LEVEL} for name in ("catalog", "crawler", "knowledgebase")},
        "django": {"level": "ERROR"},
        "django.request": {"filters": ["deliberate_reply"]},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # knowledgebase.web.error_views says it better
        "waitress.queue": {"level": "ERROR"},  # it warns whenever a request waits for a thread
        "urllib3": {"level": "ERROR"},  # it warns of every odd header on the web
        **{name: {"level": "ERROR"} for name in ("bibtexparser", "bs4")},  # an import lists what is wrong itself
        "django-q": {"handlers": ["console"], "level": "WARNING", "propagate": False},
    },
}

# Security

_site = urlsplit(KB_SITE_URL)
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *([_site.netloc.removesuffix(f":{_site.port}")] if KB_SITE_URL else []),
]
CSRF_TRUSTED_ORIGINS = [KB_SITE_URL] if KB_SITE_URL else []
KB_TRUSTED_PROXIES = env.networks("KB_TRUSTED_PROXIES", "127.0.0.1, ::1" if KB_SITE_URL else "")
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")  # knowledgebase.web.proxies drops a stranger's
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _site.scheme == "https"
SECURE_SSL_HOST = _site.netloc
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.flag("KB_HSTS_PRELOAD")
DATA_UPLOAD_MAX_MEMORY_SIZE = 10_000_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
LOGIN_URL = "admin:login"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
] + [{"NAME": "knowledgebase.lockouts.LockoutLifter"}]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_CALLABLE = "knowledgebase.web.error_views.locked_out"
AXES_RESET_ON_SUCCESS = True
AXES_VERBOSE = False
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", *env.tile_hosts(KB_TILE_URL)],
        "style-src": [SELF, NONCE],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# The site and the API

KB_API_RATE = int(env.number("KB_API_RATE", 120))
KB_SEMANTIC_MODEL = env.text("KB_SEMANTIC_MODEL")
CORS_ALLOW_ALL_ORIGINS = True  # safe, since the API takes tokens and never cookies
CORS_URLS_REGEX = r"^/api/"
CORS_EXPOSE_HEADERS = ["Retry-After"]
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["catalog.api.renderers.JsonRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["catalog.api.throttling.Throttle"],
    "NUM_PROXIES": 0,  # knowledgebase.web.proxies has found the client
    "URL_FORMAT_OVERRIDE": None,  # `format` is a facet
}
SPECTACULAR_SETTINGS = {
    "TITLE": "knowledgebase",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "TAGS": [{"name": name} for name in ("Reading", "Reviewing", "Crawling")],
}
