"""All settings, read from the environment. docs/operator/settings.md describes the variables."""

from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.conf import global_settings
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
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "crowdplatform.middleware.public_address",
    "crowdplatform.middleware.client_address",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "crowdplatform.monitoring.observe_requests",
    "crowdplatform.connections.check_now_and_then",
    "django.middleware.gzip.GZipMiddleware",
    "crowdplatform.refusals.content_security_policy",
    "crowdplatform.refusals.RefusalMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "workbench.language.page_language",
    "workbench.browser_mark.send_cookie",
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
    database["ENGINE"] = "marketplace.postgresql"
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
    "log_level": "WARNING",
    # A cluster writes its statistics twice a second, which must not become database writes.
    "cache": "local",
}

# The public address

PUBLIC_URL = env.str("CROWDPLATFORM_URL", "").rstrip("/").lower()
public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (public.scheme not in ("http", "https") or not public.hostname or public.path):
    raise ImproperlyConfigured("CROWDPLATFORM_URL must look like https://crowd.example.org, with no path.")
# With a public address, the middleware replaces whatever host a request names.
any_host = PUBLIC_URL or env.bool("CROWDPLATFORM_ANY_HOST", False)
ALLOWED_HOSTS = ["*"] if any_host else ["localhost", "127.0.0.1", "[::1]"]
try:
    TRUSTED_PROXIES = [ip_network(proxy.strip()) for proxy in env.list("CROWDPLATFORM_TRUSTED_PROXIES", default=[])]
except ValueError as error:
    raise ImproperlyConfigured(f"CROWDPLATFORM_TRUSTED_PROXIES: {error}") from error
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = public.scheme == "https"
SECURE_HSTS_SECONDS = 365 * 24 * 3600
# These two ask to force HTTPS on other hosts of the operator's domain, which is not ours to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20
MAX_UPLOAD_BYTES = 256 * 2**20
API_REQUESTS_PER_MINUTE = env.int("CROWDPLATFORM_API_REQUESTS_PER_MINUTE", 1200)

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)

# Accounts

AUTH_USER_MODEL = "marketplace.User"
AUTHENTICATION_BACKENDS = ["crowdplatform.accounts.Backend"]
SESSION_ENGINE = "crowdplatform.sessions"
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

EMAIL_URL = env.str("CROWDPLATFORM_EMAIL_URL", "")
if EMAIL_URL and not PUBLIC_URL:
    raise ImproperlyConfigured("CROWDPLATFORM_EMAIL_URL needs CROWDPLATFORM_URL, for the links in the mail.")
vars().update(env.email_url_config(EMAIL_URL or "dummymail://"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("CROWDPLATFORM_EMAIL_FROM", f"crowdplatform@{public.hostname}")
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False

SOCIALACCOUNT_ADAPTER = "crowdplatform.accounts.SocialAccountAdapter"
# The content security policy lets no form lead to another site, so a link starts the sign-in.
SOCIALACCOUNT_LOGIN_ON_GET = True
if oidc_issuer := env.str("CROWDPLATFORM_OIDC_ISSUER", ""):
    oidc_app = {
        "provider_id": "sso",
        "name": env.str("CROWDPLATFORM_OIDC_NAME", "Single sign-on"),
        "client_id": env.str("CROWDPLATFORM_OIDC_CLIENT_ID"),
        "secret": env.str("CROWDPLATFORM_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": oidc_issuer.rstrip("/"), "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [oidc_app]}}

# Languages and files

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español")]
# One catalogue for all packages: makemessages needs to be told where it is.
LOCALE_PATHS = [BASE_DIR / "workbench" / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = env.str("CROWDPLATFORM_TIME_ZONE", "UTC")

STATIC_URL = "/static/"
# `serve` collects and compresses the files into a scratch folder. Without it, they are served from where they lie.
if static_root := env.str("CROWDPLATFORM_STATIC_ROOT", ""):
    STATIC_ROOT = Path(static_root)
    STORAGES = {**global_settings.STORAGES, "staticfiles": {"BACKEND": "crowdplatform.serving.static.StaticStorage"}}
else:
    WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True

GEOIP_DATABASE = env.str("CROWDPLATFORM_GEOIP_DATABASE", "")

# Monitoring

METRICS_TOKEN = env.str("CROWDPLATFORM_METRICS_TOKEN", "")
json_logs = env.bool("CROWDPLATFORM_JSON_LOGS", bool(PUBLIC_URL))
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "crowdplatform.logs.JsonFormatter"},
        "text": {"format": "%(asctime)s %(levelname)s %(message)s"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json" if json_logs else "text"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "django-q": {"handlers": ["stderr"], "propagate": False},
        "crowdplatform.requests": {"level": "INFO" if json_logs else "WARNING"},
    },
}
