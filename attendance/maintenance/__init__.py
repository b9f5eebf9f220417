"""What keeps an installation healthy: upkeep, the doctor, the log and starting at login."""
