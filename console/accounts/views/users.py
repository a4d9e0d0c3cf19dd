"""The list of users, and what an admin does there."""

from django.conf import settings
from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from console.accounts import administration, links
from console.accounts.administration import NotDone
from console.accounts.forms import UserForm, UserListForm
from console.audit import services as audit
from console.models import Role, User
from console.web import paging
from console.web.access import Request, public_link, requires
from console.web.errors import Problem

_ROLES = {
    Role.NONE: "Can sign in, and sees nothing.",
    Role.VIEWER: "Reads and searches.",
    Role.EDITOR: "Also edits, rolls back, undoes, imports, prunes, and creates stores and sessions.",
    Role.COMPLIANCE: "Also redacts, erases, exports and reads the audit log.",
    Role.ADMIN: "Also manages users, and archives and deletes stores.",
}


def _not_done(error: NotDone) -> Problem:
    return Problem(f"{error} Nothing was changed.")


def _show_once(request: Request, path: str, **context: object) -> HttpResponse:
    """Not a redirect, as the link would then have to be kept somewhere."""
    context |= {"link": public_link(request, path), "lifetime": links.LIFETIME}
    return render(request, "accounts/link.html", context)


@requires(Role.ADMIN, "GET POST")
def users(request: Request) -> HttpResponse:
    form = UserListForm(request.POST)
    problem = None
    try:
        if form.options["do"] == "invite":
            return _invite(request, form)
        if form.options["revoke"]:
            administration.revoke(form.options["revoke"], by=request.user)
            messages.success(request, "The link no longer works.")
            return redirect("users")
    except NotDone as error:
        problem = _not_done(error)
    typed = form.options["q"].strip()
    found = User.objects.filter(username__icontains=typed).order_by("-is_active", Lower("username"), "pk")
    page = paging.paged(request, found)
    invitations = links.unused().exclude(issuer=None).select_related("user", "issuer")
    context = {
        "page": page,
        "typed": typed,
        "problem": problem,
        "signed_in": audit.last_sign_ins(user.actor for user in page.items),
        "waiting": User.objects.filter(role=Role.NONE, is_active=True, follows_groups=True).count(),
        "invitations": invitations.order_by("expires_at"),
        "roles": list(Role)[1:],
        "once": links.new_token(),
    }
    return render(request, "accounts/users.html", context)


def _invite(request: Request, form: UserListForm) -> HttpResponse:
    role = form.chosen_role()
    note = form.options["note"].strip()
    path = administration.invite(role, note=note, by=request.user, once=form.options["once"])
    return _show_once(request, path, role=role)


@requires(Role.ADMIN, "GET POST")
def user(request: Request, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    problem = None
    if request.method == "POST":
        try:
            return _change(request, person, UserForm(request.POST))
        except NotDone as error:
            problem = _not_done(error)
            person.refresh_from_db()
    context = {
        "person": person,
        "problem": problem,
        "roles": _ROLES.items(),
        "has_groups": person.sso_identity and settings.CONSOLE_OIDC,
        "signed_in": audit.last_sign_ins([person.actor]).get(person.actor),
        "once": administration.key_for_reset(person),
        "their_actions": reverse("audit", query={"person": person.actor}),
    }
    return render(request, "accounts/user.html", context)


def _change(request: Request, person: User, form: UserForm) -> HttpResponse:
    do = form.options["do"]
    by = request.user
    if do == "reset":
        path = administration.reset_password(person, by=by, once=form.options["once"])
        return _show_once(request, path, person=person)
    if do == "deactivate":
        administration.set_active(person, False, by=by)
        done = "Deactivated. Their logins have ended."
    elif do == "reactivate":
        administration.set_active(person, True, by=by)
        done = "Reactivated. They can sign in again."
    elif form.options["role"] == "groups":
        if not person.follows_groups:
            administration.follow_groups(person, by=by)
        done = "Their groups set their role at each sign-in."
    else:
        administration.set_role(person, form.chosen_role(), by=by)
        done = "The role is saved, and applies at once."
    if person == by:
        # This page may no longer be theirs to see.
        return redirect("stores")
    messages.success(request, done)
    return redirect("user", person.pk)
