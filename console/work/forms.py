from console.web.forms import KeyField, KeysField, OptionsForm


class PlanForm(OptionsForm):
    """The button that was pressed on a plan's page, and the ticks beside its steps."""

    do = KeyField()
    shown = KeysField()
    ticked = KeysField()

    def step_ids(self, field: str) -> set[int]:
        return {int(key) for key in self.options[field] if key.isdecimal() and len(key) < 10}
