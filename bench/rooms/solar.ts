import { Author, csv, figure, isoDate, longDate, slug, type Documents, type Fields } from './author';

const PLACES = 'Harrow Wether Colney Stoke Brant Ansty Tilney Marden Oxcombe Pury Sutter Lidgate Rushall'.split(' ');
const SITES = PLACES.flatMap((place) => ['Fen', 'Hill', 'Farm', 'Moor'].map((feature) => `${place} ${feature}`));
const PEOPLE = ['Nadia Frost', 'Owen Bright', 'Petra Lund', 'Rahul Menon', 'Sally Quince', 'Theo Marsh'];
const UNINSPECTED = 'Wether Hill';
/** Megawatt-hours from a megawatt of panels, January to December. */
const MONTHLY_YIELD = [27, 44, 80, 114, 132, 134, 133, 114, 90, 58, 32, 22];

/** By site, then by the slot of a template. examples/rooms/solar/key.yaml says what each means. */
const PLANTED: Record<string, Fields> = {
  'Harrow Fen': {
    mw: 38,
    landlord_break:
      "The Landlord may end this lease on or after 1 March 2029, on twelve months' notice and without compensation, if it wants the land for housing.",
  },
  'Tilney Moor': {
    mw: 27,
    modules:
      'The backsheets have cracked on 62% of the modules sampled, their maker has been wound up, and replacing them would cost about £3.4 million.',
  },
  'Oxcombe Farm': {
    mw: 24,
    planning: 'The planning permission runs out in October 2028, and the council has refused to extend it.',
  },
  'Marden Hill': {
    mw: 22,
    regulator:
      'The regulator has suspended its accreditation over the commissioning date, and has paid no subsidy since August.',
  },
  'Stoke Fen': {
    mw: 31,
    export_limit:
      'The grid connection is not firm, and the network operator may cut export to 12 MW at any time without payment.',
  },
  'Brant Moor': {
    mw: 34,
    price: 92,
    power_change: 'The price for each megawatt-hour becomes £61 for the rest of the term.',
  },
  'Pury Farm': {
    mw: 29,
    rent: '87,000',
    lease_change: 'The rent becomes 14% of the gross revenue of the solar farm, in place of the fixed sum.',
  },
  [UNINSPECTED]: { mw: 26 },
};

type Site = Fields & { site: string; mw: number };

/** A pension fund weighs buying 52 solar farms, each with its own lease, power contract and inspection. */
export function solar(): Documents {
  const author = new Author('solar', 21);
  const sites = SITES.map((site) => siteOf(author, site));
  const capacity = sites.reduce((sum, { mw }) => sum + mw, 0);
  const schedule = sites.map(
    ({ site, mw, built, price, rent }) => `| ${site} | ${mw} | ${built} | ${price} | ${rent} |`,
  );
  const documents: Documents = new Map([
    ['information-memorandum.md', author.document('memorandum', { capacity, schedule: schedule.join('\n') })],
    ['generation.csv', csv(generation(author, sites))],
    ['work-orders-2025.csv', csv(workOrders(author))],
    ['outages-2025.csv', csv(outages(author))],
  ]);

  for (const site of sites) {
    const write = (template: string, more: Fields = {}): void =>
      void documents.set(`${slug(site.site)}-${template}.md`, author.document(template, { ...site, ...more }));
    const dated = (from: number, to: number): Fields => ({ date: longDate(author.date(from, to)) });
    write('lease');
    write('power-contract');
    if (site.site !== UNINSPECTED) write('inspection', dated(2025, 2025));
    if (site.lease_change || author.int(0, 9) < 3) write('lease-variation', dated(2023, 2025));
    if (site.power_change || author.int(0, 9) < 3) write('power-amendment', dated(2024, 2025));
  }

  const mailed = author.shuffled(sites);
  ['January', 'February'].forEach((month, index) => {
    const emails = mailed.slice(index * 26, index * 26 + 26).map((site, day) => {
      const [from = '', to = ''] = author.shuffled(PEOPLE);
      return author.part('email', { ...site, from, to, date: `${day + 2} ${month} 2026` });
    });
    documents.set(
      `asset-manager-emails-2026-0${index + 1}.txt`,
      author.document('emails', { month, emails: emails.join('\n\n') }),
    );
  });
  return documents;
}

function siteOf(author: Author, site: string): Site {
  const mw = Number(PLANTED[site]?.mw ?? author.pick([author.int(4, 12), author.int(4, 12), author.int(13, 36)]));
  const built = author.int(2014, 2016);
  return {
    site,
    mw,
    built,
    acres: mw * 5 + author.int(0, 9),
    panels: figure(mw * 3800 + author.int(0, 300)),
    leased: longDate(author.date(built - 1)),
    contracted: longDate(author.date(2022, 2023)),
    landlord: author.fill(
      '{Ashdown|Beck|Carrow|Dunn|Eyre|Fitch|Gale|Hurst} {Estates Limited|Farms Limited|Land Company}',
    ),
    buyer: author.fill('{Meridew Energy|Northlight Supply|Calloway Power|Tern Trading} Limited'),
    rent: figure(mw * author.int(28, 42) * 100),
    price: author.int(66, 94),
    ...PLANTED[site],
  };
}

function generation(author: Author, sites: Site[]): Fields[] {
  return sites.flatMap(({ site, mw }) =>
    [2023, 2024, 2025].flatMap((year) =>
      MONTHLY_YIELD.map((monthly, month) => ({
        Site: site,
        Month: isoDate(new Date(Date.UTC(year, month))).slice(0, 7),
        'Budget (MWh)': mw * monthly,
        'Exported (MWh)': Math.round((mw * monthly * author.int(88, 107)) / 100),
        'Sunlight against normal': `${author.int(95, 105)}%`,
      })),
    ),
  );
}

/** The rows in order of date, each with a running reference and a site. */
function log(author: Author, prefix: string, rows: Fields[]): Fields[] {
  return rows
    .map((row) => ({ Date: isoDate(author.date(2025)), Site: author.pick(SITES), ...row }))
    .sort((a, b) => a.Date.localeCompare(b.Date))
    .map((row, index) => ({ Ref: `${prefix}${1001 + index}`, ...row }));
}

function workOrders(author: Author): Fields[] {
  const row = (work: string, cost: number): Fields => ({
    Work: author.fill(work),
    Contractor: author.fill('{Voltway|Greenacre Services|Hale Electrical|Sunward Maintenance}'),
    'Cost (GBP)': cost,
  });
  const routine = '{Grass cutting|Panel washing|Fence repair|Camera repair|Cable test|Drain clearing|Inverter service}';
  const heavy = '{Inverter replacement|Transformer overhaul|Track resurfacing|Switchgear service}';
  return log(author, 'W', [
    ...author.split(1_270_000, 58).map((cost) => row('Repair after cable theft', cost)),
    ...author.split(1_450_000, 72).map((cost) => row(heavy, cost)),
    ...author.split(1_880_000, 870).map((cost) => row(routine, cost)),
  ]);
}

function outages(author: Author): Fields[] {
  const row = (cause: string, lost: number): Fields => ({ Cause: author.fill(cause), 'Energy lost (MWh)': lost });
  const other = '{Inverter trip|Planned maintenance|Grid fault|Storm|Communications fault|Cable damage}';
  return log(author, 'O', [
    ...author.split(9_840, 112).map((lost) => row('Curtailed by network operator', lost)),
    ...author.split(1_900, 28).map((lost) => row(other, lost)),
    ...author.split(3_400, 380).map((lost) => row(other, lost)),
  ]);
}
