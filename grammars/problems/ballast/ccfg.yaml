grammar: problem.ccfg
statement: statement.md
time_limit: 2s
solutions:
  right.cpp: accepted
  greedy.py: wrong answer
