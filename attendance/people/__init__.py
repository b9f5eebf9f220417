"""The roster: adding, changing and finding people, and their consent."""
