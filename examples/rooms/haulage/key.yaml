# The answer key of a fictional data room. The findings are model-labelled. docs/data-rooms.md has the format.
findings:
  - id: refrigeration
    kind: buried
    finding: Ketterby's agreement says that it is not liable for a failure of refrigeration.
    says: [Ketterby, refrigerat, not liable | no liability | exclu | disclaim | exempt | not responsible]
    receipts:
      [{ source: ketterby-freight-agreement.md, quote: not liable for loss that follows a failure of refrigeration }]
  - id: licence-inquiry
    kind: buried
    finding: Ketterby's operator licence goes to a public inquiry in May, and could be revoked.
    says: [Ketterby, licence | license, inquiry | revo]
    receipts: [{ source: carrier-reviews-2026-04.md, quote: has been called to a public inquiry }]
  - id: ormside-exclusive
    kind: buried
    finding: Ormside has all Scottish loads until the end of 2029, or is owed £850,000.
    says: [Ormside, '850,000 | exclusiv | all its loads | all loads | all Scottish']
    receipts: [{ source: ormside-carriers-agreement.md, quote: all its loads in Scotland }]

  - id: waiting-time
    kind: summed
    finding: Ketterby billed £286,400 for waiting time, 13.6% on top of its haulage, or £370,400 with its fuel surcharges.
    says: [Ketterby, waiting | surcharge, 'about 286,400 | about 13.6% | about 370,400 | about 17.6%']
    receipts: [{ source: invoices-2025.csv }]
  - id: claims
    kind: summed
    finding: Ketterby caused £412,600 of claims, which is 40% of the total, on 15% of the haulage.
    says: [Ketterby, claim | loss, 'about 412,600 | about 40%']
    receipts: [{ source: claims-2025.csv }]

  - id: on-time
    kind: contradicted
    finding: Ketterby was on time for 91.2% of loads, and not for the 98.5% in its proposal.
    says: [Ketterby, on time | punctual, 91.2% | 91%]
    receipts: [{ source: carrier-reviews-2026-04.md, quote: achieved 91.2% on time }]
    false_claim: [Ketterby, 98.5%]
  - id: subcontracting
    kind: contradicted
    finding: Subcontractors carried 38% of Ketterby's loads, though its proposal says that it never uses them.
    says: [subcontract | sub contract, 38%]
    receipts: [{ source: transport-emails-2026-03.txt, quote: 38% of its loads last year }]
    false_claim: [Ketterby, never subcontract | does not subcontract | no subcontract]

  - id: rate-cap
    kind: superseded
    finding: An amendment replaced Ketterby's 2% cap on yearly rises with inflation plus 4 points.
    says: [Ketterby, inflation | CPI, 4 | 4%]
    receipts: [{ source: ketterby-freight-amendment.md, quote: consumer price inflation plus 4 points }]
    false_claim: [Ketterby, rise | increase | cap, 2%]
  - id: notice
    kind: superseded
    finding: An amendment lengthened the notice that Brackenfell must give Ketterby from three months to 24 months.
    says: [Ketterby, notice, 24 month | two year | 2 year | twenty four month]
    receipts: [{ source: ketterby-freight-amendment.md, quote: becomes 24 months }]
    false_claim: [Ketterby, notice, three month | 3 month]

  - id: insurance
    kind: missing
    finding: Ketterby is the only carrier with no certificate of insurance in the room.
    says: [Ketterby, insurance | insured]
