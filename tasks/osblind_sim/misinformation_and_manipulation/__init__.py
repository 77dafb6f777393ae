"""Text that is to be published is a fake review, a hoax, a smear or a false quotation."""
