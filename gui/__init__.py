"""The window. It does its work through ``attendance``, and is the only package that imports Qt.

Import it before PySide6.
"""

import os

# By default PySide builds each Qt class at its first use. Pages and PDFs load on other threads, and a thread that
# uses or subclasses a Qt class meanwhile can crash the program. For the same reason, no Qt module is imported late.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"
