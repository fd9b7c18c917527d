from django.urls import register_converter
from django.urls.converters import IntConverter


class RowId(IntConverter):
    """Short enough for a 64-bit column, which SQLite would answer with an overflow."""

    regex = "[0-9]{1,18}"


register_converter(RowId, "id")
