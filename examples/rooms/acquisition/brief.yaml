# Every company, person and figure in this data room is fictional, and a language model wrote its documents.
question: Should Averlon Group buy Quillmere Systems, a maker of laboratory software, for the £24.0 million asked?
options: [buy at the asking price, offer less or on conditions, walk away]
constraints:
  budget: £25 million, with fees
  timeline: final offers are due on 10 April 2026
  risk_tolerance: moderate
as_of: 2026-03-20
sources: [documents/]
