from django.urls import include, path, register_converter
from django.urls.converters import StringConverter

from console.web import errors


class Id(StringConverter):
    regex = "[A-Za-z0-9_-]{1,100}"


register_converter(Id, "id")

# A fixed path such as `stores/health/` must come before the pattern for an id in its place.
_AREAS = ("team", "health", "agents", "review", "sessions", "upkeep", "transfer", "core")
urlpatterns = [path("", include(f"console.urls.{area}")) for area in _AREAS]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
