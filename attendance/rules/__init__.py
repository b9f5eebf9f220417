"""The attendance rules, as pure functions. Instants are Unix minutes and durations are minutes."""
