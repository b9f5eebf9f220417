import os

# The language is fixed when Rollbook is first imported, and the tests read English on anyone's computer.
os.environ["ROLLBOOK_LANGUAGE"] = "en"
