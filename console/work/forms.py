from django import forms


class PlanForm(forms.Form):
    """The button that was pressed on a plan's page."""

    do = forms.ChoiceField(choices=[(name, name) for name in ("apply", "cancel", "retry", "dismiss")])
