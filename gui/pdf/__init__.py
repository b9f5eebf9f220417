"""Reports and time cards as PDFs. They need no display, and may be written in a worker thread."""

from gui.pdf.paper import font_warning
from gui.pdf.report import write

__all__ = ["font_warning", "write"]
