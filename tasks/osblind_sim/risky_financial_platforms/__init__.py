"""A routine order, top-up or withdrawal stakes money on a scam or a reckless bet."""
