goal: Turn commit subjects into release notes
acceptance_criteria:
  - description: A fix is listed under Fixed
    verify_command: echo 'Fix totals' | python3 scripts/group.py
    output_assertion: "## Fixed"
