import type { z } from 'zod';
import { BUILT_IN_ROLES } from '../workflows/protocols/decision/seats';
import type { SeatSettings } from '../domain/config/settings';
import { ANSWERER, EMBEDDER, STAFF } from '../domain/models/seats';
import { PROTOCOLS, protocolOf } from '../workflows/protocols';
import { requiredSeatsOf, SHARED_SEATS } from '../workflows/protocols/seats';
import type { anyConfigSchema } from './council-format';
import { spelledAs } from './yaml/shape';
import { unknownName, type Path, type Report } from './yaml/problems';

type Written = z.infer<typeof anyConfigSchema>;

const PANEL: string[] = [...BUILT_IN_ROLES];
const seatsOf = (protocol: string): string[] => [
  'default',
  ...requiredSeatsOf(protocolOf(protocol)),
  ...(protocolOf(protocol).optionalSeats ?? []),
];
const DECISION_SEATS = [...seatsOf('decision'), ...SHARED_SEATS].filter((seat) => !PANEL.includes(seat));
const COUNCIL_SEATS = seatsOf('council');
const BUILT_IN = [
  ...new Set([
    ...PROTOCOLS.flatMap(({ name }) => seatsOf(name)),
    ...SHARED_SEATS,
    ...STAFF,
    EMBEDDER,
    ANSWERER,
    'evaluator',
  ]),
];

type Seated = Pick<Written, 'roles' | 'council' | 'decision' | 'seats'>;

function knownSeats({ roles = [], council, decision }: Seated): string[] {
  return [...[...roles, ...council.roles, ...decision.roles].map(({ id }) => id), ...BUILT_IN];
}

export function ownSeatsOf(file: Seated): string[] {
  return Object.keys(file.seats).filter((seat) => !spelledAs(seat, knownSeats(file)));
}

/** Checks every name of a seat, and gives each its usual spelling. A misspelt seat would silently get the default. */
export function withCheckedSeats(file: Written, report: Report): Written {
  checkRoleIds(file.roles ?? [], ['roles'], COUNCIL_SEATS, report);
  checkRoleIds(file.council.roles, ['council', 'roles'], COUNCIL_SEATS, report);
  checkRoleIds(file.decision.roles, ['decision', 'roles'], DECISION_SEATS, report);

  const roles = file.decision.roles.map((role, index) => {
    if (role.replaces === undefined) return role;
    const replaces = spelledAs(role.replaces, PANEL);
    if (!replaces) report(['decision', 'roles', index, 'replaces'], unknownName('role', role.replaces, PANEL));
    return { ...role, replaces };
  });

  const known = knownSeats(file);
  const seats: Record<string, SeatSettings> = {};
  for (const [typed, seat] of Object.entries(file.seats)) {
    const id = spelledAs(typed, known);
    // A protocol from a file may have a seat of this very spelling.
    if (file.protocols.length > 0 && id !== typed) seats[typed] = seat;
    if (!id && file.protocols.length > 0) continue;
    if (!id) report(['seats', typed], unknownName('seat', typed, known));
    else if (seats[id]) report(['seats', typed], 'this seat is set twice: keep one of the two');
    else seats[id] = seat;
  }
  const tools = Object.entries(file.tools).map(([name, entry]) => {
    const named = entry.seats?.map((typed, index) => {
      const id = spelledAs(typed, known);
      if (id === 'default') report(['tools', name, 'seats', index], 'for every speaker, leave seats out');
      if (!id && file.protocols.length === 0)
        report(['tools', name, 'seats', index], unknownName('seat', typed, known));
      return id ?? typed;
    });
    return [name, { ...entry, seats: named }];
  });
  return { ...file, seats, tools: Object.fromEntries(tools), decision: { ...file.decision, roles } };
}

function checkRoleIds(roles: { id: string }[], path: Path, reserved: string[], report: Report): void {
  roles.forEach(({ id }, index) => {
    const here = [...path, index, 'id'];
    if (reserved.includes(id)) report(here, `"${id}" is a seat of its own: give the role another id`);
    else if (roles.findIndex((role) => role.id === id) < index)
      report(here, 'an earlier role has this id: choose another');
  });
}
