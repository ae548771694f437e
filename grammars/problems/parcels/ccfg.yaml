grammar: problem.ccfg
statement: statement.md
time_limit: 1s
points: {small: 20, light: 30, full: 50}
solutions:
  right.cpp: accepted
  brute.py: 20
