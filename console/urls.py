"""Every feature's URLs."""

from django.conf import settings
from django.urls import include, path, register_converter
from django.urls.converters import StringConverter
from django.views.generic import RedirectView

from console.web import errors
from console.web.access import requires


class Id(StringConverter):
    regex = "[A-Za-z0-9_-]{1,100}"


register_converter(Id, "id")

urlpatterns = [
    path("", requires(None)(RedirectView.as_view(pattern_name="stores"))),
    *(path("", include(f"console.{feature}.urls")) for feature in settings.FEATURES),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
