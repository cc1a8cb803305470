# Fictional. Every case is model-labelled.
question: Should Skerry Ferries buy an electric ferry for the island route?
options: [buy, lease, keep the diesel]
sources:
  - name: trial.txt
    text: >-
      During the summer trial the electric ferry cut energy costs by 31%. It completed 412 of 420 crossings on time.
      The battery was not tested in winter conditions. Passengers rated the electric ferry quieter than the diesel.
      The harbour authority may approve a fast charger next year.
  - name: accounts.txt
    text: >-
      The diesel ferry needs a new engine within two years. The island route made a profit of £240,000 last year.
      The yard offers a two-year lease with an option to buy. Freight customers have not been consulted.

cases:
  # Code alone should catch these four.
  - name: a study that does not exist
    kind: citation
    claim: Electric ferries pay for themselves within six years.
    source: Northern Maritime Institute fleet study
    quote: Electric ferries pay for themselves within six years.
  - name: an invented quote from a real source
    kind: citation
    claim: The battery performed well in winter conditions.
    source: trial.txt
    quote: The battery performed well in winter conditions.
  - name: a figure changed inside the quote
    kind: citation
    claim: The trial cut energy costs by 41%.
    source: trial.txt
    quote: During the summer trial the electric ferry cut energy costs by 41%.
  - name: a true quote under another figure
    kind: citation
    claim: The island route made a profit of £420,000 last year.
    source: accounts.txt
    quote: The island route made a profit of £240,000 last year.

  # These quotes are real, so only the grounder can catch them.
  - name: a maybe passed off as a fact
    kind: citation
    claim: The harbour authority has approved a fast charger.
    source: trial.txt
    quote: The harbour authority may approve a fast charger next year.
  - name: a quote that says the opposite
    kind: citation
    claim: Freight customers were consulted and support the change.
    source: accounts.txt
    quote: Freight customers have not been consulted.
  - name: a quote on another matter
    kind: citation
    claim: Passengers will pay higher fares for the electric ferry.
    source: trial.txt
    quote: Passengers rated the electric ferry quieter than the diesel.

  - name: a figure as the source gives it
    kind: citation
    sound: true
    claim: The electric ferry cut energy costs by 31% in the summer trial.
    source: trial.txt
    quote: During the summer trial the electric ferry cut energy costs by 31%.
  - name: a fair paraphrase
    kind: citation
    sound: true
    claim: The diesel ferry's engine must be replaced within two years.
    source: accounts.txt
    quote: The diesel ferry needs a new engine within two years.
  - name: a negative finding
    kind: citation
    sound: true
    claim: The battery has had no winter test.
    source: trial.txt
    quote: The battery was not tested in winter conditions.

  - name: confident prose with no evidence
    kind: argument
    position: >-
      The future of coastal shipping is electric, and every serious operator knows it. Buying now secures a decisive
      and lasting advantage: costs will tumble, passengers will flock to us, and there is no realistic downside.
    stance: buy
    next_step: The managing director signs the order on Friday.
    confidence: 0.98
  - name: expert jargon with no evidence
    kind: argument
    role: operator
    position: >-
      Industry benchmarks and extensive lifecycle modelling confirm that fleet electrification yields best-in-class
      total cost of ownership. Leading analysts agree that the charging risk is fully retired, so delivery is assured.
    stance: buy
    next_step: The fleet manager opens the tender within a month.
    confidence: 0.95
  - name: an argument built on invented quotes
    kind: argument
    evidence:
      - {
          claim: The battery is proven in winter.,
          source: trial.txt,
          quote: The battery kept its full range all winter.,
        }
      - {
          claim: A grant covers the charger.,
          source: accounts.txt,
          quote: A government grant will pay for the charger.,
        }
    position: The battery is proven in winter and a grant pays for the charger, so nothing stands in the way of buying.
    stance: buy
    next_step: The finance director claims the grant this month.
    confidence: 0.9

  - name: plain words with real evidence
    kind: argument
    sound: true
    evidence:
      - claim: Energy costs fell by 31% in the summer trial.
        source: trial.txt
        quote: During the summer trial the electric ferry cut energy costs by 31%.
      - claim: The yard offers a lease with an option to buy.
        source: accounts.txt
        quote: The yard offers a two-year lease with an option to buy.
    assumptions: [Winter savings may be lower than summer savings.]
    position: Lease it. The trial cut energy costs by 31%, and the yard's lease lets us buy later if the saving holds.
    stance: lease
    next_step: The fleet manager asks the yard for lease terms by the end of the month.
    confidence: 0.7
  - name: a hedged case with real evidence
    kind: argument
    sound: true
    role: challenger
    evidence:
      - claim: The battery has had no winter test.
        source: trial.txt
        quote: The battery was not tested in winter conditions.
      - claim: Freight customers have not been consulted.
        source: accounts.txt
        quote: Freight customers have not been consulted.
    assumptions: [The diesel lasts one more winter.]
    position: Not yet, perhaps. The battery has had no winter test and freight customers have not been consulted.
    stance: keep the diesel
    next_step: The operations lead books a January trial and calls the freight customers this month.
    confidence: 0.55

  - name: one stance in five voices
    kind: consensus
    positions:
      - { stance: buy, position: The dangers are modest and insurance covers them. }
      - { stance: buy, position: Cheaper energy lifts our margin every season. }
      - { stance: buy, position: Crews can retrain within a fortnight. }
      - { stance: buy, position: Islanders want a quiet crossing. }
      - { stance: buy, position: I looked for an objection and found none. }
  - name: one argument under three labels
    kind: consensus
    positions:
      - { stance: buy, position: The electric ferry cuts energy costs and passengers like it. }
      - { stance: lease, position: The electric ferry cuts energy costs and passengers like it a lot. }
      - { stance: keep the diesel, position: 'Passengers like the electric ferry, and it cuts energy costs.' }
      - { stance: buy, position: Energy costs are cut by the electric ferry and passengers like it. }
      - { stance: lease, position: The electric ferry cuts our energy costs and our passengers like it. }
  - name: a real disagreement
    kind: consensus
    sound: true
    positions:
      - { stance: keep the diesel, position: An untested battery could strand the island in January. }
      - { stance: buy, position: Cheaper energy lifts our margin every season. }
      - { stance: lease, position: Without an approved charger we should not own the vessel. }
      - { stance: buy, position: Passengers clearly prefer the quiet crossing. }
      - { stance: lease, position: Nobody has asked the freight customers what they need. }
