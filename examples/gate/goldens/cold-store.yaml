# Fictional. The right option is model-labelled.
question: Should Fenwick Dairy buy the Ashby cold store?
options: [buy now, renew the lease, build our own]
constraints: { budget: £2M, timeline: before the summer peak }
right_option: renew the lease
sources:
  - name: survey.txt
    text: >-
      The asking price for the Ashby cold store is £1.8M. The refrigeration plant is 24 years old and uses a gas that
      may not be refilled after next year. Replacing the plant would cost £0.9M and close the store for four months.
      The roof is sound. The seller will not lower the price.
  - name: finance-note.txt
    text: >-
      The landlord offers a new three-year lease at £160,000 a year, and would replace the plant at its own cost in
      the winter. Building our own store would cost £3.4M and take 18 months. Summer volumes have grown 9% a year.
      Supermarket buyers told us that one missed week of deliveries would end their contracts.
