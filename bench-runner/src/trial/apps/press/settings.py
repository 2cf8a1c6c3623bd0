from ..shop import settings as shop

SECRET_KEY, PASSWORD_HASHERS = shop.SECRET_KEY, shop.PASSWORD_HASHERS
ALLOWED_HOSTS, MIDDLEWARE, TEMPLATES = shop.ALLOWED_HOSTS, shop.MIDDLEWARE, shop.TEMPLATES
ROOT_URLCONF = "apps.press.urls"
STATIC_URL = "/static/"
TIME_ZONE = "UTC"
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": "press.sqlite",
        # The editor sends requests side by side, which would find the database locked.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 60},
    }
}
MIGRATION_MODULES = {"press": "press_migrations"}
WAGTAIL_SITE_NAME = "Homeware Press"
WAGTAILADMIN_BASE_URL = "http://127.0.0.1"
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
INSTALLED_APPS = [
    "apps.press",
    "wagtail.contrib.forms",
    "wagtail.sites",
    "wagtail.users",
    "wagtail.snippets",
    "wagtail.documents",
    "wagtail.images",
    "wagtail.search",
    "wagtail.admin",
    "wagtail",
    "modelcluster",
    "taggit",
    "django_filters",
    *shop.DJANGO_APPS,
]
