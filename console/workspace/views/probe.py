"""The health check for load balancers and supervisors."""

from django.db import Error, connections
from django.http import HttpRequest, HttpResponse

from console.web.access import requires


@requires(None)
def healthz(request: HttpRequest) -> HttpResponse:
    """The API is left out: restarting the console would not mend it, and pages work without it."""
    try:
        for connection in connections.all():
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return HttpResponse("database unavailable\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")
