"""What the model agents share, so that a family is mostly its prompt and its grammar."""
