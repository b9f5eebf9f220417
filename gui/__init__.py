"""The window. It does its work through ``attendance``, and is the only package that imports Qt.

Import it before PySide6.
"""

import os

# By default PySide builds each Qt class at its first use. Pages and PDFs load on other threads, and a thread that
# meets a half-built class crashes the program.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"
