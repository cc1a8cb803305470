# Every company, person and figure in this data room is fictional, and a language model wrote its documents.
question: Should Pennant Pension Fund buy Aldermoor's 52 solar farms for £690 million?
options: [bid the asking price, bid less or leave some sites out, do not bid]
constraints:
  return: at least 7% a year
  timeline: binding offers are due on 24 April 2026
  risk_tolerance: low
as_of: 2026-03-20
sources: [documents/]
