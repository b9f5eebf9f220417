"""The main window: its sidebar, its lock, its warnings, and which screen it shows."""
