import re

from django.test import Client

from console.models import AuditEvent
from tests.support import PASSWORD

NEW_PASSWORD = "staple wheel lantern"


def sign_in(name, password=PASSWORD, **extra):
    """A new browser, and the answer to its attempt."""
    client = Client(**extra)
    return client, client.post("/accounts/login/", {"username": name, "password": password})


def is_signed_in(client):
    return client.get("/accounts/password/").status_code == 200


def link_on(response):
    return re.search(r'data-copy="([^"]+/accounts/join/[^"]+)"', response.content.decode())[1]


def change(admin, user, **fields):
    return admin.post(f"/users/{user.pk}/", fields, follow=True)


def logged(*columns, **where):
    return list(AuditEvent.objects.filter(**where).order_by("id").values_list(*columns))
