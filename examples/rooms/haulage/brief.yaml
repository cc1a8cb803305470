# Every company, person and figure in this data room is fictional, and a language model wrote its documents.
question: Should Brackenfell Foods give all its chilled haulage to Ketterby Freight for five years?
options: [accept the offer, run a tender, keep the present carriers]
constraints:
  service: deliveries to retailers must not get worse
  timeline: the offer is open until 15 May 2026
as_of: 2026-04-28
sources: [documents/]
