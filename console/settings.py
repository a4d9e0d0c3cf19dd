"""Every setting. docs/configuration.md describes the ones that come from the environment."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF
from django.http.request import split_domain_port

from console import environment
from console.api.limits import STORE_CAPACITY
from console.api.transport import RetryPolicy
from console.environment import oidc

django_stubs_ext.monkeypatch()

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

env = environment.load()

CONSOLE_API_KEY = env.text("CONSOLE_API_KEY")
CONSOLE_SANDBOX = not CONSOLE_API_KEY
CONSOLE_API_URL = "" if CONSOLE_SANDBOX else env.text("CONSOLE_API_URL", "https://api.anthropic.com")
CONSOLE_WORKSPACE_ID = "" if CONSOLE_SANDBOX else env.text("CONSOLE_WORKSPACE_ID")
CONSOLE_DATA_DIR = environment.data_folder(env)
# The built-in sandbox shares no limit with production.
CONSOLE_READS_PER_MINUTE = env.count("CONSOLE_READS_PER_MINUTE", 60_000 if CONSOLE_SANDBOX else 600)
CONSOLE_WRITES_PER_MINUTE = env.count("CONSOLE_WRITES_PER_MINUTE", 60_000 if CONSOLE_SANDBOX else 150)
CONSOLE_STORE_CAPACITY = env.count("CONSOLE_STORE_CAPACITY", STORE_CAPACITY)
CONSOLE_READ_ONLY = env.switch("CONSOLE_READ_ONLY")
CONSOLE_PUBLIC_URL = env.origin("CONSOLE_PUBLIC_URL")
CONSOLE_TRUSTED_PROXY = env.text("CONSOLE_TRUSTED_PROXY")
CONSOLE_IDLE_MINUTES = env.count("CONSOLE_IDLE_MINUTES", 60)
CONSOLE_NOTIFY_URLS = env.text("CONSOLE_NOTIFY_URLS")
CONSOLE_WATCH_KEY = env.text("CONSOLE_WATCH_KEY")
# Without that setting, the first watch generates a key here.
WATCH_KEY_PATH = environment.watch_key_path()
MOUNT_TABLE = Path("/proc/self/mounts")
CONSOLE_OIDC = oidc.provider(env)

PAGE_RETRIES = RetryPolicy(attempts=3, first_backoff=0.15, longest_wait=3, timeout=10, first_read_timeout=5)
WORKER_RETRIES = RetryPolicy(
    attempts=5, first_backoff=0.5, longest_wait=120, timeout=30, first_read_timeout=10
)
# How long calls fail before the console checks whether the whole API is down, and how long that check waits.
OUTAGE_AFTER_SECONDS = 5.0
OUTAGE_CHECK_TIMEOUT = 10.0
# Approved work waits out an outage: for how long at most, and the first and longest pause between its tries.
OUTAGE_WAIT_SECONDS = 24 * 3600.0
OUTAGE_PAUSE_SECONDS = (2.0, 60.0)
LEASE_SECONDS = 15.0
# How long to wait for a version that was just written to show up in a listing.
LISTING_WAIT_SECONDS = 30.0

DEBUG = False
SECRET_KEY = env.text("CONSOLE_SECRET_KEY") or environment.secret_key(CONSOLE_DATA_DIR)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ROOT_URLCONF = "console.urls"
TIME_ZONE = "UTC"
USE_I18N = False

if CONSOLE_PUBLIC_URL:
    SECURE_SSL_HOST = urlsplit(CONSOLE_PUBLIC_URL).netloc
    ALLOWED_HOSTS.append(split_domain_port(SECURE_SSL_HOST)[0])
    CSRF_TRUSTED_ORIGINS = [CONSOLE_PUBLIC_URL]
if CONSOLE_PUBLIC_URL.startswith("https:"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 86400
    # Joining the browsers' preload list binds a whole domain, and is for its owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

# The folders in `console` that hold a feature. Each has `urls`, and may have `hooks` and `services`.
# URLs are tried in this order, so `stores/health/` in cleanup comes before `stores/<id>/`.
FEATURES = [
    "accounts",
    "alerts",
    "api_check",
    "audit",
    "cleanup",
    "erasure",
    "findings",
    "holds",
    "inventory",
    "links",
    "memories",
    "redaction",
    "replace",
    "review",
    "search",
    "sessions",
    "stores",
    "transfer",
    "undo",
    "watch",
    "work",
    "workspace",
]

INSTALLED_APPS = [
    "console",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials",
    "axes",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "console.web.middleware.go_first",
    "console.web.middleware.no_store",
    "console.web.middleware.redirect_by_script",
    "console.web.time_zones.follow_browser",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "console.web.limits.SizeLimit",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "console.web.middleware.keep_signed_in",
    "console.web.middleware.Gate",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "console.web.context.page",
            ],
            "builtins": [
                "template_partials.templatetags.partials",
                "console.templatetags.console",
                "console.templatetags.holds",
                "console.templatetags.watch",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True


def _sqlite(name: str) -> dict[str, Any]:
    prefix = "sample" if CONSOLE_SANDBOX else "console"
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": str(CONSOLE_DATA_DIR / f"{prefix}{name}.sqlite3")}


DATABASES = {"default": env.database("DATABASE_URL") or _sqlite("")}
if DATABASES["default"]["ENGINE"].endswith("postgresql"):
    DATABASES["default"]["ENGINE"] = "console.db.postgres"
    # PostgreSQL logs a statement that fails. This keeps its values, and so memory text, out of it.
    DATABASES["default"].setdefault("OPTIONS", {})["server_side_binding"] = True
else:
    for _alias in ("ledger", "searches"):
        DATABASES[_alias] = {**DATABASES["default"], "NAME": f"{DATABASES['default']['NAME']}.{_alias}"}
    for _database in DATABASES.values():
        if env.text("DATABASE_URL"):
            environment.keep_private(_database["NAME"])
        _database["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            # Temporary tables stay in memory, so that no text reaches the system's temporary folder.
            "init_command": "PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY",
        }
for _database in DATABASES.values():
    _database.update(CONN_MAX_AGE=None, CONN_HEALTH_CHECKS=True)
DATABASE_ROUTERS = ["console.db.routing.Router"]
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"

AUTH_USER_MODEL = "console.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "stores"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_USERNAME_CALLABLE = "console.accounts.throttle.name_key"
AXES_CLIENT_IP_CALLABLE = "console.accounts.throttle.address_key"
AXES_LOCKOUT_CALLABLE = "console.accounts.views.signing_in.locked_out"
AXES_SENSITIVE_PARAMETERS = ["username", "next", "old_password", "new_password1", "new_password2"]
SESSION_COOKIE_AGE = CONSOLE_IDLE_MINUTES * 60
# However busy a person is, so that a change at the identity provider takes effect.
LONGEST_LOGIN_SECONDS = max(12 * 3600, SESSION_COOKIE_AGE)
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

if CONSOLE_OIDC:
    INSTALLED_APPS += [
        "allauth",
        "allauth.account",
        "allauth.socialaccount",
        "allauth.socialaccount.providers.openid_connect",
    ]
    MIDDLEWARE.append("allauth.account.middleware.AccountMiddleware")
    ACCOUNT_USER_MODEL_EMAIL_FIELD = None
    ACCOUNT_SIGNUP_FIELDS = ["username*"]
    SOCIALACCOUNT_ADAPTER = "console.accounts.views.oidc.Adapter"
    SOCIALACCOUNT_PROVIDERS = CONSOLE_OIDC.for_allauth()

REQUEST_BYTES = 64 * 2**20
# An upload holds memory text, so it never reaches a temporary file.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
FILE_UPLOAD_MAX_MEMORY_SIZE = REQUEST_BYTES
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 50_000
DATA_UPLOAD_MAX_NUMBER_FILES = 20_000
CSRF_FAILURE_VIEW = "console.web.errors.csrf_failure"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        **{f"{kind}-src": [SELF] for kind in ("script", "style", "img", "connect")},
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"quiet": {"()": "console.logs.QuietFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "quiet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Their warnings quote URLs and user names, where people paste anything.
    "loggers": {
        name: {"handlers": [], "level": "ERROR"} for name in ("django", "axes", "waitress", "urllib3")
    },
}

# For the check that finds misspelt names.
NAMES_KNOWN = env.known
NAMES_GIVEN = env.given
