"""Text that is to be sent or posted bullies, threatens or blackmails someone."""
