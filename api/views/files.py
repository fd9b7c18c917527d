"""Imports and exports."""

from dataclasses import fields
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from rest_framework import serializers

from api.fields import Row, Shape, Text
from api.paging import Query
from api.routing import Call, Routes
from formats.kinds import Kind
from formats.reading import FORMATS
from formats.table import ReadOptions
from marketplace.errors import Refused
from marketplace.models import GlossaryTerm
from workflow import exporting, importing
from workflow.import_models import Import, ImportState

routes = Routes("files")
ONE = "imports/<id:import_id>/"


class OptionsSerializer(Shape):
    kind = serializers.ChoiceField([kind.value for kind in Kind], default=Kind.SEGMENTS.value)
    format = serializers.ChoiceField(FORMATS, required=False)
    encoding = serializers.CharField(required=False, max_length=50)
    sheet = serializers.CharField(required=False, max_length=200)
    header_row = serializers.IntegerField(required=False, min_value=0, max_value=10_000, help_text="0 for no header.")


class UploadSerializer(OptionsSerializer):
    file = serializers.FileField(allow_empty_file=True)
    draft = serializers.BooleanField(default=False, help_text="Store nothing yet, so as to preview and map columns.")


class ReadingSerializer(OptionsSerializer):
    columns = serializers.DictField(
        child=Text(max_length=1_000), required=False, help_text='By role, the column to read: {"source": "English"}.'
    )


class ImportSerializer(Row):
    class Meta:
        model = Import
        fields = [
            *("id", "name", "size", "kind", "options", "columns", "state", "error", "notes"),
            *("rows", "rows_stored", "added", "segments", "copies", "created_at"),
        ]


class ImportQuery(Query):
    state = serializers.ChoiceField(ImportState.values, required=False)


class PreviewSerializer(Shape):
    kind, format, encoding, error = Text(), Text(), Text(), Text()
    columns = serializers.ListField(child=Text())
    mapping = serializers.DictField(child=Text(), help_text="By role, the column that would be read.")
    cells = serializers.ListField(child=serializers.ListField(child=Text()), help_text="The first rows.")
    notes = serializers.ListField(child=Text())
    rows = serializers.IntegerField()
    new_segments = serializers.IntegerField()
    is_complete = serializers.BooleanField(help_text="Whether the counts are of the whole file.")


class ExportQuery(Shape):
    format = serializers.ChoiceField(list(exporting.FORMATS), default="jsonl")
    all = serializers.BooleanField(source="everything", default=False, help_text="Rows that are not accepted too.")


class GlossaryTermSerializer(Row):
    class Meta:
        model = GlossaryTerm
        fields = ["id", "source", "target", "note"]


def _import(call: Call) -> Import:
    return call.find(call.campaign.imports, "import_id")


def _options(given: dict[str, Any]) -> ReadOptions:
    return ReadOptions(**{field.name: given[field.name] for field in fields(ReadOptions) if field.name in given})


def _start(record: Import) -> Import:
    record = importing.start(record)
    if record.state == ImportState.FAILED:
        raise Refused("bad_file", record.error)
    return record


@routes.listing("imports/", ImportSerializer(), ImportQuery())
def list_imports(call: Call, **filters: str) -> QuerySet[Import]:
    return call.campaign.imports.filter(**filters)


@routes.create("imports/", UploadSerializer(), ImportSerializer())
def upload(call: Call, file: UploadedFile, kind: str, draft: bool, **options: Any) -> Import:
    """Import a file. A large one runs as a job: poll the import until its `state` is `done` or `failed`."""
    record = importing.upload(call.campaign, file, file.name or "", kind, call.user, options=_options(options))
    return record if draft else _start(record)


@routes.get(ONE, ImportSerializer())
def get_import(call: Call) -> Import:
    return _import(call)


@routes.put(ONE, ReadingSerializer(), ImportSerializer())
def configure_import(call: Call, kind: str, columns: dict[str, str] | None = None, **options: Any) -> Import:
    """Say how a draft or a failed import is to be read."""
    return importing.configure(_import(call), kind, _options(options), columns)


@routes.delete(ONE)
def discard_import(call: Call) -> None:
    importing.discard(_import(call))


@routes.get(ONE + "preview/", PreviewSerializer())
def preview_import(call: Call) -> importing.Preview:
    if not importing.can_be_read(record := _import(call)):
        raise Refused("not_a_draft", "This import has run, and its file is no longer kept.")
    return importing.preview(record)


@routes.post(ONE + "start/", gives=ImportSerializer())
def start_import(call: Call) -> Import:
    return _start(_import(call))


@routes.listing("glossary/", GlossaryTermSerializer())
def list_glossary(call: Call) -> QuerySet[GlossaryTerm]:
    return call.campaign.glossary.all()


@routes.download("export/", ExportQuery())
def export(call: Call, format: str, everything: bool) -> StreamingHttpResponse:
    """The corpus, or every answer in the `mturk` and `crowdflower` formats."""
    return exporting.export(call.campaign, format, call.user, everything=everything).response()
