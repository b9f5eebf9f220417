"""The kinds of exception, the list of reports, and other words that the layers share. All are quick to import."""
