"""What the nodes share: parameters, subscriptions, and the life of a process."""
