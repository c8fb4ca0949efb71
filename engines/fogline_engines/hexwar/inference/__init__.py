"""What a team can tell of the enemies that it does not see."""
