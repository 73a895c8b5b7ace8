"""Makes an Evennia game's characters into bots that chat like players. See docs/evennia.md."""
