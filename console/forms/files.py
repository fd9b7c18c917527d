from typing import Any

from django import forms

from formats.kinds import SHAPES, Kind
from formats.reading import FORMATS
from formats.table import ReadOptions
from workflow.import_models import Import
from workflow.importing import Preview

KINDS = [(kind.value, shape.label) for kind, shape in SHAPES.items()]
OPTIONS = ("format", "encoding", "sheet", "header_row")
ROLES = {role for shape in SHAPES.values() for role in shape.roles}


def role_label(role: str, kind: Kind) -> str:
    names = {Kind.CONTROLS: "Good translation", Kind.REFERENCES: "Reference", Kind.TARGET_TEXT: "Text"}
    return names[kind] if role == "translation" and kind in names else role.replace("_", " ").capitalize()


class UploadForm(forms.Form):
    file = forms.FileField(help_text="Plain text, CSV, TSV, xlsx, JSONL, TMX or RTE XML.")
    kind = forms.ChoiceField(choices=KINDS, initial=Kind.SEGMENTS)


class ReadingForm(forms.Form):
    """How to read an upload. Each field is posted with what it showed, so that only real changes overrule the file."""

    kind = forms.ChoiceField(label="The file holds", choices=KINDS)
    format = forms.ChoiceField(choices=[("", "Automatic"), *((name, name.upper()) for name in FORMATS)], required=False)
    encoding = forms.CharField(max_length=40, required=False, help_text="Such as utf-8 or windows-1251.")
    sheet = forms.CharField(max_length=100, required=False, help_text="Its name, in a workbook.")
    header_row = forms.IntegerField(min_value=0, max_value=10_000, required=False, help_text="0 if there is no header.")

    def __init__(self, record: Import, preview: Preview | None = None, data: Any = None) -> None:
        initial = record.options | ({"kind": preview.kind.value} | preview.mapping if preview else {})
        super().__init__(data, initial=initial)
        self.record = record
        if preview is None:
            self.roles = sorted(role for role in ROLES if role in data)
        else:
            self.roles = list(SHAPES[preview.kind].roles) if preview.columns else []
        for role in self.roles:
            choices = [("", "None"), *((name, name) for name in (preview.columns if preview else []))]
            label = role_label(role, preview.kind) if preview else role
            self.fields[role] = forms.CharField(
                label=label, required=False, strip=False, widget=forms.Select(None, choices)
            )
        for field in self.fields.values():
            field.show_hidden_initial = True

    def role_fields(self) -> list[forms.BoundField]:
        return [self[role] for role in self.roles]

    def option_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in OPTIONS]

    def options(self) -> ReadOptions:
        return ReadOptions(*(self.cleaned_data[name] for name in OPTIONS))

    def columns(self) -> dict[str, str]:
        """Another kind, sheet or header has other columns, so the choices start again."""
        if not set(self.changed_data) <= ROLES:
            return {}
        changed = {role: self.cleaned_data[role] for role in self.changed_data}
        kept = {role: "" if name in changed.values() else name for role, name in self.record.columns.items()}
        return kept | changed
