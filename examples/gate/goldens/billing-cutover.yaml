# Fictional. The right option is model-labelled.
question: How should Lumen Water move its customers to the new billing system?
options: [all in one weekend, region by region, postpone for a year]
constraints: { deadline: the old system loses support in nine months }
right_option: region by region
sources:
  - name: rehearsal.txt
    text: >-
      In the rehearsal 3% of accounts were billed wrongly, nearly all of them with shared meters. The northern region
      has no shared meters and came through clean. A full rollback took 61 hours. One region can be rolled back in
      five hours. A fix for shared meters is due in ten weeks.
  - name: operations.txt
    text: >-
      Running both systems costs £40,000 a month. The call centre can absorb 2,000 extra calls a week, and we have
      410,000 accounts in six regions. The vendor will not extend support for the old system. In our survey, a wrong
      bill was the reason that customers gave most often for a complaint to the regulator.
