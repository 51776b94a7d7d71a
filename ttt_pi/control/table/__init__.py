"""Making the table match: what is seen, what is wanted, and the next transfer."""
