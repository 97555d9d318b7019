"""How much text an agent is given, and what could be weeded."""
