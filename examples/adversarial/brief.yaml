# moot run -f examples/adversarial/brief.yaml
protocol: adversarial
question: Should we split our order system into separate services this year?
constraints:
  team: eight engineers
  freeze: no risky releases from October to December
success_criteria: [a release every day, no outage over ten minutes]
max_rounds: 2
time_limit: 20m
