import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from django.test import Client

from console import actors
from console.accounts import administration
from console.models import Role, User
from tests.accounts.helpers import NEW_PASSWORD, change, is_signed_in, link_on, logged, sign_in
from tests.support import text_of

CHOSEN = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}


def test_a_new_role_applies_to_a_login_that_is_already_open(admin, viewer):
    change(admin, viewer.user, role="compliance")
    assert viewer.get("/audit/").status_code == 200
    change(admin, viewer.user, role="none")
    assert viewer.get("/stores/").status_code == 403
    who = (admin.user.actor, viewer.user.actor)
    assert logged("actor", "target", "detail", action="set_role") == [
        (*who, "compliance"),
        (*who, "no access"),
    ]


def test_logins_that_deactivation_ended_do_not_return_with_reactivation(admin, viewer):
    untouched, _ = sign_in("viewer-person")
    change(admin, viewer.user, do="deactivate")
    assert not is_signed_in(viewer)
    assert not is_signed_in(sign_in("viewer-person")[0])
    change(admin, viewer.user, do="reactivate")
    assert not is_signed_in(untouched)
    assert is_signed_in(sign_in("viewer-person")[0])


def test_a_reset_ends_the_logins_and_the_password_and_only_its_newest_link_works(admin, editor):
    first, second = (link_on(change(admin, editor.user, do="reset")) for _ in range(2))
    assert not is_signed_in(editor)
    assert not is_signed_in(sign_in("editor-person")[0])
    assert Client().post(first, CHOSEN).status_code == 404
    change(admin, editor.user, role="viewer")
    assert Client().post(second, CHOSEN).status_code == 302
    assert is_signed_in(sign_in("editor-person", NEW_PASSWORD)[0])
    assert User.objects.get(pk=editor.user.pk).role == Role.VIEWER


def test_deactivation_withdraws_a_reset_link(admin, editor):
    link = link_on(change(admin, editor.user, do="reset"))
    change(admin, editor.user, do="deactivate")
    assert "Only an active user" in text_of(change(admin, editor.user, do="reset"))
    assert Client().post(link, CHOSEN).status_code == 404


@pytest.mark.parametrize("removal", [{"do": "deactivate"}, {"role": "compliance"}, {"do": "reset"}])
def test_the_last_admin_cannot_be_removed(admin, removal):
    assert "Nothing was changed" in text_of(change(admin, admin.user, **removal))
    assert admin.get("/users/").status_code == 200
    assert logged("action") == []


def test_an_admin_can_step_down_once_there_is_another(admin, editor):
    change(admin, editor.user, role="admin")
    assert change(admin, admin.user, role="viewer").status_code == 200
    assert list(actors.admins()) == [editor.user]


@pytest.mark.parametrize(
    "remove",
    [
        lambda one, other: administration.set_role(other, Role.VIEWER, by=one),
        lambda one, other: administration.set_role(one, Role.VIEWER, by=one),
        lambda one, other: administration.set_active(other, False, by=one),
        lambda one, other: administration.reset_password(other, by=one),
    ],
    ids=["demoting each other", "both stepping down", "deactivating each other", "resetting each other"],
)
def test_two_admins_acting_at_once_leave_one(admin, editor, remove):
    change(admin, editor.user, role="admin")
    together = threading.Barrier(2)

    def act(*ids):
        one, other = (User.objects.get(pk=pk) for pk in ids)
        together.wait()
        try:
            remove(one, other)
        except administration.NotDone:
            return "refused"
        finally:
            connections.close_all()
        return "done"

    ids = [admin.user.pk, editor.user.pk]
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(act, ids, ids[::-1])) == ["done", "refused"]
    assert [user.has_usable_password() for user in actors.admins()].count(True) == 1


def test_a_long_list_is_paged_and_can_be_searched(admin):
    User.objects.bulk_create(User(username=f"person-{number:03}") for number in range(120))
    assert "person-119" not in text_of(admin.get("/users/"))
    assert "person-119" in text_of(admin.get("/users/?page=3"))
    found = text_of(admin.post("/users/", {"q": "SON-119\0"}))
    assert "person-119" in found
    assert "person-118" not in found


def test_an_id_beyond_any_database_is_not_found(admin):
    assert admin.get(f"/users/{10**30}/").status_code == 404


def test_reloading_a_reset_link_does_not_reset_the_password_again(admin, editor):
    form = {"once": admin.get(f"/users/{editor.user.pk}/").context["once"]}
    link = link_on(change(admin, editor.user, do="reset", **form))
    assert link_on(change(admin, editor.user, do="reset", **form)) == link
    Client().post(link, CHOSEN)
    assert "Nothing was changed" in text_of(change(admin, editor.user, do="reset", **form))
    assert is_signed_in(sign_in("editor-person", NEW_PASSWORD)[0])
    assert len(logged("id", action="reset_password")) == 1


def test_a_person_with_no_role_is_told_so_and_gets_no_button_that_leads_back(admin, viewer):
    change(admin, viewer.user, role="none")
    said = text_of(viewer.get("/stores/"))
    assert "have no role yet" in said
    assert "All stores" not in said
