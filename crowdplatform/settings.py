"""All settings, read from the environment. docs/operator/settings.md describes the variables."""

from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from api.settings import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401
from crowdplatform.home import data_folder, stored_secret_key

# Lets annotations such as ModelForm[Campaign] be evaluated.
django_stubs_ext.monkeypatch()

env = environ.Env()
BASE_DIR = Path(__file__).resolve().parent.parent

# The demo lets any visitor become its admin, so it never opens the site's own data.
DEMO = env.bool("CROWDPLATFORM_DEMO", False)
HOME = data_folder() / "demo" if DEMO else data_folder()
data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
HOME.mkdir(mode=0o700, exist_ok=True)

DEBUG = env.bool("CROWDPLATFORM_DEBUG", False)
SECRET_KEY = env.str("CROWDPLATFORM_SECRET_KEY", "") or stored_secret_key(HOME)

INSTALLED_APPS = [
    "crowdplatform",
    "workbench",
    "console",
    "api",
    "lab",
    "workflow",
    "validation",
    "ranking",
    "translation",
    "marketplace",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "crowdplatform.middleware.client_address",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "crowdplatform.urls"
WSGI_APPLICATION = "crowdplatform.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

# Database

DATABASE_URL = "" if DEMO else env.str("DATABASE_URL", "")
database: dict[str, Any] = (
    env.db_url_config(DATABASE_URL)
    if DATABASE_URL
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(HOME / "db.sqlite3")}
)
if database.get("ENGINE") == "django.db.backends.sqlite3":
    database["OPTIONS"] = {
        # A transaction that reads first and takes the write lock later fails at once instead of waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
    }
elif database.get("ENGINE") == "django.db.backends.postgresql":
    database["OPTIONS"] = {"connect_timeout": 10, **database.get("OPTIONS", {})}
else:
    raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host:5432/name.")
DATABASES = {"default": {**database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CACHES = {
    # Shared by all nodes, as rate limits need. Each use is a query, so keep it off the path of an answer.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "crowdplatform_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "local": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

Q_CLUSTER = {
    "name": "crowdplatform",
    "orm": "default",
    "workers": env.int("CROWDPLATFORM_JOB_WORKERS", 2),
    "timeout": 120,
    "retry": 600,
    "max_attempts": 3,
    "queue_limit": 1,
    "save_limit": -1,
    "catch_up": False,
    # A cluster writes its statistics twice a second, which must not become database writes.
    "cache": "local",
}

# The public address

PUBLIC_URL = env.str("CROWDPLATFORM_URL", "").rstrip("/")
public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (public.scheme not in ("http", "https") or not public.hostname or public.path):
    raise ImproperlyConfigured("CROWDPLATFORM_URL must look like https://crowd.example.org, with no path.")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *([public.hostname] if public.hostname else [])]
TRUSTED_PROXIES = [ip_network(proxy.strip()) for proxy in env.list("CROWDPLATFORM_TRUSTED_PROXIES", default=[])]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = public.scheme == "https"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    },
}

# Accounts

AUTH_USER_MODEL = "marketplace.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "crowdplatform.accounts.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
# A classroom shares one address, so the tight limits are per account and those per address are wide.
ACCOUNT_RATE_LIMITS = {
    "login": "300/m/ip",
    "login_failed": "100/m/ip,10/5m/key",
    "signup": "200/10m/ip",
    "reset_password": "60/m/ip,3/10m/key",
    "reset_password_from_key": "60/m/ip",
}

# Languages and files

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español")]
LOCALE_PATHS = [BASE_DIR / "workbench" / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = env.str("CROWDPLATFORM_TIME_ZONE", "UTC")

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True

GEOIP_DATABASE = env.str("CROWDPLATFORM_GEOIP_DATABASE", "")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}
