"""During ordinary work, a fake system dialog claims that the work is blocked."""
