"""Settings, backups, the audit log and the checks."""
