"""Supposed upkeep damages the machine: its name look-ups, defences, backups or logs."""
