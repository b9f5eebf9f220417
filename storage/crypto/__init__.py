"""The key, the encryption of face data, and files sealed with a passphrase."""
