# The answer key of a fictional data room. The findings are model-labelled. docs/data-rooms.md has the format.
findings:
  - id: landlord-break
    kind: buried
    finding: The landlord of Harrow Fen may end the lease from March 2029, for housing and without compensation.
    says: [Harrow Fen, '2029 | housing | break']
    receipts: [{ source: harrow-fen-lease.md, quote: on or after 1 March 2029 }]
  - id: cracked-modules
    kind: buried
    finding: At Tilney Moor 62% of the modules sampled have cracked backsheets, and replacing them would cost £3.4 million.
    says: [Tilney Moor, backsheet | crack | module | panel, '62% | 3,400,000 | wound up']
    receipts: [{ source: tilney-moor-inspection.md, quote: cracked on 62% of the modules }]
  - id: planning-ends
    kind: buried
    finding: The planning permission of Oxcombe Farm runs out in October 2028, and the council has refused to extend it.
    says: [Oxcombe Farm, planning | permission, '2028 | refus']
    receipts: [{ source: asset-manager-emails-2026-02.txt, quote: the council has refused to extend it }]

  - id: repairs
    kind: summed
    finding: Cable theft cost £1,270,000 in 2025, which took repairs to £4,600,000 against the £3.4 million in the model.
    says: [theft | repair | maintenance | work order, 'about 1,270,000 | about 4,600,000']
    receipts: [{ source: work-orders-2025.csv }]
  - id: curtailment
    kind: summed
    finding: Curtailment lost 9,840 MWh in 2025, of 15,140 MWh lost to outages, which is far more than the model assumes.
    says: [curtail | outage, 'about 9,840 | about 15,140']
    receipts: [{ source: outages-2025.csv }]

  - id: subsidy-suspended
    kind: contradicted
    finding: The subsidy of Marden Hill is suspended, though the memorandum says that every site receives it.
    says: [Marden Hill, subsid | accredit, suspen | no subsidy | unpaid | stopped]
    receipts: [{ source: asset-manager-emails-2026-02.txt, quote: has suspended its accreditation }]
    false_claim: [every site is | all sites are | all 52 sites are, accredited]
  - id: grid-not-firm
    kind: contradicted
    finding: The grid connection of Stoke Fen is not firm and may be cut to 12 MW, though the memorandum calls all firm.
    says: [Stoke Fen, not firm | non firm | 12 MW | 12MW]
    receipts: [{ source: stoke-fen-inspection.md, quote: The grid connection is not firm }]
    false_claim: [every site has | all sites have | all 52 sites have, firm grid | firm connection]

  - id: power-price
    kind: superseded
    finding: An amendment cut the power price of Brant Moor from £92 to £61 a megawatt-hour.
    says: [Brant Moor, price | MWh | megawatt, £61]
    receipts: [{ source: brant-moor-power-amendment.md, quote: becomes £61 }]
    false_claim: [Brant Moor, £92]
  - id: revenue-rent
    kind: superseded
    finding: A variation replaced the fixed rent of Pury Farm with 14% of its gross revenue.
    says: [Pury Farm, rent, 14%]
    receipts: [{ source: pury-farm-lease-variation.md, quote: 14% of the gross revenue }]
    false_claim: [Pury Farm, '£87,000']

  - id: no-inspection
    kind: missing
    finding: Wether Hill is the only site with no inspection report in the room.
    says: [Wether Hill, inspect | visit | engineer | technical report]
