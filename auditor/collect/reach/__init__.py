"""Which files a part leads to: who names whom, from each skill, agent, command, hook and server."""
