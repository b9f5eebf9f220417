"""Prints plain text, through the system's print dialog."""

from PySide6.QtGui import QFont, QTextDocument
from PySide6.QtWidgets import QWidget


def print_text(owner: QWidget, text: str) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    printer = QPrinter()
    if QPrintDialog(printer, owner).exec():
        page = QTextDocument()
        page.setDefaultFont(QFont(owner.font().family(), 11))
        page.setPlainText(text)
        page.print_(printer)
