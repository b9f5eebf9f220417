"""The records in the database and their SQL, one module for each table or group of tables."""
