"""What a check-in at a door counts for, and whom a door could not have recorded."""
