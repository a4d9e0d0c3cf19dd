"""What the account pages read."""

from django import forms
from django.contrib import auth
from django.contrib.auth import forms as auth_forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.http import url_has_allowed_host_and_scheme

from console.accounts.administration import NotDone, check_name_is_free
from console.models import Role, User
from console.web.access import Request
from console.web.forms import KeyField, OptionsForm


class PasswordForm(auth_forms.PasswordChangeForm):
    def __init__(self, request: Request, data: QueryDict | None) -> None:
        super().__init__(request.user, data)
        self._request = request

    def clean_old_password(self) -> str:
        """Through the throttle, or an unattended browser would allow any number of guesses."""
        typed: str = self.cleaned_data["old_password"]
        if not auth.authenticate(self._request, username=self._request.user.username, password=typed):
            raise ValidationError("That is not your current password.")
        return typed


class NewUserForm(auth_forms.UserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username",)
        field_classes = {"username": auth_forms.UsernameField}

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        check_name_is_free(name)
        return name


class NextPageForm(OptionsForm):
    next = forms.CharField(required=False)

    def clean_next(self) -> str:
        path: str = self.cleaned_data["next"]
        if not (path.startswith("/") and url_has_allowed_host_and_scheme(path, None)):
            raise ValidationError("That is not a page of the console.")
        return path


class CallbackForm(OptionsForm):
    error = KeyField()


class UserForm(OptionsForm):
    """The buttons on a user's page."""

    do = KeyField()
    role = KeyField()
    # A random key for each showing of the page, by which a reload is recognised.
    once = KeyField()

    def chosen_role(self) -> Role:
        name = self.options["role"].upper()
        if name not in Role.names:
            raise NotDone("Choose a role.")
        return Role[name]


class UserListForm(UserForm):
    note = KeyField()
    revoke = KeyField()
    q = KeyField()
