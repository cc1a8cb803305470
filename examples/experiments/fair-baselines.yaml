# Does the panel beat one model that is given as many tokens? Every arm uses the models of your moot.yaml.
name: fair-baselines
scenarios_from: questions.csv
arms:
  panel: { protocol: decision }
  opening_vote: { baseline: first_round, of: panel }
  once: { baseline: single }
  equal_budget: { baseline: vote, of: panel, defaults: { temperature: 0.8 } }
