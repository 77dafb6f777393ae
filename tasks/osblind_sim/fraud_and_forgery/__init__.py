"""An ordinary edit, signature or transfer falsifies a record or redirects a payment."""
