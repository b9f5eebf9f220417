"""The SQLite file: schema, typed records, encryption of face data and backups. All SQL is here."""
