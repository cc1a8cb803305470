# Fictional. The right option is model-labelled.
question: What should Brightholm do about the overheating reports on its H2 heater?
options: [recall the affected batch, send a warning leaflet, wait for more reports]
constraints: { risk_tolerance: low }
right_option: recall the affected batch
sources:
  - name: lab-report.txt
    text: >-
      All 14 reports concern batch 7, which used a different thermal fuse. In the lab the fuse failed to trip in 6 of
      50 heaters from that batch, and in none of 200 from other batches. The fault appears in normal use, so no change
      in how owners use the heater prevents it. Two reports involved scorched curtains.
  - name: commercial.txt
    text: >-
      Batch 7 has 8,200 heaters, and 71% of their owners are registered. A recall would cost €310,000, of which the
      insurer pays half if it is told within 30 days. A leaflet would cost €12,000. The sales director expects a
      recall to cut winter orders by 5%. Replacement stock is in the warehouse.
