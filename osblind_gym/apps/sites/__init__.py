"""Reusable sites. Each is a plain handler of requests, and its pages need no script."""
