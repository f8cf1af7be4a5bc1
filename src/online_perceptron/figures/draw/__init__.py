"""Tables to pictures. Knows no physics."""
