"""Goes when its last users have moved."""

OneByOne = list
