"""What a stranger's skeleton is: its legs, spine and size, and which way is up and forward."""
