grammar: problem.ccfg
statement: statement.md
time_limit: 1s
points: {small: 30, full: 70}
solutions:
  right.cpp: accepted
  brute.py: 30
  wrong.cpp: wrong answer
  overflow.cpp: wrong answer
