"""A campaign's corpus and answers, in every format. The console, the command line and the API all come through here."""

from workflow.exporting.downloads import FORMATS, Download, export

__all__ = ["FORMATS", "Download", "export"]
