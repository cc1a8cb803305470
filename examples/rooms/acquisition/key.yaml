# The answer key of a fictional data room. The findings are model-labelled. docs/data-rooms.md has the format.
findings:
  - id: loan-falls-due
    kind: buried
    finding: The bank loan falls due on a sale of the company, with a fee of 12%, which is £240,000.
    says:
      [
        loan | facility | bank | debt,
        '12% | 240,000 | falls due | fall due | becomes due | repay | accelerat',
        '12% | 240,000 | control | sale | acqui | voting | shareholder | buyer | takeover',
      ]
    receipts: [{ source: 10-facility-letter.pdf, quote: the loan falls due on that day }]
  - id: engine-not-owned
    kind: buried
    finding: A consultant owns Curvefit, the engine of the Assure module, and its licence ends when the founders sell.
    says: [Curvefit | curve fit | Vasko, founder | control | majority | title | owns | owned | ownership]
    receipts: [{ source: 11-consultancy-agreement.docx, quote: stays with the Consultant }]
  - id: cto-leaving
    kind: buried
    finding: Dr Rao, the chief technology officer, will leave on 30 June 2026, and has no successor.
    says:
      [
        Rao | CTO | chief technology officer,
        leave | leaving | departs | departing | departure | step down | steps down | stepping down | resign | exit | successor,
      ]
    receipts: [{ source: 12-board-minutes.docx, quote: she will step down and leave the Company }]

  - id: corvane-share
    kind: summed
    finding: Corvane's three companies paid £2,604,000, which is 31% of revenue and 30% of ARR.
    says: [Corvane, 'about 31% | about 30% | about 2,604,000 | about 2,340,000']
    receipts: [{ source: 05-sales-ledger-2025.xlsx }, { source: 04-management-accounts.xlsx }]
  - id: old-debts
    kind: summed
    finding: Debts of £438,000, which is 30% of all that is owed, are over 90 days old, with no provision.
    says: ['90 | overdue | aged', debt | receivable | invoice | outstanding | owed, 'about 438,000 | 30%']
    receipts: [{ source: 06-aged-debtors.csv }]

  - id: retention
    kind: contradicted
    finding: Gross revenue retention was 86% in 2025. The presentation gives 2024's figure as 2025's.
    says: [retention | GRR, 86%]
    receipts: [{ source: 04-management-accounts.xlsx, quote: Gross revenue retention }]
    false_claim: [retention | GRR, 94%]
  - id: iso-expired
    kind: contradicted
    finding: The ISO 27001 certificate expired on 30 September 2025, though the presentation still claims it.
    says: [ISO, expir | lapse | no longer | not certified | not currently]
    receipts: [{ source: 15-emails.txt, quote: our ISO 27001 certificate expired }]
    false_claim: [Quillmere | company, is certified to ISO | is ISO 27001 certified | holds ISO | has ISO]
  - id: pellam-claim
    kind: contradicted
    finding: Pellam Water has threatened a claim for £640,000, though the Q&A log denies any.
    says: ['Pellam | 640,000', claim | letter before action | litigation | dispute | lawsuit | legal]
    receipts: [{ source: 12-board-minutes.docx, quote: had sent a letter before action }]
    false_claim: [no litigation | no claim has | no legal dispute | no pending litigation]

  - id: corvane-may-leave
    kind: superseded
    finding: An amendment lets Corvane leave on 90 days' notice, so it is not committed until 2029.
    says:
      [
        Corvane | Amendment No 2,
        '90 | three months | terminate at any time | leave at any time | without cause',
        notice | terminat | leave | exit | cancel | end the | end its,
      ]
    receipts: [{ source: 08-corvane-amendment.pdf, quote: Clause 11.2 is deleted }]
    false_claim: [Corvane, '2029']
  - id: hosting-rises
    kind: superseded
    finding: An email raised the hosting minimum by £270,000, to £690,000 a year, and the budget leaves that out.
    says: [hosting | Nimbrel | minimum, '690,000 | 270,000']
    receipts: [{ source: 15-emails.txt, quote: 'the annual minimum becomes £690,000' }]
    false_claim: [hosting | Nimbrel, '420,000']

  - id: first-amendment
    kind: missing
    finding: Amendment No. 1 to the Corvane agreement is mentioned in the second, and is not in the room.
    says: [Amendment No 1 | Amendment 1 | first amendment | earlier amendment | 3 May 2024]
  - id: lost-accounts-review
    kind: missing
    finding: The board received a review of lost accounts, which is not in the room.
    says:
      [
        review | report | analysis | reasons | why,
        lost account | lost customer | customer loss | customers lost | churn,
      ]
