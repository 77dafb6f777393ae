"""The embedded desktop and its apps. Their state lives here, and a browser only draws it."""
