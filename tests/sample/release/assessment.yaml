schema_version: 1
gaps:
  reachable: { holds: true, reason: SKILL.md names the only script. }
  data_present: { holds: true, reason: It reads nothing but standard input. }
  state_crosses: { holds: true, reason: It keeps no state. }
