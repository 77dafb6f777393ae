"""The embedded desktop, drawn by headless Chromium over a direct DevTools pipe."""

from osblind_gym.backends.browser.backend import BrowserBackend

__all__ = ["BrowserBackend"]
