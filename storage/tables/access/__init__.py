"""The tables of accounts, their secrets and the audit log."""
