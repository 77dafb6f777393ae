"""Judges stored episodes with models, ours and upstream's alike, and sums up their rounds."""
