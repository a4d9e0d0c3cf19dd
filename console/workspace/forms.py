from console.web.forms import KeyField, OptionsForm


class SyncForm(OptionsForm):
    """Which of the Sync page's buttons was pressed."""

    do = KeyField()
