# Acme, Northwind and every other company and figure in this example are fictional.
question: Should Acme acquire Northwind, a maker of route-planning software for chilled-food fleets?
options: [acquire now, acquire with an earn-out, walk away]
constraints:
  budget: $10M, integration included
  timeline: close by the end of Q2 2027
  risk_tolerance: moderate
sources: [documents/]
client: acme
