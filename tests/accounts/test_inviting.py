import logging

import pytest
from django.test import Client
from django.utils import timezone

from console.models import Invitation, Role, User
from tests.accounts.helpers import change, is_signed_in, link_on, logged
from tests.support import PASSWORD, files_holding, text_of


def invite(admin, role="editor", note=""):
    return link_on(admin.post("/users/", {"do": "invite", "role": role, "note": note}))


def join(link, name="grace", password=PASSWORD):
    client = Client()
    return client, client.post(link, {"username": name, "password1": password, "password2": password})


def test_a_link_makes_one_account_with_its_role(admin):
    link = invite(admin, "compliance")
    client, _ = join(link)
    grace = User.objects.get(username="grace")
    assert grace.role == Role.COMPLIANCE
    assert is_signed_in(client)
    assert join(link, "second")[1].status_code == 404
    invited, joined = logged("actor", "target", "detail", action__in=["invite", "join"])
    assert (invited[0], invited[2]) == (admin.user.actor, "compliance")
    assert joined == (grace.actor, invited[1], "compliance")


def test_a_link_is_shown_once_and_kept_nowhere(admin, caplog):
    caplog.set_level(logging.DEBUG)
    link = invite(admin, note="Grace")
    token = link.split("/")[-2]
    listed = admin.get("/users/")
    assert "Invitation for Grace as editor" in text_of(listed)
    assert token not in listed.content.decode() + str(dict(admin.session))
    join(link)
    assert files_holding(token) == []
    assert token not in caplog.text


def test_a_link_uses_the_public_url(admin, settings):
    settings.CONSOLE_PUBLIC_URL = "https://memory.example.com"
    assert invite(admin).startswith("https://memory.example.com/accounts/join/")


@pytest.mark.parametrize(
    ("name", "password", "said"),
    [
        ("ADMIN-person", PASSWORD, "already exists"),
        ("grace", "password", "too common"),
        ("root (command line)", PASSWORD, "round brackets"),
        ("admin-person\u200b", PASSWORD, "invisible"),
        ("a\0b", PASSWORD, "Null characters"),
    ],
)
def test_a_mistake_does_not_use_the_link_up(admin, name, password, said):
    link = invite(admin)
    assert said in text_of(join(link, name, password)[1])
    assert is_signed_in(join(link, "Zoë O'Neil")[0])


def test_an_expired_or_revoked_link_makes_no_account(admin):
    expired = invite(admin)
    Invitation.objects.update(expires_at=timezone.now())
    assert join(expired)[1].status_code == 404
    revoked = invite(admin)
    admin.post("/users/", {"revoke": Invitation.objects.get().pk})
    assert join(revoked)[1].status_code == 404
    assert User.objects.count() == 1


@pytest.mark.parametrize("removal", [{"do": "deactivate"}, {"do": "reset"}, {"role": "viewer"}])
def test_a_removed_admin_cannot_return_by_a_link_they_kept(admin, editor, removal):
    change(admin, editor.user, role="admin")
    kept = invite(editor, "admin")
    change(admin, editor.user, **removal)
    assert join(kept)[1].status_code == 404


def test_an_unknown_role_makes_no_link(admin):
    assert "Choose a role" in text_of(admin.post("/users/", {"do": "invite", "role": "owner"}))
    assert not Invitation.objects.exists()


def test_reloading_an_invitation_shows_the_same_link_and_never_makes_another(admin):
    sent = {"do": "invite", "role": "editor", "once": admin.get("/users/").context["once"]}
    link = link_on(admin.post("/users/", sent))
    assert link_on(admin.post("/users/", sent)) == link
    assert Invitation.objects.count() == len(logged("id", action="invite")) == 1
    join(link)
    assert "has been used" in text_of(admin.post("/users/", sent))
    assert not Invitation.objects.exists()
