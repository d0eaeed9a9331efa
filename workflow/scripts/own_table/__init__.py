"""What the page of a user's table rests on."""
