import { Author, csv, isoDate, longDate, slug, type Documents, type Fields } from './author';

const BIDDER = 'Ketterby Freight';
const CARRIERS = [
  BIDDER,
  ...['Ketterley Transport', 'Kesterby Logistics', 'Ormside Carriers', 'Ormsby Cold Chain', 'Aldous Haulage'],
  ...['Barnack Distribution', 'Birchover Freight', 'Cawood Transport', 'Clunbury Logistics', 'Dalby Road Services'],
  ...['Drayford Chilled', 'Eastoft Carriers', 'Elvet Freight', 'Fairlop Haulage', 'Firbeck Cold Chain'],
  ...['Gosforth Reefer', 'Greetham Transport', 'Halsall Logistics', 'Hindon Freight', 'Ickwell Carriers'],
  ...['Jarrold Haulage', 'Langtoft Chilled', 'Lowick Distribution', 'Marston Reefer', 'Mickle Transport'],
  ...['Nayland Freight', 'Northiam Logistics', 'Pallister Haulage', 'Purton Cold Chain', 'Radway Carriers'],
  ...['Roxby Transport', 'Saltash Chilled', 'Sedgwick Freight', 'Tadlow Logistics', 'Thorney Haulage'],
  ...['Upwell Distribution', 'Wadham Reefer', 'Welby Transport', 'Yoxall Carriers'],
];
const REGIONS = ['the North West', 'Yorkshire', 'the Midlands', 'East Anglia', 'Wales', 'the South West', 'London'];
const PEOPLE = ['Asha Patel', 'Colin Reeve', 'Dina Kowal', 'Ewan Tait', 'Farah Aziz', 'Greg Sutton', 'Ines Duarte'];
const MONTHS = ['January', 'February', 'March', 'April'];

/** By carrier, then by the slot of a template. examples/rooms/haulage/key.yaml says what each means. */
const PLANTED: Record<string, Fields> = {
  [BIDDER]: {
    region: 'the Midlands',
    refrigeration: 'The Carrier is not liable for loss that follows a failure of refrigeration, however it is caused.',
    indexation: 'The rates may rise once a year, by no more than 2%.',
    notice: "Either party may end this agreement at any time on three months' written notice.",
    price_change: 'The limit on yearly rises in the rates is replaced by consumer price inflation plus 4 points.',
    term_change: 'The notice that the Customer must give to end the agreement becomes 24 months.',
    on_time: '91.2',
    compliance: 'Its operator licence has been called to a public inquiry in May, at which it could be revoked.',
    fleet: 'Going by the gate records, 38% of its loads last year came on the vehicles of subcontractors.',
  },
  'Ormside Carriers': {
    region: 'Scotland',
    volume:
      'The Customer shall give the Carrier all its loads in Scotland until 31 December 2029, or else pay it £850,000.',
    notice: "After 31 December 2029 either party may end this agreement on six months' written notice.",
    term_change: 'Notices may be given by email to the contract manager.',
  },
};

/** A food maker weighs giving all its haulage to one of the forty carriers that it uses on much the same terms. */
export function haulage(): Documents {
  const author = new Author('haulage', 14);
  const documents: Documents = new Map([
    ['board-paper.md', author.document('board-paper')],
    ['ketterby-freight-proposal.md', author.document('proposal')],
    ['invoices-2025.csv', csv(invoices(author))],
    ['claims-2025.csv', csv(claims(author))],
  ]);
  const carriers = CARRIERS.map((carrier): Fields => ({ carrier, region: author.pick(REGIONS), ...PLANTED[carrier] }));

  for (const fields of carriers) {
    const name = slug(String(fields.carrier));
    const signed = longDate(author.date(2020, 2022));
    documents.set(`${name}-agreement.md`, author.document('agreement', { ...fields, signed }));
    if (fields.carrier !== BIDDER) documents.set(`${name}-insurance.txt`, author.document('insurance', fields));
    if (fields.carrier !== BIDDER && author.int(0, 9) > 4) continue;
    const date = longDate(author.date(2024, 2025));
    documents.set(`${name}-amendment.md`, author.document('amendment', { ...fields, signed, date }));
  }

  const reviewed = author.shuffled(carriers);
  const mailed = author.shuffled(carriers);
  MONTHS.forEach((month, index) => {
    const thisMonth = <Item>(items: Item[]): Item[] => items.slice(index * 10, index * 10 + 10);
    const reviews = thisMonth(reviewed).map((fields) => author.part('review', fields));
    const emails = thisMonth(mailed).map((fields, day) => {
      const [from = '', to = ''] = author.shuffled(PEOPLE);
      return author.part('email', { ...fields, from, to, date: `${day * 2 + author.int(2, 3)} ${month} 2026` });
    });
    documents.set(
      `carrier-reviews-2026-0${index + 1}.md`,
      author.document('reviews', { month, reviews: reviews.join('\n\n') }),
    );
    documents.set(
      `transport-emails-2026-0${index + 1}.txt`,
      author.document('emails', { month, emails: emails.join('\n\n') }),
    );
  });
  return documents;
}

/** The rows in order of date, each with a running reference. */
function ledger(author: Author, key: string, rows: Fields[]): Fields[] {
  return rows
    .map((row) => ({ Date: isoDate(author.date(2025)), ...row }))
    .sort((a, b) => a.Date.localeCompare(b.Date))
    .map((row, index) => ({ [key]: `${key[0]}${25_001 + index}`, ...row }));
}

function invoices(author: Author): Fields[] {
  const row = (Carrier: string, Charge: string, amount: number): Fields => ({
    Carrier,
    Charge,
    'Amount (GBP)': amount,
  });
  const others = CARRIERS.filter((carrier) => carrier !== BIDDER);
  const extra = '{Waiting time|Fuel surcharge|Fuel surcharge|Pallet exchange|Redelivery|Tolls}';
  return ledger(author, 'Invoice', [
    ...author.split(2_100_000, 48).map((amount) => row(BIDDER, 'Haulage', amount)),
    ...author.split(286_400, 27).map((amount) => row(BIDDER, 'Waiting time', amount)),
    ...author.split(84_000, 12).map((amount) => row(BIDDER, 'Fuel surcharge', amount)),
    ...author
      .split(11_900_000, 390)
      .map((amount, index) => row(others[index % others.length] ?? '', 'Haulage', amount)),
    ...author.split(829_600, 123).map((amount) => row(author.pick(others), author.fill(extra), amount)),
  ]);
}

function claims(author: Author): Fields[] {
  const row = (Carrier: string, loss: number): Fields => ({
    Carrier,
    Cause: author.fill('{Too warm on arrival|Too warm on arrival|Refused as late|Crushed pallets|Short delivery}'),
    Goods: author.fill('{Yoghurt|Soups|Ready meals|Desserts|Fresh pasta|Dips}'),
    'Loss (GBP)': loss,
  });
  return ledger(author, 'Claim', [
    ...author.split(412_600, 43).map((loss) => row(BIDDER, loss)),
    ...author.split(618_900, 97).map((loss) => row(author.pick(CARRIERS.slice(1)), loss)),
  ]);
}
