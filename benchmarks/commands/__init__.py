"""How long commands take from the shell, start-up included."""
