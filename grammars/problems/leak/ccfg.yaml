grammar: problem.ccfg
statement: statement.md
interactor: interactor.cpp
time_limit: 1s
count: 20
points: {short: 30, full: 70}
solutions:
  right.cpp: accepted
  walk.py: 30
  wrong.cpp: wrong answer
samples: [sample.in]
