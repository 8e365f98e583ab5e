"""The second look: a model adds and objects, and code checks all that it says."""
