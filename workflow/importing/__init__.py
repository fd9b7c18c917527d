"""Bringing a file into a campaign. The console, the command line and the API all come through here."""

from workflow.importing.previews import Preview, preview, preview_file
from workflow.importing.running import Progress, import_file, start, sweep
from workflow.importing.uploads import can_be_read, configure, discard, upload
from workflow.importing.wording import summary

__all__ = [
    "Preview",
    "Progress",
    "can_be_read",
    "configure",
    "discard",
    "import_file",
    "preview",
    "preview_file",
    "start",
    "summary",
    "sweep",
    "upload",
]
