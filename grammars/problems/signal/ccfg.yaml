grammar: problem.ccfg
statement: statement.md
time_limit: 5s
tolerance: 1e-6
solutions:
  right.py: accepted
