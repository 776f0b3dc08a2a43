"""What the target looks like: features, and the models that learn them."""
