from typing import IO, Any, cast

from django import forms

from console.plans.draft import Invalid
from console.transfer import entries
from console.transfer.upload import Upload
from console.web.forms import OptionsForm

_APART = "The files and their names did not arrive together. Reload and try again."


class ExportForm(OptionsForm):
    history = forms.BooleanField(required=False, initial=True)


class ImportForm(forms.Form):
    """Django drops the folders from an upload's name and alters the rest, so the page sends the names too."""

    into = forms.CharField(required=False)
    overwrite = forms.BooleanField(required=False)
    keep_top_folder = forms.BooleanField(required=False)
    files_names = forms.JSONField(required=False, error_messages={"invalid": _APART})
    folder_names = forms.JSONField(required=False, error_messages={"invalid": _APART})

    def upload(self) -> Upload:
        if not self.is_valid():
            raise Invalid(str(next(iter(self.errors.values()))[0]))
        if not self.files:
            raise Invalid("Choose a ZIP, some files or a folder.")
        found = Upload(into=self.cleaned_data["into"], keep_top_folder=self.cleaned_data["keep_top_folder"])
        for name, file in self._named("files"):
            found.add_file(name, file)
        found.add_folder(entries.of_file(name, file) for name, file in self._named("folder"))
        return found

    def _named(self, field: str) -> list[tuple[str, IO[bytes]]]:
        files = self.files.getlist(field)
        names: Any = self.cleaned_data[f"{field}_names"] or [file.name for file in files]
        if not isinstance(names, list) or len(names) != len(files):
            raise Invalid(_APART)
        return [(str(name), cast(IO[bytes], file)) for name, file in zip(names, files, strict=True)]
